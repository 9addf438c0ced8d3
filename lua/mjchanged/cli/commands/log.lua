--- mjchanged log
local failure = require("mjchanged.util.failure")
local internal = require("mjchanged")._internal
local output = require("mjchanged.cli.output")
local print_columns = require("mjchanged.cli.records.columns")
local quoting = require("mjchanged.util.quoting")
local reading = require("mjchanged.cli.records.reading")
local text = require("mjchanged.util.text")
local typed_path = require("mjchanged.cli.typed_path")

-- The time, kind, worker, branch, number of paths, and first line.
---@type mjchanged.Column[]
local LAYOUT = { {}, { share = 3 }, { share = 3 }, { share = 3 }, { right = true }, { share = 5 } }

---A followed session's note often starts with a heading that all of them share.
---@param body string
---@param is_note boolean?
---@return string
local function first_line(body, is_note)
  body = is_note and body:gsub("^#+ ([^\n]*)\n+([^#\n])", "%1: %2") or body
  return quoting.printable((text.trim(body:match("[^ \t\r\n][^\n]*") or ""):gsub("\t", " ")))
end

---@param records fun(): mjchanged.Record?
---@return integer count
local function print_lines(records)
  local is_for_a_person = internal.system.is_terminal(output.STDOUT)
  local rows, is_shown = {}, {} ---@type string[][], table<string, true>
  for record in records do
    local words = first_line(record.body, record.followed)
    if record.followed then
      is_shown[(record.session_id or "") .. words] = true
    elseif record.kind == "handover" and is_shown[(record.session_id or "") .. first_line(record.body, true)] then
      words = "" -- its session's record, which is newer, has just shown it
    end
    rows[#rows + 1] = {
      is_for_a_person and os.date("%Y-%m-%d %H:%M", math.floor(record.seconds)) --[[@as string]] or record.created_at,
      record.waiting and record.kind .. " (waiting)" or record.kind,
      quoting.printable(text.given(record.worker) or "-"),
      quoting.printable(text.given(record.fields.branch) or "-"),
      text.count(record.changed_count or #record.changed_files, "path"),
      words,
    }
  end
  print_columns(LAYOUT, rows)
  return #rows
end

---To `git log`, a word that names no file might be a revision or a range of them, so that gives a warning.
---@param ws mjchanged.Workspace
---@param args mjchanged.Arguments
---@return string[] paths From the root.
local function paths_of(ws, args)
  local words, paths = args.path, {} ---@type string[], string[]
  for i, word in ipairs(words) do
    local path, revision = typed_path.from_root(ws, args, word), word:match("^(.-)%.%.") or word ---@type string, string
    if not internal.files.kind(ws:root() .. "/" .. path) and revision ~= "" and ws:records { commit = revision } then
      local message = "'%s' is taken as a path; for commits, use --since REV [--to REV] or --commit REV"
      reading.warn { message = message:format(word) }
    end
    paths[i] = path
  end
  return paths
end

---@type mjchanged.Command
return {
  summary = "List the records, newest first.",
  example = "mjchanged log -n 5 -- src/cart.c",
  add_options = function(parser)
    parser:argument("path", "Only records that list PATH, or something in it."):argname("PATH"):args("*")
    parser:option("-n --max-count", "Only the newest N."):target("limit"):argname("N")
    reading.add_kind(parser)
    parser:option("--worker", "Only this worker's."):argname("ID")
    parser:option("--branch", "Only those written on this branch."):argname("NAME")
    parser:option("--session", "Only this session's."):argname("SESSION-ID")
    parser:option("--commit", "Only those linked to this commit."):argname("REV")
    parser:option("--since", "Only those of the commits since REV, or not committed yet."):argname("REV")
    parser:option("--to", "With --since: up to REV instead of HEAD."):argname("REV")
  end,
  run = function(ws, args)
    if args.limit and not args.limit:find("^%d+$") then
      failure.raise("usage", "-n takes a whole number, 0 or more, not '%s'", args.limit)
    end
    local records = reading.check(ws:records {
      newest_first = true,
      brief = not args.json,
      limit = args.limit and math.tointeger(tonumber(args.limit)),
      kind = args.kind,
      worker = args.worker,
      branch = args.branch,
      session_id = args.session,
      commit = args.commit,
      since = args.since,
      to = args.to,
      paths = paths_of(ws, args),
      on_warning = reading.warn,
    })
    if args.json then
      local more = output.json_items()
      output.write("[")
      for record in records do -- one at a time, so that no more than one list of paths is held
        output.write(more { record })
      end
      output.write("]\n")
    elseif print_lines(records) == 0 then
      local advice = args.path[1] and " (a PATH is not a glob, and a branch goes after --branch)" or ""
      output.hint("no records found" .. advice)
    end
  end,
}
