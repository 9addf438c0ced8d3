--- The doctor judges a record by the declarations committed at its head, unless the record lists a
--- file of declarations. But others can be in force without that showing in the list: through
--- info/attributes, say, or an edit that a rule excludes. Only the writer can tell, and a false
--- regression would fail for ever.
local internal = require("mjchanged")._internal

local departure = {}

local ATTRIBUTES = ".gitattributes"
local NESTED_ATTRIBUTES = "/" .. ATTRIBUTES

---Whether the list itself shows that the declarations may have differed.
---@param layout mjchanged.Layout Of the record's head.
---@param files string[]
---@return boolean
function departure.shows(layout, files)
  local manifest, scope, policy = layout.manifest, layout.scope.path, layout.policy.path
  for _, path in ipairs(files) do
    local is_named = path == manifest or path == scope or path == policy or path == ATTRIBUTES
    if is_named or path:find(NESTED_ATTRIBUTES, -#NESTED_ATTRIBUTES, true) then
      return true
    end
  end
  return false
end

---@param view mjchanged.View
---@param head string
---@param files string[]
---@return boolean
function departure.needs_mark(view, head, files)
  local committed <close> = files[1] and head ~= "NONE" and internal.classifier(view.repo, { at = head })
  local covered = committed and select(2, internal.sift(committed, files)) or {} ---@type string[]
  local layout = covered[1] and internal.layout(view.repo, head)
  return layout ~= nil and not departure.shows(layout, files)
end

return departure
