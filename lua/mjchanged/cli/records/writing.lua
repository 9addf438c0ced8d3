--- What every command that writes a record does: it reads the body, and keeps it if the write fails.
local failure = require("mjchanged.util.failure")
local internal = require("mjchanged")._internal
local output = require("mjchanged.cli.output")
local quoting = require("mjchanged.util.quoting")

local writing = {}

-- Enough to be rejected as too large: a body is at most 1 MiB, or twice that as UTF-16.
local MOST_READ = 3 << 20

---@param file file*
---@param name string
---@return string
local function read(file, name)
  local content, cause = file:read(MOST_READ)
  if cause then
    failure.raise("usage", "cannot read the body from %s: %s", name, cause)
  end
  return content or ""
end

---@param args mjchanged.Arguments
---@return string?
local function named_file(args)
  local file = args.file
  if not file or file == "-" then
    return nil
  end
  return args.directory and not file:find("^/") and args.directory .. "/" .. file or file
end

---@param args mjchanged.Arguments
---@param is_optional boolean Then a terminal is not waited for, unless `-F -` asks for that.
---@return string
local function read_body(args, is_optional)
  local path, is_terminal = named_file(args), internal.system.is_terminal(0)
  if args.message[1] then
    return table.concat(args.message, "\n\n")
  elseif path then
    local file <close>, cause = io.open(path, "rb")
    return file and read(file, quoting.path(path)) or failure.raise("usage", "cannot read the body from %s", cause)
  elseif is_optional and not args.file then
    return not is_terminal and io.stdin:read(MOST_READ) or "" -- its input may be closed
  elseif is_terminal then
    output.advice("reading the body from the terminal; end it with Ctrl-D (or use -m TEXT or -F FILE)\n")
  end
  return read(io.stdin, "standard input")
end

---Says where a body that was not recorded can be found, having saved it if need be.
---@param args mjchanged.Arguments
---@param content string
---@return string? advice Whole lines.
local function rescue(args, content)
  local path = named_file(args)
  if content == "" then
    return nil
  elseif path and internal.files.kind(path) == "file" then
    return ("your body text is not recorded, but is still in %s\n"):format(quoting.path(path))
  end
  local directory = internal.files.resolve(os.getenv("TMPDIR") or "/tmp")
  local name = ("mjchanged-body-%016x.md"):format(internal.system.random() or os.time())
  if directory and internal.files.publish(directory, name, content) then
    path = quoting.path(directory .. "/" .. name)
    return ("your body text is not recorded, but is kept in %s: -F can read it\n"):format(path)
  end
  return "your body text is not recorded; to keep it, copy it from here:\n" .. content .. "\n"
end

function writing.say_waiting()
  output.advice("waiting for another start or close to finish; Ctrl-C gives up\n")
end

---@param args mjchanged.Arguments
---@param kind string
---@return table<string, any>
local function options_of(args, kind)
  ---@type table<string, any>
  local options = {
    since = args.since,
    session_key = args.key,
    worker = args.worker,
    outcome = args.outcome,
    if_none = args.if_none,
    on_wait = kind == "session" and writing.say_waiting or nil,
  }
  local settings = args.set or {} ---@type string[]
  for _, setting in ipairs(settings) do
    local key, value = setting:match("^([^=]+)=(.*)$") ---@type string, string
    if not key then
      failure.raise("usage", "--set takes KEY=VALUE, not '%s'", setting)
    elseif key == "body" or key == "since" or key == "untracked" then
      failure.raise("usage", "--set cannot set '%s': it is mjchanged's own option", key)
    end
    options[key] = value
  end
  return options
end

---@param ws mjchanged.Workspace
---@param args mjchanged.Arguments
---@param kind string
function writing.run(ws, args, kind)
  local options, content = options_of(args, kind), ""
  function options.body()
    content = read_body(args, kind == "session")
    return content
  end
  local written, cause, code, details = ws:write(kind, options)
  if not written then
    details = details or { warnings = {} }
    local failed = failure.new(details.argument == "kind" and "usage" or code or "io", cause --[[@as string]])
    output.warnings(details.warnings) -- they may explain the failure
    -- A body that was rejected is saved only if it was typed, as there is then no other copy.
    local was_typed = not args.message[1] and not named_file(args) and internal.system.is_terminal(0)
    failed.advice = (details.argument ~= "body" or was_typed) and rescue(args, content) or nil
    error(failed)
  end
  local is_new = written.path and not written.existing
  local _, message = failure.catch(function()
    output.result(written, output.lines { written.path })
    output.epilogue { warnings = written.warnings, counts = is_new and written.changed.counts or {} }
  end)
  if not is_new then
    output.advice(rescue(args, content))
  end
  if message then
    local outcome = written.path and "; the record is written, as " .. quoting.path(written.path) or ""
    failure.raise("io", "%s%s", message, outcome)
  end
end

---The command that writes one kind of record.
---@param kind string
---@param example string
---@return mjchanged.Command
function writing.command(kind, example)
  return {
    summary = ("Write a %s record."):format(kind),
    example = example,
    hints = { ["too many arguments"] = "give the body with -m" },
    add_options = require("mjchanged.cli.options").writing,
    run = function(ws, args)
      writing.run(ws, args, kind)
    end,
  }
end

return writing
