--- The files of the work tree, as several checks need them. The built-in checks share one `ctx`, so
--- each answer is worked out once.
local failure = require("mjchanged.util.failure")
local lists = require("mjchanged.util.lists")
local once = require("mjchanged.util.once")
local text = require("mjchanged.util.text")

local tree = {}

---The changes, with the files of untracked directories spelt out.
---@param ctx mjchanged.Context
---@return mjchanged.Result
function tree.changed(ctx)
  return failure.check(ctx.changed { untracked = "all", files_only = true })
end

---The same, and under the doctor's `since` the range's files too. One that the range has deleted is
---not among them, as its content is not there to be judged.
---@type fun(ctx: mjchanged.Context): { files: string[], excluded: mjchanged.Exclusion[] }
tree.under_review = once(function(ctx)
  local uncommitted = tree.changed(ctx)
  if not ctx.options.since then
    return uncommitted
  end
  local range = failure.check(ctx.changed()) ---@type mjchanged.Result
  local is_tracked = lists.set(failure.check(ctx.tracked()))
  local found = { files = {}, excluded = {} }
  for _, result in ipairs { range, uncommitted } do
    -- The range speaks for the tracked files, and the uncommitted changes for the others.
    for _, path in ipairs(result.files) do
      if result == (is_tracked[path] and range or uncommitted) then
        table.insert(found.files, path)
      end
    end
    for _, excluded in ipairs(result.excluded) do
      if result == (is_tracked[excluded.path] and range or uncommitted) then
        table.insert(found.excluded, excluded)
      end
    end
  end
  return found
end)

---The tracked files, and the changed ones that are work, as a set.
---@type fun(ctx: mjchanged.Context): table<string, boolean>
tree.files = once(function(ctx)
  return lists.set(tree.beneath(ctx, ""))
end)

---@param paths string[] Sorted.
---@param path string
---@return integer index Of the first that does not come before `path`.
local function place_of(paths, path)
  local low, high = 1, #paths + 1 ---@type integer, integer
  while low < high do
    local middle = (low + high) // 2 ---@type integer
    if text.before(paths[middle], path) then
      low = middle + 1
    else
      high = middle
    end
  end
  return low
end

---Those of `tree.files` beneath a directory, at any depth. A tracked file that has changed is there twice.
---@param ctx mjchanged.Context
---@param directory string With its final slash; empty for the root.
---@param most integer? Take no more than so many of the tracked files, and so many of the changed.
---@return string[]
function tree.beneath(ctx, directory, most)
  local found = {} ---@type string[]
  for _, paths in ipairs { failure.check(ctx.tracked()), tree.changed(ctx).files } do
    local first = place_of(paths, directory)
    local after = directory == "" and #paths + 1 or place_of(paths, directory:sub(1, -2) .. "0") -- "0" follows "/"
    table.move(paths, first, math.min(after, first + (most or #paths)) - 1, #found + 1, found)
  end
  return found
end

---The sign of being generated that each of `paths` has.
---@param ctx mjchanged.Context
---@param paths string[]
---@return table<string, mjchanged.SignName>
function tree.signs(ctx, paths)
  return paths[1] and failure.check(ctx.signs(paths)) or {}
end

return tree
