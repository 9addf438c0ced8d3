--- Moves waiting records into the store and the index, so that none is lost.
---
--- A commit can still be aborted after its hook has run. So a spare copy of each record stays in the
--- git directory until a later `attach` has seen the record in a commit.
local failure = require("mjchanged.util.failure")
local internal = require("mjchanged")._internal
local lists = require("mjchanged.util.lists")
local quoting = require("mjchanged.util.quoting")
local stores = require("mjchanged.records.stores")
local waiting = require("mjchanged.records.waiting")

local transfer = {}

---@param snapshot mjchanged.Snapshot
---@return string directory Absolute.
function transfer.spares(snapshot)
  return snapshot.common_dir .. "/mjchanged/attached"
end

---@param snapshot mjchanged.Snapshot
---@param directory string
---@return string[]
local function names_in(snapshot, directory)
  return failure.about(quoting.path(directory), stores.names_in(snapshot, directory))
end

---@param path string Absolute.
---@return string?, string?, mjchanged.Code?
local function read(path)
  return internal.files.read(path, stores.LARGEST_RECORD)
end

---A file of that name that is there already is the same record.
---@param from string A directory.
---@param to string
---@param name string
local function copy(from, to, name)
  if not internal.files.kind(to .. "/" .. name) then
    local content = failure.about(quoting.path(from .. "/" .. name), read(from .. "/" .. name))
    failure.about(quoting.path(to), internal.files.publish(to, name, content))
  end
end

---@param from string A directory.
---@param to string
---@param name string
local function move(from, to, name)
  copy(from, to, name)
  os.remove(from .. "/" .. name)
end

---@param snapshot mjchanged.Snapshot
---@param path string
---@return boolean
local function is_in_head(snapshot, path)
  return internal.history.side(snapshot.git, snapshot:facts().head, path) ~= nil
end

---@param snapshot mjchanged.Snapshot
---@param path string
---@return boolean
local function is_committed(snapshot, path)
  return is_in_head(snapshot, path)
    or lists.find(require("mjchanged.work.commits").tips(snapshot), function(tip)
        return internal.history.side(snapshot.git, tip, path)
      end)
      ~= nil
end

---Removes the copies of records that have been committed, and has the other spares wait again.
---@param snapshot mjchanged.Snapshot
---@param store string
function transfer.settle(snapshot, store)
  local spares, queue = transfer.spares(snapshot), waiting.directory(snapshot)
  for _, name in ipairs(names_in(snapshot, queue)) do
    if is_in_head(snapshot, store .. "/" .. name) then
      os.remove(queue .. "/" .. name)
    end
  end
  for _, name in ipairs(names_in(snapshot, spares)) do
    if is_committed(snapshot, store .. "/" .. name) then
      os.remove(spares .. "/" .. name)
    else
      move(spares, queue, name)
    end
  end
end

---Removes the store's copy of a record that goes on waiting, unless someone has edited it.
---@param snapshot mjchanged.Snapshot
---@param store string
---@param name string
function transfer.withdraw(snapshot, store, name)
  local stored = snapshot:absolute(store .. "/" .. name)
  local content = read(stored)
  if content and content == read(waiting.directory(snapshot) .. "/" .. name) then
    os.remove(stored)
  end
end

---Raises where a record cannot be stored or staged. All of them then go on waiting.
---@param snapshot mjchanged.Snapshot
---@param store string
---@param names string[]
---@return string[] paths In the store.
function transfer.attach(snapshot, store, names)
  local queue, paths = waiting.directory(snapshot), {} ---@type string, string[]
  for _, name in ipairs(names) do
    if is_committed(snapshot, store .. "/" .. name) then -- in another tree, whose commit was under way
      os.remove(queue .. "/" .. name)
    else
      copy(queue, snapshot:absolute(store), name)
      paths[#paths + 1] = store .. "/" .. name
    end
  end
  if not paths[1] then
    return paths
  end
  local is_ignored = internal.declarations.is_ignored(snapshot.git, paths[1])
  if not is_ignored then
    local command = { "git", "-C", snapshot.root, "update-index", "--add", "-z", "--stdin" }
    failure.check(internal.git.capture(snapshot.git, command, {}, table.concat(paths, "\0") .. "\0"))
  end
  for _, path in ipairs(paths) do
    local name = path:sub(#store + 2)
    if is_ignored then
      os.remove(queue .. "/" .. name)
    else
      move(queue, transfer.spares(snapshot), name)
    end
  end
  return paths
end

return transfer
