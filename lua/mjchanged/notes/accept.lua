--- What a person's or an agent's own words go through on their way into a record that will be committed.
local clean = require("mjchanged.notes.clean")

local accept = {}

---@param snapshot mjchanged.Snapshot
---@param body string
---@return string body With no secret, no local path, and no white space that git would refuse.
function accept.for_record(snapshot, body)
  local cleaned, removed = clean.secrets(body, { snapshot.root })
  if removed > 0 then
    local message = "the note will be committed, so %s been replaced with [removed]"
    snapshot.warnings:say(message, removed == 1 and "a secret has" or removed .. " secrets have")
  end
  local written = cleaned:match("^.*[^ \t\n]") ---@type string?
  return written and written:gsub("%f[ \t][ \t]+\n", "\n") .. "\n" or ""
end

return accept
