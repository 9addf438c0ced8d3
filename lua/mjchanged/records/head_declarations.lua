--- The doctor judges a record by the declarations committed at its head, unless the record lists a
--- file of declarations. But others can have been in force without that showing in the list: through
--- info/attributes, an edit that is left out, or another branch. Only the writer can tell, and a
--- false regression would fail for ever.
local evidence = require("mjchanged.records.evidence")
local internal = require("mjchanged")._internal

local head_declarations = {}

---Whether the doctor could take a record with this list for a regression.
---@param snapshot mjchanged.Snapshot
---@param head string
---@param files string[]
---@return boolean
function head_declarations.needs_mark(snapshot, head, files)
  if not files[1] or head == "NONE" then
    return false
  end
  local committed <close> = internal.declarations.classifier(snapshot.git, { at = head })
  if committed and not select(2, evidence.sift(committed, files))[1] then
    return false
  end
  local layout = internal.declarations.layout(snapshot.git, head)
  if not (committed and layout) then
    return true -- what cannot be read here, as in a partial clone, may be read in another
  end
  local places = { manifest = layout.manifest, scope = layout.scope.path, policy = layout.policy.path }
  return not evidence.lists_declaration(places, files)
end

return head_declarations
