--- mjchanged show
local failure = require("mjchanged.util.failure")
local lists = require("mjchanged.util.lists")
local output = require("mjchanged.cli.output")
local quoting = require("mjchanged.util.quoting")
local reading = require("mjchanged.cli.records.reading")
local text = require("mjchanged.util.text")
local typed_path = require("mjchanged.cli.typed_path")

-- These come first. The other fields follow in the order of their names.
local LEADING = { "path", "kind", "created_at", "session_id", "worker", "model", "branch", "head" }

-- Fields that are for programs, or are shown in another place. --json has them all.
local LEFT_OUT =
  { "changed_files", "closed_at", "repository_id", "schema", "schema_version", "worktree", "worktree_id" }

---@param record mjchanged.Located
---@return string[] lines
local function field_lines(record)
  local lines, done = {}, lists.set(LEFT_OUT) ---@type string[], table<string, boolean>
  ---@param key string
  ---@param value any
  local function add(key, value)
    local shown = not done[key] and value and reading.value(value) or ""
    done[key] = true
    if shown ~= "" and not (shown == "none" and (key == "task_id" or key == "profile")) then
      lines[#lines + 1] = ("%-13s %s"):format(reading.value(key) .. ":", shown)
    end
  end
  for _, key in ipairs(LEADING) do
    add(key, record[key] or record.fields[key])
  end
  add("waiting", record.waiting and "yes, until a commit holds its work")
  add("relation", ("%s (%s)"):format(record.relation, reading.relation(record)))
  for _, key in ipairs(text.sorted_keys(record.fields)) do
    add(key, record.fields[key])
  end
  return lines
end

---@param path string
---@return string
local function path_line(path)
  return "  " .. quoting.printable(quoting.path(path))
end

---@param record mjchanged.Located
local function print_record(record)
  local lines, files = field_lines(record), record.changed_files
  local body = reading.body(record.body):match("^.*[^ \t\n]") ---@type string?
  lines[#lines + 1] = body and "\n" .. body
  lines[#lines + 1] = "\n" .. text.count(#files, "changed path") .. (files[1] and ":" or "")
  local is_uncertain = lists.set(record.uncertain or {})
  for _, path in ipairs(files) do
    lines[#lines + 1] = path_line(path) .. (is_uncertain[path] and "  (uncertain)" or "")
  end
  local edited = record.hand_edited or {}
  if edited[1] then
    lines[#lines + 1] = ("\n%s edited by hand:"):format(text.count(#edited, "generated file"))
  end
  for _, path in ipairs(edited) do
    lines[#lines + 1] = path_line(path)
  end
  output.write(reading.no_commands(table.concat(lines, "\n")), "\n")
end

---`log --json` and the writers print a path from the root, so that is tried too.
---@param ws mjchanged.Workspace
---@param args mjchanged.Arguments
---@return mjchanged.Located
local function record_at(ws, args)
  -- A record that waits is in the git directory, which may be outside this work tree.
  local record, message, code = ws:record(failure.catch(typed_path.from_root, ws, args, args.which) or args.which)
  record = failure.check(record or code == "missing" and ws:record(args.which) or nil, message, code)
  if args.kind and record.kind ~= args.kind then
    failure.raise("missing", "%s is of the kind '%s', not '%s'", quoting.path(record.path), record.kind, args.kind)
  end
  return record
end

---After a merge no record is from this branch, so the newest that is committed stands in.
---@param ws mjchanged.Workspace
---@param query mjchanged.Query
---@return mjchanged.Located
local function latest(ws, query)
  local record, message, code = ws:latest(query)
  if code == "missing" and not (query.commit or query.session_id) and (query.kind or "session") == "session" then
    for other in reading.check(ws:records { kind = "session", newest_first = true }) do
      if not other.waiting then
        return reading.check(ws:record(other.path))
      end
    end
  end
  return reading.check(record, message, code)
end

---@type mjchanged.Command
return {
  summary = "Show a record, and how far HEAD has moved since.",
  example = "mjchanged show --kind handover",
  add_options = function(parser)
    parser
      :argument("which", "A session's id, or a record's path. The default is the newest record on this branch.")
      :argname("SESSION-ID|RECORD-PATH")
      :args("?")
    reading.add_kind(parser)
    parser:option("--commit", "The newest linked to REV. The argument is then a path that it lists."):argname("REV")
  end,
  run = function(ws, args)
    local which = args.which ---@type string?
    local query = { kind = args.kind, commit = args.commit, on_warning = reading.warn } ---@type mjchanged.Query
    if args.commit then
      query.paths = { which and typed_path.from_root(ws, args, which) }
    else
      query.session_id = which
    end
    local is_path = which and not args.commit and (which:find("/") or which:find("%.md$"))
    output.result(is_path and record_at(ws, args) or latest(ws, query), print_record)
  end,
}
