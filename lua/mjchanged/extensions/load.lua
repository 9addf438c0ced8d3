--- Loads a repository's extensions. They are not trusted: each call into one runs its code anew, in
--- a restricted Lua state of its own.
local failure = require("mjchanged.util.failure")
local guards = require("mjchanged.extensions.context.guards")
local internal = require("mjchanged")._internal
local limits = require("mjchanged.extensions.limits")
local lists = require("mjchanged.util.lists")
local quoting = require("mjchanged.util.quoting")
local text = require("mjchanged.util.text")

---@param code string
---@param seconds_left number What all extensions still have together.
---@param keys string[]?
---@param ... any
---@return boolean ok
---@return any first Its first result, or else the message.
---@return any second Its second result, or else the line.
local function run(code, seconds_left, keys, ...)
  local section = keys and keys[1] or "load"
  local seconds = limits.seconds[section]
  local overrun = ("ran past the time limit of %g s"):format(seconds)
  if (section == "load" or section == "sources") and seconds_left < seconds then
    seconds = seconds_left
    overrun = ("ran past the time limit of %g s for all extensions together"):format(limits.seconds_together)
  end
  local is_copied, ok, first, second = pcall(internal.sandbox, code, seconds, keys, ...)
  if not is_copied then
    return false, "its result cannot be used: " .. tostring(ok):gsub("^.-:%d+: ", "")
  elseif ok then
    return true, first, second
  end
  local message = first or overrun ---@type string
  local named, cause = message:match("^extension:(%d+): (.*)$") ---@type string?, string?
  return false, (cause or message):sub(1, 1000), math.tointeger(named) or second > 0 and second or nil
end

---Lua keeps no line numbers for a table's keys. So this is the line where the text first has the name as
---a key, or else that of the extension's `return`.
---@param code string
---@param name any
---@return integer
local function line_of_name(code, name)
  local key = tostring(name):gsub("[^A-Za-z0-9]", "%%%0")
  local at = name and code:find("%f[A-Za-z0-9_]" .. key .. "[\"' %]]*=") or code:match("^.*\n()return") or 1
  return text.line_at(code, at)
end

---@param snapshot mjchanged.Snapshot
---@param file string
---@return string code
local function read_code(snapshot, file)
  local real = failure.check(snapshot:confine(file))
  local bytes = failure.check(internal.files.read(snapshot:absolute(real)))
  if real ~= file and guards.is_ignored(snapshot, real) and not snapshot.git:is_ignored(file) then
    failure.raise("refused", "a link to a file that git ignores") -- a syntax error would quote it
  end
  return (failure.check(internal.text.decode(bytes)):gsub("^#[^\n]*", "")) -- as Lua's own loader does
end

---@param snapshot mjchanged.Snapshot
---@param registry mjchanged.Registry
---@param file string
local function load_file(snapshot, registry, file)
  local code, cause = failure.catch(read_code, snapshot, file) ---@type string, string?
  local ok, extension, line ---@type boolean?, any, integer?
  if code then
    ok, extension, line = run(code, registry.seconds_left, nil)
  end
  if not ok then
    local message = (cause or extension) .. "; the extension is skipped" ---@type string
    snapshot.warnings:add { file = file, line = line or 1, message = message }
    return
  end
  local faults = registry:add(extension, {
    file = file,
    line_of = function(name, value)
      local defined_at = type(value) == "function" and value() or 0 ---@type integer
      return defined_at > 0 and defined_at or line_of_name(code, name)
    end,
    call = function(keys, ...)
      return run(code, registry.seconds_left, keys, ...)
    end,
  })
  for _, fault in ipairs(faults) do
    fault.message = fault.message .. "; it is skipped"
    snapshot.warnings:add(fault)
  end
end

---@param snapshot mjchanged.Snapshot
---@param registry mjchanged.Registry
---@param folder string Relative to the root.
return function(snapshot, registry, folder)
  local names ---@type string[]?
  local directory, cause = snapshot:confine(folder)
  if directory then
    names, cause = internal.files.list(snapshot:absolute(directory))
  end
  if not names then
    snapshot.warnings:add { file = folder, line = 1, message = cause .. "; no extension is loaded" }
    return
  end
  local files = {} ---@type string[]
  for _, name in ipairs(names) do
    if name:find("^[^.].*%.lua$") then
      files[#files + 1] = folder .. "/" .. name
    end
  end
  registry:while_time_lasts(snapshot.warnings, "file", lists.map(files, quoting.path), function(place)
    load_file(snapshot, registry, files[place])
  end)
end
