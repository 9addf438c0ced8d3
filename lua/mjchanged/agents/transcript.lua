--- Takes the model's name and its last message from the end of an agent's transcript, and nothing else.
--- A transcript that cannot be read gives neither, and is no failure.
local cjson = require("cjson.safe") ---@type cjson
local event = require("mjchanged.agents.event")
local internal = require("mjchanged")._internal
local text = require("mjchanged.util.text")

local TAIL_BYTES = 256 << 10
local PATIENCE_MS, PAUSE_MS = 700, 20

---@param path string
---@return string[] lines The last ones. The first of them may be cut, and the last unfinished.
local function last_lines(path)
  local real = not path:find("\0", 1, true) and internal.files.resolve(path)
  local file <close> = real and internal.files.kind(real) == "file" and io.open(real, "rb") -- a pipe would block
  if not file then
    return {}
  end
  file:seek("set", math.max(0, file:seek("end") - TAIL_BYTES))
  return text.words(file:read(TAIL_BYTES) or "", "[^\n]+")
end

---@param format mjchanged.AgentTranscript
---@param lines string[]
---@return table<string, any>? message The model's last, unless it has been asked something since.
local function last_message(format, lines)
  local is_whole = not format.is_whole
  for i = #lines, 1, -1 do
    local entry = cjson.decode(lines[i])
    local kind = event.at(entry, "type")
    if not entry or kind == format.message or kind == format.prompt then -- an unreadable line may be either
      return kind == format.message and is_whole and entry or nil
    end
    is_whole = is_whole or event.has_sign(entry, format.is_whole)
  end
  return nil
end

---@param format mjchanged.AgentTranscript
---@param path string
---@return string? model
---@return string? message
return function(format, path)
  local deadline = internal.system.microseconds() + PATIENCE_MS * 1000
  local message = last_message(format, last_lines(path))
  while not message and format.is_whole and internal.system.microseconds() < deadline do
    internal.system.sleep(PAUSE_MS)
    message = last_message(format, last_lines(path))
  end
  return text.given(event.at(message, format.model)), text.given(event.at(message, format.note))
end
