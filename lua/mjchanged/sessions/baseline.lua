--- What each dirty path held when a session started: its mode and its id, never its content.
---
--- The file is a line with the format's name, a line with the SHA-256 of the rest, and then
--- "<holding>\t<path>\0" for each path. Format 2 adds "staged <holding>\t<path>\0" where the index
--- held something else than both HEAD and the work tree. A file with no such entry is in format 1.
local failure = require("mjchanged.util.failure")
local open_sessions = require("mjchanged.sessions.open_sessions")
local internal = require("mjchanged")._internal
local quoting = require("mjchanged.util.quoting")

local baseline = {}

---The part of a mjchanged.TreeState that a session's own file does not have.
---@alias mjchanged.Baseline { held: table<string, mjchanged.Holding>, staged: table<string, mjchanged.Holding> }

local FORMATS, SUFFIX = { "mjchanged-baseline/1", "mjchanged-baseline/2" }, ".baseline"
local LARGEST = 256 << 20

---@param dirty mjchanged.Baseline
---@return string
function baseline.encode(dirty)
  local format, entries, staged = FORMATS[1], {}, dirty.staged ---@type string, string[]
  for path, holding in pairs(dirty.held) do
    entries[#entries + 1] = holding .. "\t" .. path .. "\0"
    if staged[path] and staged[path] ~= holding then
      format, entries[#entries + 1] = FORMATS[2], "staged " .. staged[path] .. "\t" .. path .. "\0"
    end
  end
  local rest = table.concat(entries)
  return format .. "\n" .. internal.text.sha256(rest) .. "\n" .. rest
end

---@param content string
---@return mjchanged.Baseline?
---@return string? cause
function baseline.decode(content)
  local format, digest, at = content:match("^([^\n]*)\n([^\n]*)\n()") ---@type string?, string, integer?
  local rest = content:sub(at or 1)
  if format ~= FORMATS[1] and format ~= FORMATS[2] then
    return nil, "not in the format " .. table.concat(FORMATS, " or ")
  elseif digest ~= internal.text.sha256(rest) then
    return nil, "its checksum does not match"
  end
  local held, staged = {}, {} ---@type table<string, mjchanged.Holding>, table<string, mjchanged.Holding>
  ---@param holding string
  ---@param path string
  for holding, path in rest:gmatch("([^\t]*)\t([^\0]*)\0") do
    local in_index = holding:match("^staged (.*)") ---@type string?
    if in_index then
      staged[path] = in_index
    else
      held[path] = holding
    end
  end
  return { held = held, staged = staged }
end

---@param snapshot mjchanged.Snapshot
---@param id string
---@param dirty mjchanged.Baseline
function baseline.write(snapshot, id, dirty)
  local content = baseline.encode(dirty)
  local directory = open_sessions.directory(snapshot, "baselines")
  failure.about(quoting.path(directory), internal.files.publish(snapshot:absolute(directory), id .. SUFFIX, content))
end

---@param snapshot mjchanged.Snapshot
---@param session mjchanged.OpenSession
---@return mjchanged.Baseline? dirty Nil where the session has none, or has lost it.
function baseline.read(snapshot, session)
  if not session.baseline then
    return nil
  end
  local path = open_sessions.directory(snapshot, "baselines") .. "/" .. session.session_id .. SUFFIX
  local found ---@type mjchanged.Baseline?
  local content, cause = internal.files.read(snapshot:absolute(path), LARGEST)
  if content then
    found, cause = baseline.decode(content)
  end
  if not found then
    local message = "the session's baseline cannot be read (%s), so what was dirty at its start counts as its work"
    snapshot.warnings:add { file = path, message = message:format(cause) }
  end
  return found
end

---Removes the baselines that no session's file refers to. It needs the lock.
---@param snapshot mjchanged.Snapshot
function baseline.remove_unused(snapshot)
  local is_used = {} ---@type table<string, boolean>
  for _, session in ipairs(open_sessions.stored(snapshot)) do
    if session.fault then
      return -- its id is unknown, so any of the baselines may belong to it
    end
    is_used[session.session_id .. SUFFIX] = true
  end
  local directory = snapshot:absolute(open_sessions.directory(snapshot, "baselines"))
  for _, name in ipairs(internal.files.list(directory) or {}) do
    if name:sub(-#SUFFIX) == SUFFIX and not is_used[name] then
      os.remove(directory .. "/" .. name)
    end
  end
end

return baseline
