--- The functions of `ctx` that are about the work tree's files. A failure is raised.
local failure = require("mjchanged.util.failure")
local guards = require("mjchanged.extensions.context.guards")
local internal = require("mjchanged")._internal
local lists = require("mjchanged.util.lists")
local once = require("mjchanged.util.once")
local signs = require("mjchanged.suggest.signs")

local work_tree = {}

local FILES_IN_A_BATCH = 4096

---@type fun(snapshot: mjchanged.Snapshot): mjchanged.Result
local every_change = once(function(snapshot)
  return snapshot:changed { untracked = "all" }
end)

---@type fun(snapshot: mjchanged.Snapshot): mjchanged.Result
local every_file = once(function(snapshot)
  return snapshot:changed { untracked = "all", files_only = true }
end)

---@param access mjchanged.Access
---@param options any
---@return mjchanged.Result
function work_tree.changed(access, options)
  if type(options) ~= "table" or options.untracked ~= "all" then
    return guards.share(access.entry, access.find_changed(access.call))
  end
  return guards.share(access.entry, (options.files_only and every_file or every_change)(access.snapshot))
end

---@param access mjchanged.Access
---@return string[]
function work_tree.tracked(access)
  return guards.share(access.entry, access.snapshot:tracked())
end

---@param access mjchanged.Access
---@param path string
---@return string
function work_tree.peek(access, path)
  local snapshot = access.snapshot
  local real = failure.about(guards.path("ctx.peek", path), guards.readable(snapshot, access.entry, path))
  local start, cause, code = internal.files.read(snapshot:absolute(real), signs.bytes, true)
  local head = code == "missing" and snapshot:facts().head
  if head then
    start = internal.history.read(snapshot.git, head, real, signs.bytes)
  end
  return failure.about(path, start, cause, code)
end

---@type fun(snapshot: mjchanged.Snapshot): mjchanged.Attributes
local attributes_of = once(function(snapshot)
  return snapshot:hold("attributes", guards.must(failure.check, internal.attributes.open(snapshot.git)))
end)

---@param access mjchanged.Access
---@param path string
---@param name any
---@return string|boolean|nil value
---@return boolean is_known
function work_tree.attribute(access, path, name)
  if type(name) ~= "string" then
    error("ctx.attribute takes a path and the name of an attribute", 0)
  end
  return attributes_of(access.snapshot):get(guards.path("ctx.attribute", path), name)
end

---@type fun(snapshot: mjchanged.Snapshot): table<string, boolean>
local changed_paths = once(function(snapshot)
  return require("mjchanged.suggest.survey").changed_paths(every_file(snapshot))
end)

---@param access mjchanged.Access
---@param paths string[]
---@return table<string, mjchanged.SignName>
function work_tree.signs(access, paths)
  local snapshot, survey = access.snapshot, require("mjchanged.suggest.survey")
  ---@param path string
  ---@return boolean
  local function has_changed(path)
    return changed_paths(snapshot)[path]
  end
  if not access.entry.file then
    return survey.by_reading(snapshot, paths, nil, has_changed)
  end
  local found = {} ---@type table<string, mjchanged.SignName>
  guards.in_batches(access.entry, "ctx.signs", paths, FILES_IN_A_BATCH, function(batch)
    local inside = lists.filter(batch, function(path)
      return guards.readable(snapshot, access.entry, path) == path
    end)
    for path, sign in pairs(survey.by_reading(snapshot, inside, nil, has_changed)) do
      found[path] = sign
    end
  end)
  return found
end

---@param access mjchanged.Access
---@return mjchanged.Initialized
function work_tree.setup(access)
  return require("mjchanged.agents.set_up").survey(access.snapshot)
end

return work_tree
