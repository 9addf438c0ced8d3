--- The doctor judges a record by the declarations committed at its head, unless the record lists a
--- file of declarations. But others can be in force without that showing in the list: through
--- info/attributes, say, or an edit that a rule excludes. Only the writer can tell, and a false
--- regression would fail for ever.
local internal = require("mjchanged")._internal

---@param layout mjchanged.Layout
---@param files string[]
---@return boolean
local function lists_a_declaration(layout, files)
  for _, path in ipairs(files) do
    local is_named = path == layout.manifest or path == layout.scope.path or path == layout.policy.path
    if is_named or path:match("[^/]*$") == ".gitattributes" then
      return true
    end
  end
  return false
end

---@param view mjchanged.View
---@param head string
---@param files string[]
---@return boolean departs_from_head Whether a record with this list has to say so.
return function(view, head, files)
  local committed <close> = files[1] and head ~= "NONE" and internal.classifier(view.repo, { at = head })
  local covered = committed and select(2, internal.sift(committed, files)) or {} ---@type string[]
  local layout = covered[1] and internal.layout(view.repo, head)
  return layout ~= nil and not lists_a_declaration(layout, files)
end
