--- What a coding agent is told after a call.
local quoting = require("mjchanged.util.quoting")

local MOST_LINES = 20

local HAND_EDITED = "mjchanged: you edited %s by hand, but %s declares it generated."
  .. " The next run of its generator will undo the edit: change its source instead."
local SHARED = "mjchanged: another open session, of %s, has also changed %s. Read it again before you rely on it."

---@param followed { hand_edited: { path: string, rule: mjchanged.Rule }[], shared: { path: string, key: string, worker: string? }[] }
---@return string
return function(followed)
  local lines = {} ---@type string[]
  for _, edit in ipairs(followed.hand_edited) do
    lines[#lines + 1] = HAND_EDITED:format(quoting.path(edit.path), quoting.place(edit.rule) or edit.rule.source)
  end
  for _, other in ipairs(followed.shared) do
    lines[#lines + 1] = SHARED:format(quoting.printable(other.worker or other.key), quoting.path(other.path))
  end
  local rest = #lines > MOST_LINES and ("\nmjchanged: and %d more like these."):format(#lines - MOST_LINES) or ""
  return table.concat(lines, "\n", 1, math.min(#lines, MOST_LINES)) .. rest
end
