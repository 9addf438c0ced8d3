--- Looks into what an agent has sent or written, which may have any shape.
local json_fields = {}

---@param value any Decoded JSON.
---@param name string? Such as "data.content".
---@return any field Nil where it is absent or null.
function json_fields.at(value, name)
  for key in (name or ""):gmatch("[^.]+") do
    value = type(value) == "table" and value[key] or nil
  end
  return name and type(value) ~= "userdata" and value or nil
end

---@param value any
---@param signs mjchanged.AgentSigns?
---@return boolean
function json_fields.has_sign(value, signs)
  for name, pattern in pairs(signs or {}) do
    local field = json_fields.at(value, name)
    if field and tostring(field):find(pattern) then
      return true
    end
  end
  return false
end

return json_fields
