--- The key by which a caller names a session.
local failure = require("mjchanged.util.failure")
local text = require("mjchanged.util.text")

local keys = { DEFAULT = "hand" }

local LONGEST = 128

---A key becomes a file's name.
---@param key any
---@return boolean
function keys.is_valid(key)
  return type(key) == "string" and #key <= LONGEST and key:find("^[A-Za-z0-9][A-Za-z0-9._-]*$") ~= nil
end

---The caller's key, or else the environment's, if there is either.
---@param given any
---@return string?
function keys.choose(given)
  local key = given
    or text.given(os.getenv("MJCHANGED_SESSION"))
    or text.given(os.getenv("MAJORDOMUS_PROVIDER_SESSION"))
  if key and not keys.is_valid(key) then
    local form = "up to %d letters, digits, '.', '_' and '-', and starts with a letter or a digit"
    failure.raise("invalid", "'%s' is no session key: a key is " .. form, tostring(key):sub(1, 200), LONGEST)
  end
  return key
end

return keys
