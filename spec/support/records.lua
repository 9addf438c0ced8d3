-- Stored records, made up or taken apart.
local lyaml = require("lyaml")

local records = { CHECKPOINTS = ".ai/local/state/checkpoints", SESSIONS = ".ai/repo/sessions" }

-- The text of a record. Fields: at, files, head, stamped, more.
function records.text(fields)
  local lines = { "---", "created_at: " .. (fields.at or "2026-01-01T00:00:00Z"), "head: " .. (fields.head or "NONE") }
  lines[#lines + 1] = "changed_files:"
  for _, path in ipairs(fields.files or {}) do
    lines[#lines + 1] = "  - " .. path
  end
  if fields.stamped then
    lines[#lines + 1] = "# mjchanged/1 excluded=0"
  end
  lines[#lines + 1] = fields.more
  return table.concat(lines, "\n") .. "\n---\n\nA body.\n"
end

function records.front_matter(text)
  return assert(text:match("^%-%-%-\n(.-\n)%-%-%-\n"))
end

function records.keys(text)
  local keys = {}
  for key in ("\n" .. records.front_matter(text)):gmatch("\n([%w_]+):") do
    keys[#keys + 1] = key
  end
  return keys
end

local function unbase64(encoded)
  return require("spec.support.shell").must("base64 -d", { stdin = encoded })
end

-- The front matter as a YAML parser that is not ours reads it.
function records.load(text)
  local explicit = { ["tag:yaml.org,2002:binary"] = unbase64 }
  return lyaml.load(records.front_matter(text), { explicit_scalar = explicit })
end

function records.all(ws, query)
  local all = {}
  for record in assert(ws:records(query)) do
    all[#all + 1] = record
  end
  return all
end

-- The findings of one check that are not "ok".
function records.findings(diagnosis, check)
  local found = {}
  for _, finding in ipairs(diagnosis.findings) do
    if finding.check == check and finding.level ~= "ok" then
      found[#found + 1] = finding
    end
  end
  return found
end

return records
