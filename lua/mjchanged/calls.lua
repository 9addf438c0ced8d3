--- What each of a workspace's methods runs in: a snapshot of its own, with the extensions in force.
local Snapshot = require("mjchanged.snapshot")
local failure = require("mjchanged.util.failure")
local mjchanged = require("mjchanged")
local once = require("mjchanged.util.once")

local calls = {}

local EXTENSIONS = ".mjchanged"

---What a workspace keeps from one call to the next.
---@class mjchanged.Setup
---@field repo mjchanged.Repository
---@field backend mjchanged.Backend?
---@field extensions boolean Whether the repository's own are loaded.
---@field host_extensions mjchanged.Extension[]

---@param setup mjchanged.Setup
---@return mjchanged.Registry
function calls.host_registry(setup)
  return require("mjchanged.extensions.registry").new(require("mjchanged.builtin"), setup.host_extensions)
end

---@param snapshot mjchanged.Snapshot
---@param setup mjchanged.Setup
---@return boolean
local function has_own_extensions(snapshot, setup)
  return setup.extensions and mjchanged._internal.files.kind(snapshot:absolute(EXTENSIONS)) ~= nil
end

---@type fun(snapshot: mjchanged.Snapshot, setup: mjchanged.Setup, options: table): mjchanged.Call
local call_of = once(function(snapshot, setup, options)
  local registry = calls.host_registry(setup)
  if has_own_extensions(snapshot, setup) then
    require("mjchanged.extensions.load")(snapshot, registry, EXTENSIONS)
  end
  return { snapshot = snapshot, registry = registry, options = options }
end)

---The built-ins add no rules, so a plain list never loads them.
---@param repo mjchanged.Repository
---@param setup mjchanged.Setup
---@param options table
---@return mjchanged.Snapshot
local function open_snapshot(repo, setup, options)
  local snapshot = Snapshot.open(repo, function(snapshot)
    local is_extended = #setup.host_extensions > 0 or has_own_extensions(snapshot, setup)
    return is_extended and require("mjchanged.extensions.sources")(call_of(snapshot, setup, options)) or {}
  end)
  snapshot.backend = setup.backend
  snapshot.beside = once(function(root)
    local other <close> = failure.check(mjchanged.open(root, { backend = setup.backend }))
    local there = snapshot:hold(root, open_snapshot(other, setup, options))
    there.warnings = snapshot.warnings
    return there
  end)
  return snapshot
end

---Runs `action` on a new snapshot, and returns `nil, message, code` where it raises a failure.
---@param setup mjchanged.Setup
---@param options table?
---@param action fun(snapshot: mjchanged.Snapshot, options: table): any, any?, any?, any?
---@return any ...
function calls.with_snapshot(setup, options, action)
  options = options or {}
  return failure.catch(function()
    local snapshot <close> = open_snapshot(setup.repo, setup, options)
    return action(snapshot, options)
  end)
end

---The same, for an action that needs the extensions.
---@param setup mjchanged.Setup
---@param options table?
---@param action fun(call: mjchanged.Call): any, any?, any?, any?
---@return any ...
function calls.with_call(setup, options, action)
  return calls.with_snapshot(setup, options, function(snapshot, given)
    return action(call_of(snapshot, setup, given))
  end)
end

return calls
