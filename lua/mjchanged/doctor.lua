--- Runs every check. The doctor gives advice and changes nothing: a record is immutable, and to
--- rewrite one so that a check turns green would invent history.
local Registry = require("mjchanged.extensions.registry")
local failure = require("mjchanged.util.failure")
local full_context = require("mjchanged.extensions.context.full")
local limits = require("mjchanged.extensions.limits")
local once = require("mjchanged.util.once")
local quoting = require("mjchanged.util.quoting")
local survey_of = require("mjchanged.checks.records.survey")
local time = require("mjchanged.util.time")
local tree = require("mjchanged.checks.tree")

---@alias mjchanged.Level "ok"|"info"|"warn"|"fail"

---@class mjchanged.Remark
---@field subject string?
---@field message string
---@field remedy string?
---@field file string? With `line`, where an annotation belongs.
---@field line integer?

---@class mjchanged.Finding: mjchanged.Remark
---@field check string
---@field level mjchanged.Level
---@field subject string
---@field remedy string

---@alias mjchanged.Report table<mjchanged.Level, fun(remark: mjchanged.Remark)>

---@class mjchanged.Diagnosis
---@field records mjchanged.Summary
---@field findings mjchanged.Finding[]

---@type mjchanged.Level[]
local LEVELS = { "ok", "info", "warn", "fail" }

local BYTES_FOR_A_FINDING = 256

---@param check string
---@param level mjchanged.Level
---@param remark any
---@return mjchanged.Finding
local function finding_of(check, level, remark)
  if type(remark) ~= "table" or type(remark.message) ~= "string" then
    error(("report.%s is called with a dot, and takes a table with a 'message'"):format(level), 0)
  end
  for _, key in ipairs { "subject", "remedy", "file" } do
    if remark[key] ~= nil and type(remark[key]) ~= "string" then
      error(("the '%s' of a finding must be a string"):format(key), 0)
    end
  end
  ---@cast remark mjchanged.Remark
  return {
    check = check,
    level = level,
    subject = remark.subject or check,
    message = remark.message,
    remedy = remark.remedy or (level == "ok" and "nothing to do" or "the check gives none"),
    file = remark.file,
    line = math.tointeger(remark.line),
  }
end

---@param check mjchanged.Entry
---@param findings mjchanged.Finding[]
---@return mjchanged.Report
local function report_for(check, findings)
  local report = {} ---@type mjchanged.Report
  local bytes = 0
  for _, level in ipairs(LEVELS) do
    report[level] = function(remark)
      local finding = finding_of(check.name, level, remark)
      local words = #finding.subject + #finding.message + #finding.remedy + #(finding.file or "")
      bytes = bytes + BYTES_FOR_A_FINDING + words
      if check.file and bytes > limits.finding_bytes then
        error(("past the limit of %d MiB of findings"):format(limits.finding_bytes >> 20), 0)
      end
      findings[#findings + 1] = finding
    end
  end
  return report
end

---@param check string
---@param fault mjchanged.Warning
---@param remedy string
---@return mjchanged.Finding
local function finding_of_fault(check, fault, remedy)
  local remark = { subject = quoting.place(fault), message = fault.message, remedy = remedy }
  remark.file, remark.line = fault.file, fault.line
  return finding_of(check, "warn", remark)
end

---@param call mjchanged.Call
---@return mjchanged.Diagnosis
return function(call)
  local snapshot = call.snapshot
  local since, deployed = call.options.since, call.options.deployed ---@type string?, string?
  local find_changed = once(function()
    return snapshot:changed { for_record = true, since = since }
  end)
  if deployed and not time.parse(deployed) then
    failure.raise("invalid", "'%s' is not a time such as 2026-09-10T10:39:31Z", deployed)
  end
  -- The built-in checks come first. They share a `ctx`, and so what they work out from it.
  local shared = full_context(call, call.registry.checks[1], find_changed)
  tree.changed(shared) -- before all else, as it settles which commit HEAD is
  if since then
    require("mjchanged.links.range").between(snapshot, since) -- fails where the base is missing
  end
  local summary = survey_of(shared).summary
  local findings = {} ---@type mjchanged.Finding[]
  for _, check in ipairs(call.registry.checks) do
    local ctx = check.origin.is_builtin and shared or full_context(call, check, find_changed)
    local ok, fault = Registry.call(check, nil, ctx, report_for(check, findings))
    if not ok then
      local remedy = check.origin.is_builtin and "mend the cause, and run the doctor again"
        or "mend or remove the check"
      findings[#findings + 1] = finding_of_fault(check.name, fault, remedy)
    end
  end
  -- Last, because the checks may have led to more of them.
  for _, warning in ipairs(snapshot.warnings:add_all(snapshot:classifier():warnings())) do
    findings[#findings + 1] =
      finding_of_fault("declarations", warning, "mend it: until then, it may not do what was meant")
  end
  return { records = summary, findings = findings }
end
