--- The format of the journal's files. Each value is a line: the format's name, a checksum, and JSON.
---
--- Nothing is flushed to the disk, as an agent waits for every event. The checksum shows what a
--- power cut has damaged.
local cjson = require("cjson").new() ---@type cjson
local failure = require("mjchanged.util.failure")
local internal = require("mjchanged")._internal
local text = require("mjchanged.util.text")

cjson.encode_keep_buffer(false) -- it may be as large as the largest value

local journal_file = {}

-- A value of the first format only lacks some fields of the second.
local FORMAT, READABLE = "mjchanged-journal/2", { ["1"] = true, ["2"] = true }
local FAILED = "the journal cannot be written"
local NO_SUCH_FILE = 2 -- ENOENT

---The bits of a mode, 0660 and 0664, that each word for core.sharedRepository adds.
---@type table<string, integer>
local SHARED = { group = 432, ["true"] = 432, ["1"] = 432, all = 436, world = 436, everybody = 436, ["2"] = 436 }
local READ_BITS, SET_GROUP = 292, 1024

---Raises "unsupported" for a file in another format.
---@param path string
---@param offset integer? How many bytes to pass over.
---@return any[] values Empty where there is no such file.
---@return boolean is_damaged Whether a part of it could not be read.
function journal_file.read(path, offset)
  local file <close>, _, code = io.open(path, "rb")
  if not file then
    return {}, code ~= NO_SUCH_FILE
  end
  local values, is_damaged = {}, file:seek("end") == 0 ---@type any[], boolean
  file:seek("set", offset or 0)
  for line in file:lines() do
    local version, sum, json_at = line:match("^mjchanged%-journal/(%d+) (%x*) ?()") ---@type string?, string, integer
    local json = version and line:sub(json_at)
    if version and not READABLE[version] then
      local message = "%s is in the format mjchanged-journal/%s, which needs a newer mjchanged"
      failure.raise("unsupported", message, path, version)
    elseif json and sum == text.digest(json) then
      values[#values + 1] = cjson.decode(json)
    elseif line ~= "" then
      is_damaged = true
    end
  end
  return values, is_damaged
end

---A line's break comes first, so that one that was cut short does not take the next with it.
---@param values any[]
---@return string[] pieces
function journal_file.encode(values)
  local pieces = {} ---@type string[]
  for i, value in ipairs(values) do
    local json = cjson.encode(value)
    pieces[2 * i - 1], pieces[2 * i] = ("\n%s %s "):format(FORMAT, text.digest(json)), json
  end
  return pieces
end

---A value as it would be read back.
---@param value any
---@return any
function journal_file.copy(value)
  return (cjson.decode(cjson.encode(value)))
end

---Gives a file in the git directory the mode that git would. Only its owner can, so a failure is no fault.
---@param snapshot mjchanged.Snapshot
---@param path string A directory's ends in a slash.
function journal_file.share(snapshot, path)
  local setting = internal.text.lower(snapshot.git:setting("core.sharedrepository") or "")
  local exact = setting:find("^0[0-7][0-7][0-7]$") and tonumber(setting, 8) or nil ---@type integer?
  local bits = exact or SHARED[setting]
  if bits and path:sub(-1) == "/" then
    bits = bits | (bits & READ_BITS) >> 2 | SET_GROUP --[[@as integer]]
  end
  if bits then
    internal.files.set_mode(path, exact and bits or bits | internal.files.mode(path))
  end
end

---@param snapshot mjchanged.Snapshot
---@param path string
---@param mode "wb"|"ab"
---@param pieces string[]
function journal_file.write(snapshot, path, mode, pieces)
  local file <close> = failure.about(FAILED, io.open(path, mode))
  journal_file.share(snapshot, path)
  for _, piece in ipairs(pieces) do
    failure.about(FAILED, file:write(piece))
  end
  failure.about(FAILED, file:flush())
end

---Makes `pieces` all that the file holds, in one step, or removes it if there are none. It needs the journal's lock.
---@param snapshot mjchanged.Snapshot
---@param path string
---@param pieces string[]
function journal_file.replace(snapshot, path, pieces)
  if pieces[1] then
    local draft = path:match("^.*/") .. "draft" ---@type string
    journal_file.write(snapshot, draft, "wb", pieces)
    failure.about(FAILED, os.rename(draft, path))
  elseif internal.files.kind(path) then
    failure.about(FAILED, os.remove(path))
  end
end

return journal_file
