--- The format of the journal's files. Each value is a line: the format's name, a checksum, and JSON.
---
--- Nothing is flushed to the disk, as an agent waits for every event. The checksum shows what a
--- power cut has damaged.
local cjson = require("cjson").new() ---@type cjson
local failure = require("mjchanged.util.failure")
local internal = require("mjchanged")._internal

local journal_file = {}

local FORMAT = "mjchanged-journal/1"
local LARGEST = 1 << 30

---@param json string
---@return string
local function checksum(json)
  return internal.text.sha256(json):sub(1, 16)
end

---Raises "unsupported" for a file in another format.
---@param path string
---@param offset integer? How many bytes to pass over.
---@return any[] values Empty where there is no such file.
---@return boolean is_damaged Whether a part of it could not be read.
function journal_file.read(path, offset)
  local content, _, code = internal.files.read(path, LARGEST)
  if not content then
    return {}, code ~= "missing"
  end
  local values, is_damaged = {}, content == "" ---@type any[], boolean
  for line in content:gmatch("[^\n]+", (offset or 0) + 1) do
    local format, sum, json_at = line:match("^(mjchanged%-journal/%d+) (%x*) ?()") ---@type string?, string, integer
    if format and format ~= FORMAT then
      failure.raise("unsupported", "%s is in the format %s, which needs a newer mjchanged", path, format)
    elseif format and sum == checksum(line:sub(json_at)) then
      values[#values + 1] = cjson.decode(line:sub(json_at))
    else
      is_damaged = true
    end
  end
  return values, is_damaged
end

---@param path string
---@param mode "wb"|"ab"
---@param values any[]
local function write(path, mode, values)
  local lines = { "" } -- a line that was cut short must not take the next one with it
  for _, value in ipairs(values) do
    local json = cjson.encode(value)
    lines[#lines + 1] = ("%s %s "):format(FORMAT, checksum(json)) .. json
  end
  local subject = "the journal cannot be written"
  local file <close> = failure.about(subject, io.open(path, mode))
  failure.about(subject, file:write(table.concat(lines, "\n")))
  failure.about(subject, file:flush())
end

---@param path string
---@param values any[]
function journal_file.append(path, values)
  write(path, "ab", values)
end

---Makes `value` all that the file holds, in one step. It needs the journal's lock.
---@param path string
---@param value any
function journal_file.replace(path, value)
  local draft = path:match("^.*/") .. "draft" ---@type string
  write(draft, "wb", { value })
  failure.about("the journal cannot be written", os.rename(draft, path))
end

return journal_file
