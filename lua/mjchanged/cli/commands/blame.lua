--- mjchanged blame
local failure = require("mjchanged.util.failure")
local internal = require("mjchanged")._internal
local output = require("mjchanged.cli.output")
local reading = require("mjchanged.cli.records.reading")
local typed_path = require("mjchanged.cli.typed_path")

local WIDEST_NAME, YEAR_10000 = 24, 253402300800

---Only a session's line has a mark, in a column of its own, so no author's name can pass for one.
---@param blame mjchanged.Blame
---@param parts string[]
local function add_lines(blame, parts)
  local names, width = {}, 0 ---@type string[], integer
  for i, hunk in ipairs(blame.hunks) do
    local session = blame.sessions[hunk.session]
    local name = reading.value(session and (session.worker or "a session") or hunk.author or "Not Committed Yet")
    local columns, bytes = internal.system.fit(name, WIDEST_NAME)
    names[i], width = name:sub(1, bytes), math.max(width, columns)
  end
  for i, hunk in ipairs(blame.hunks) do
    local mark = (hunk.session and "[" .. hunk.session .. "]" or "") .. (hunk.uncertain and "?" or "")
    local who = mark .. (" "):rep(#tostring(#blame.sessions) + 3 - #mark) .. " (" .. names[i]
    local start = ("%.8s %s%s %10s "):format(
      hunk.commit or "00000000",
      output.paint(output.STDOUT, hunk.uncertain and "yellow" or hunk.session and "green", who),
      (" "):rep(width - internal.system.fit(names[i])),
      hunk.author_time and hunk.author_time < YEAR_10000 and os.date("%Y-%m-%d", hunk.author_time) or ""
    )
    local number = "%" .. #tostring(blame.hunks[#blame.hunks].last) .. "d) "
    for n, line in ipairs(hunk.text) do
      local shown = reading.body((line:gsub("\r$", "")))
      parts[#parts + 1] = start .. number:format(hunk.first + n - 1) .. shown .. "\n"
    end
  end
end

---@param blame mjchanged.Blame
---@param parts string[]
local function add_notes(blame, parts)
  local marks = {} ---@type table<string, string>
  for i, session in ipairs(blame.sessions) do
    local mark, note = "[" .. i .. "]", session.note
    local who = (session.worker or "a session") .. (session.model and " (" .. session.model .. ")" or "")
    local heading = output.paint(output.STDOUT, "bold", reading.value { who, session.closed_at, session.record })
    parts[#parts + 1] = ("\n%s %s\n"):format(output.paint(output.STDOUT, "green", mark), heading)
    if note then
      local shown = marks[note] or reading.no_commands(reading.body("\n" .. note)):sub(2)
      parts[#parts + 1] = shown:gsub("[^\n]+", "    %0") .. "\n"
      marks[note] = marks[note] or ("The same note as %s."):format(mark)
    end
  end
end

---On a terminal git pages it, as the output of an alias. So the user's choice of pager holds, as it does for `diff`.
---@param blame mjchanged.Blame
---@param ws mjchanged.Workspace
local function page(blame, ws)
  local parts = {} ---@type string[]
  add_lines(blame, parts)
  add_notes(blame, parts)
  if not internal.system.is_terminal(output.STDOUT) then
    output.write(table.concat(parts))
    return
  end
  local scratch <close>, directory, code = internal.process.scratch()
  failure.about("a temporary directory", scratch, directory, code and "io")
  failure.check(internal.files.publish(directory, "blame", table.concat(parts)))
  local git = { "git", "-C", ws:root(), "--paginate", "-c", "alias.mj-page=!cat", "mj-page", directory .. "/blame" }
  failure.check(internal.process.run(git))
end

---@type mjchanged.Command
return {
  summary = "Show which session wrote each line of a file, and why.",
  example = "mjchanged blame -L 10,20 src/cart.c",
  add_options = function(parser)
    parser:option("-L", "Only these lines. Either may be left out."):target("range"):argname("FIRST,LAST")
    parser:argument("rev", "The file as this commit has it. The default is the work tree."):argname("REV"):args("?")
    parser:argument("path", "Required. Relative to the current directory."):argname("PATH"):args("?")
  end,
  run = function(ws, args)
    local first, comma, last = (args.range or ","):match("^([0-9]*)(,?)([0-9]*)$") ---@type string?, string, string
    if not first or #first > 9 or #last > 9 or first .. comma == "" then
      failure.raise("usage", "-L takes FIRST,LAST, such as 10,20, and not '%s'", args.range)
    elseif not args.rev or args.after_dashes[2] then
      failure.raise("usage", "blame takes one path (see 'mjchanged blame --help')")
    end
    local blame = failure.check(ws:blame {
      path = typed_path.from_root(ws, args, args.path or args.rev),
      rev = args.path and args.rev,
      first = math.tointeger(tonumber(first)),
      last = math.tointeger(tonumber(last)),
      text = not args.json,
    })
    output.result(blame, page, ws)
    output.warnings(blame.warnings)
  end,
}
