--- Reads one event of a coding agent from standard input.
local cjson = require("cjson.safe") ---@type cjson
local failure = require("mjchanged.util.failure")
local internal = require("mjchanged")._internal

local LARGEST_MIB = 64

-- A caller may keep the input open. After such a silence, what ends in "}" may be all there is.
local PAUSE_MS = 20

---JavaScript escapes half a character where it cut a tool's output, and cjson refuses that.
---@param json string
---@return string json With U+FFFD for each half that stands alone.
local function without_lone_surrogates(json)
  local parts, copied = {}, 0 ---@type string[], integer
  local at = json:find("\\ud", 1, true)
  while at do
    local is_pair = json:find("^\\u[dD][89abAB]%x%x\\u[dD][c-fC-F]", at)
    if not is_pair and json:find("^\\u[dD][89a-fA-F]%x%x", at) then
      parts[#parts + 1] = json:sub(copied + 1, at - 1)
      copied = at + 5
    end
    at = json:find("\\ud", at + (is_pair and 12 or 2), true)
  end
  parts[#parts + 1] = json:sub(copied + 1)
  return table.concat(parts, "\\ufffd")
end

---@param bytes string
---@return table<string, any>? object
---@return string? fault
local function decode(bytes)
  local json, cause = bytes, nil ---@type string?, string?
  if not bytes:find("^{[^\0]") then -- only what is not plainly UTF-8 is worth a pass over every byte
    json, cause = internal.text.decode(bytes)
  end
  if not json or not json:find("^[ \t\n]*{") then
    return nil, cause or (bytes:find("[^ \t\r\n]") and "it does not start with '{'" or "it is empty")
  end
  local object, fault = cjson.decode(json)
  if not object then
    object, fault = cjson.decode(without_lone_surrogates(json))
  end
  return object, fault and fault:find("^Expected the end") and "more follows its closing '}'" or fault
end

---@param seconds integer
---@return table<string, any>? object
---@return string? fault
local function read_object(seconds)
  local chunks, size, may_be_whole = {}, 0, false ---@type string[], integer, boolean
  local deadline = internal.system.microseconds() + seconds * 1000000
  repeat
    local left = (deadline - internal.system.microseconds()) // 1000
    if left <= 0 then
      failure.raise("limit", "no whole event was read from standard input within %d s", seconds)
    end
    local chunk, cause, code = internal.system.read_input(may_be_whole and PAUSE_MS or left, LARGEST_MIB << 20)
    if code == "limit" then
      local object = may_be_whole and decode(table.concat(chunks))
      if object then
        return object
      end
    else
      chunks[#chunks + 1] = failure.about("standard input", chunk, cause, code)
      size = size + #chunk
    end
    if size > LARGEST_MIB << 20 then
      failure.raise("limit", "the event is larger than the limit of %d MiB", LARGEST_MIB)
    end
    may_be_whole = chunk ~= nil and chunk:find("[}\n]%s*$", -8) ~= nil
  until chunk == ""
  return decode(chunks[3] and table.concat(chunks) or chunks[1]) -- the last is empty, and a copy may be large
end

---@param seconds integer How long to wait for all of it.
---@return table<string, any> event It has a `hook_event_name`.
return function(seconds)
  if internal.system.is_terminal(0) then
    failure.raise("usage", "hook is for a coding agent's settings: it reads an event as JSON, not from a terminal")
  end
  local object, fault = read_object(seconds)
  object = failure.about("the event is not one JSON object", object, fault, "invalid")
  if type(object.hook_event_name) ~= "string" then
    failure.raise("invalid", "the event has no 'hook_event_name'")
  end
  return object
end
