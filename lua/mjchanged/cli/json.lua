--- A Lua result as JSON, with its keys in order. lua-cjson keeps no order, and cannot tell an empty list from an
--- empty map, so it is given only the strings.
local cjson = require("cjson") ---@type cjson
local internal = require("mjchanged")._internal
local text = require("mjchanged.util.text")

-- Characters that cannot be seen, or that a terminal or JavaScript acts on.
local INVISIBLE = {
  "\xc2[\x80-\x9f\xad]",
  "\xd8[\x80-\x84]",
  "\xdc\x8f",
  "\xe1\x9e[\xb4\xb5]",
  "\xe2\x80[\x8c-\x8f\xa8-\xaf]",
  "\xe2\x81[\xa0-\xaf]",
  "\xef\xbb\xbf",
  "\xef\xbf[\xb0-\xbf]",
}

---@param character string
---@return string
local function escape(character)
  return ("\\u%04x"):format(utf8.codepoint(character))
end

---Keys, statuses and sources come again in every entry of a list, so each string is encoded once.
---@param known table<string, string>
---@param value string
---@return string
local function encode_string(known, value)
  if not utf8.len(value) then
    return ('{"base64":"%s"}'):format(internal.text.to_base64(value))
  end
  local quoted = cjson.encode(value):gsub("\\/", "/")
  for _, pattern in ipairs(utf8.len(value) < #value and INVISIBLE or {}) do
    quoted = quoted:gsub(pattern, escape)
  end
  known[value] = quoted
  return quoted
end

---@param known table<string, string>
---@param value any
---@param name string? The key that holds it. `counts` is the one map that can be empty.
---@return string
local function encode(known, value, name)
  if type(value) == "string" then
    return known[value] or encode_string(known, value)
  elseif type(value) ~= "table" then
    return math.type(value) and tostring(value) or cjson.encode(value) -- lua-cjson would round a long integer
  end
  ---@cast value table<any, any>
  if value[1] ~= nil or (next(value) == nil and name ~= "counts") then
    local items = {} ---@type string[]
    for i = 1, #value do
      items[i] = encode(known, value[i])
    end
    return "[" .. table.concat(items, ",") .. "]"
  end
  local members = text.sorted_keys(value)
  for i, key in ipairs(members) do
    members[i] = encode(known, key) .. ":" .. encode(known, value[key], key)
  end
  return "{" .. table.concat(members, ",") .. "}"
end

---@param value any
---@return string
return function(value)
  local json = encode({}, value)
  -- A CI runner would take this for a command.
  return json:find("##[", 1, true) and json:gsub("##%[", "##\\u005b") or json
end
