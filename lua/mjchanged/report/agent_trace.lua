--- A report as one record of Agent Trace, the open format for attribution.
local failure = require("mjchanged.util.failure")
local mjchanged = require("mjchanged")
local quoting = require("mjchanged.util.quoting")
local text = require("mjchanged.util.text")
local time = require("mjchanged.util.time")

local LONGEST_MODEL = 250 -- in characters

---Lines that no session wrote need not be a person's, so their contributor is unknown, as is that of uncertain ones.
---@param report mjchanged.Review
---@param file mjchanged.ReviewFile
---@return table[] conversations One for each session and model.
local function conversations_in(report, file)
  local by_key = {} ---@type table<string, { ranges: table[] }>
  for _, hunk in ipairs(file.hunks) do
    local session = report.sessions[hunk.session]
    local model = hunk.model and (utf8.len(hunk.model) or math.huge) <= LONGEST_MODEL and hunk.model or nil
    local key = ("%09d"):format(hunk.session or 0) .. (model or "")
    local contributor = { type = session and "ai" or "unknown", model_id = model }
    local url = session and "urn:mjchanged:conversation:" .. tostring(session.conversation):gsub("[^A-Za-z0-9._-]", "_")
    by_key[key] = by_key[key] or { url = url, contributor = contributor, ranges = {} }
    local doubt = hunk.uncertain and { type = "unknown" }
    table.insert(by_key[key].ranges, { start_line = hunk.first, end_line = hunk.last, contributor = doubt })
  end
  return text.sorted_values(by_key)
end

---@param report mjchanged.Review
---@param revision string? The commit that the lines' numbers are of, if there is one.
---@return table
return function(report, revision)
  local files = {} ---@type table[]
  for _, file in ipairs(report.work.files) do
    if file.hunks[1] then
      local path = utf8.len(file.path) and file.path or quoting.always(file.path)
      table.insert(files, { path = path, conversations = conversations_in(report, file) })
    end
  end
  local a, b = failure.check(mjchanged._internal.system.random()), failure.check(mjchanged._internal.system.random())
  return {
    version = "0.1.0",
    id = ("%08x-%04x-4%03x-8%03x-%012x"):format(a >> 32, a >> 16 & 0xffff, a & 0xfff, b & 0xfff, b >> 16), -- a UUID
    timestamp = time.format(os.time()),
    vcs = revision and { type = "git", revision = revision },
    tool = { name = "mjchanged", version = mjchanged.version },
    files = files,
  }
end
