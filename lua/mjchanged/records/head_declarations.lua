--- Decides whether a new record gets the comment "declarations differ from head". The doctor fails a
--- record that lists a path which its head commit declares generated, unless it lists a file of
--- declarations too. But a writer may rightly list such a path, as when .git/info/attributes undoes
--- the rule. Only the writer knows that, so it says so, and the doctor does not fail the record for ever.
local evidence = require("mjchanged.records.evidence")
local internal = require("mjchanged")._internal
local lists = require("mjchanged.util.lists")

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
  local is_listed = lists.set(files)
  local lists_declarations = is_listed[layout.manifest] or is_listed[layout.scope.path] or is_listed[layout.policy.path]
  return not (lists_declarations or lists.find(files, evidence.is_attribute_file))
end

return head_declarations
