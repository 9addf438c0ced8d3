--- The files of the work tree, as the checks need them. Each function is for `view:once`.
local failure = require("mjchanged.failure")
local internal = require("mjchanged")._internal

local tree = {}

---@param view mjchanged.View
---@return string[]
function tree.tracked(view)
  return failure.check(internal.tracked(view.repo))
end

---The changed files that are work, those inside untracked directories too.
---@param view mjchanged.View
---@return string[]
function tree.changed(view)
  return view:changed({ untracked = "all" }).files
end

---@param path string
---@return string? directory With its final slash; nil at the root.
function tree.parent(path)
  return (path:match("^(.*/)."))
end

---Both, and the directories that hold them, as a set.
---@param view mjchanged.View
---@return table<string, boolean>
function tree.present(view)
  local present = {} ---@type table<string, boolean>
  for _, paths in ipairs { view:once(tree.tracked), view:once(tree.changed) } do
    for _, path in ipairs(paths) do
      local above = path ---@type string?
      while above and not present[above] do
        present[above] = true
        above = tree.parent(above)
      end
    end
  end
  return present
end

return tree
