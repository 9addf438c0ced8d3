--- Loads a repository's extensions. They are not trusted: each call into one runs its code anew, in
--- a restricted Lua state of its own.
local guards = require("mjchanged.extensions.context.guards")
local internal = require("mjchanged")._internal
local limits = require("mjchanged.extensions.limits")
local quoting = require("mjchanged.util.quoting")
local text = require("mjchanged.util.text")

---@param overrun string What to say if the time ran out.
---@param copied boolean False where the results could not be copied out of the sandbox.
---@param ok any
---@param ... any
---@return boolean, any, any
local function settle(overrun, copied, ok, ...)
  if not copied then
    return false, "its result cannot be used: " .. tostring(ok):gsub("^.-:%d+: ", "")
  elseif ok then
    return true, ...
  end
  local message, line = ... ---@type string?, integer
  message = message or overrun
  local named, cause = message:match("^extension:(%d+): (.*)$") ---@type string?, string?
  return false, (cause or message):sub(1, 1000), math.tointeger(named) or line > 0 and line or nil
end

---@param code string
---@param budget mjchanged.Budget
---@param keys string[]?
---@param ... any
---@return boolean ok
---@return any ... The results, or else the message and its line.
local function run(code, budget, keys, ...)
  local section = keys and keys[1] or "load"
  local seconds = limits.seconds[section]
  local overrun = ("ran past the time limit of %g s"):format(seconds)
  if (section == "load" or section == "sources") and budget.seconds_left < seconds then
    seconds = budget.seconds_left
    overrun = ("ran past the time limit of %g s for all extensions together"):format(limits.seconds_together)
  end
  return settle(overrun, pcall(internal.sandbox, code, seconds, keys, ...))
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

---@param file string
---@param code string
---@param budget mjchanged.Budget
---@return mjchanged.ExtensionOrigin
local function origin_of(file, code, budget)
  return {
    file = file,
    line_of = function(name, value)
      local line = type(value) == "function" and value() or 0 ---@type integer
      return line > 0 and line or line_of_name(code, name)
    end,
    call = function(keys, ...)
      return run(code, budget, keys, ...)
    end,
  }
end

---@param snapshot mjchanged.Snapshot
---@param registry mjchanged.Registry
---@param file string
local function load_file(snapshot, registry, file)
  local code, cause = snapshot:read_inside(file)
  local real = code and cause
  if
    real
    and real ~= file
    and guards.is_ignored(snapshot, real)
    and not internal.declarations.is_ignored(snapshot.git, file)
  then
    code, cause = nil, "a link to a file that git ignores" -- a syntax error would quote it
  elseif code then
    code, cause = internal.text.decode(code)
  end
  if not code then
    snapshot.warnings:add { file = file, line = 1, message = cause .. "; the extension is skipped" }
    return
  end
  code = code:gsub("^#[^\n]*", "") -- as Lua's own loader does
  local ok, extension, line = run(code, registry.budget, nil)
  if not ok then
    snapshot.warnings:add { file = file, line = line or 1, message = extension .. "; the extension is skipped" }
    return
  end
  for _, fault in ipairs(registry:add(extension, origin_of(file, code, registry.budget))) do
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
  for _, name in ipairs(names) do
    if name:find("^[^.].*%.lua$") then
      local file = folder .. "/" .. name
      registry.budget:spend(quoting.path(file), load_file, snapshot, registry, file)
    end
  end
  registry.budget:warn(snapshot.warnings, "file")
end
