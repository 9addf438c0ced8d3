--- What stands between an extension and the host's values, memory and time.
local failure = require("mjchanged.util.failure")
local limits = require("mjchanged.extensions.limits")
local lists = require("mjchanged.util.lists")
local mjchanged = require("mjchanged")

local internal = mjchanged._internal

local guards = {}

local BYTES_FOR_A_SET = 256

---@param value any
---@return boolean
local function is_short_string(value)
  return type(value) == "string" and #value <= limits.path_bytes
end

---@param name string The function that takes it.
---@param path any
---@return string
function guards.path(name, path)
  if not is_short_string(path) then
    error(("%s takes a path, a string of at most %d bytes, as its first argument"):format(name, limits.path_bytes), 0)
  end
  return path
end

---Whether this repository or one nested in it ignores a file. Where that cannot be learnt, it does.
---@param snapshot mjchanged.Snapshot
---@param path string With no link in it.
---@return boolean
function guards.is_ignored(snapshot, path)
  if snapshot.git:is_tracked(path) then
    return false
  elseif snapshot.git:is_ignored(path) ~= false then
    return true
  end
  for slash in path:gmatch("()/") do
    local root = snapshot:absolute(path:sub(1, slash - 1))
    if internal.files.kind(root .. "/.git") then
      local nested = failure.catch(snapshot.beside, root)
      return not nested or nested.root ~= root or guards.is_ignored(nested, path:sub(slash + 1))
    end
  end
  return false
end

---Where a file really is, if this extension may read it. An ignored one may hold secrets.
---@param snapshot mjchanged.Snapshot
---@param entry mjchanged.Entry
---@param path string
---@return string?, string?, mjchanged.Code?
function guards.readable(snapshot, entry, path)
  local real, cause, code = snapshot:confine(path)
  if real and entry.file and guards.is_ignored(snapshot, real) then
    return nil, "ignored by git, so an extension may not read it", "refused"
  end
  return real, cause, code
end

---The host's time counts toward an extension's deadline, but cannot be cut short from outside. So
---a long list is worked through `size` paths at a time, with a look at the clock after each batch.
---@param entry mjchanged.Entry
---@param name string The function that takes the list.
---@param paths any
---@param size integer
---@param take fun(batch: string[])
function guards.in_batches(entry, name, paths, size, take)
  if type(paths) ~= "table" then
    error(name .. " takes a list of paths", 0)
  end
  local give_up_at, batch = os.clock() + limits.seconds[entry.section], {} ---@type number, string[]
  ---@cast paths any[]
  for i, path in ipairs(paths) do
    batch[#batch + 1] = guards.path(name, path)
    if #batch == size or paths[i + 1] == nil then
      take(batch)
      batch = {}
      if os.clock() > give_up_at then
        error(name .. " ran past its time limit", 0)
      end
    end
  end
end

---Parts a list in two, a path at a time.
---@param entry mjchanged.Entry
---@param name string
---@param paths any
---@param is_first fun(path: string): any
---@return string[] first
---@return string[] second
function guards.split(entry, name, paths, is_first)
  local first, second = {}, {} ---@type string[], string[]
  guards.in_batches(entry, name, paths, 1, function(batch)
    table.insert(is_first(batch[1]) and first or second, batch[1])
  end)
  return first, second
end

---A repository's extension cannot be given a globset itself, so it gets functions that stand for one.
---@param entry mjchanged.Entry
---@return fun(patterns: string[]): mjchanged.Globset
function guards.globsets(entry)
  local spent = 0
  return function(patterns)
    if not lists.is_list(patterns, is_short_string) then
      error(("ctx.globset takes a list of strings of at most %d bytes"):format(limits.path_bytes), 0)
    end
    spent = spent + BYTES_FOR_A_SET + #table.concat(patterns, "\n")
    if spent > limits.pattern_bytes then
      error(("past the limit of %d MiB of patterns in one call"):format(limits.pattern_bytes >> 20), 0)
    end
    local set = assert(mjchanged.globset(patterns))
    return {
      match = function(_, path)
        return set:match(guards.path("match", path))
      end,
      split = function(_, paths)
        return guards.split(entry, "split", paths, function(path)
          return set:match(path)
        end)
      end,
    }
  end
end

return guards
