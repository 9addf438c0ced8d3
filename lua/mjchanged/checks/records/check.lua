--- Do the stored records name generated paths, and is some writer still passing the classifier by?
local failure = require("mjchanged.util.failure")
local lists = require("mjchanged.util.lists")
local quoting = require("mjchanged.util.quoting")
local survey_of = require("mjchanged.checks.records.survey")
local text = require("mjchanged.util.text")
local time = require("mjchanged.util.time")

local DAY = 24 * 60 * 60

---@param summary mjchanged.Summary
---@param report mjchanged.Report
local function report_summary(summary, report)
  local worst, newest = summary.worst, summary.newest
  if not (worst and newest) then
    local readable = summary.total - summary.unreadable
    report.ok {
      message = readable == 0 and "none to read" or ("%d read, and none names a generated path"):format(readable),
    }
    return
  end
  local lines = {
    ("generated paths are named in %d of %s: %d legacy, %d declared later, %d undetermined, %s"):format(
      summary.naming_derived,
      text.count(summary.total, "record"),
      summary.legacy,
      summary.declared_later,
      summary.undetermined,
      text.count(summary.regressions, "regression")
    ),
    ("the worst names %d: %s"):format(worst.count, quoting.path(worst.path)),
    ("the newest, of %s, names %d: %s"):format(newest.created_at, newest.count, quoting.path(newest.path)),
  }
  report.info { message = table.concat(lines, "\n"), remedy = "leave them as they are: a record is history" }
end

---@param files mjchanged.Surveyed[]
---@param verdict string
---@return mjchanged.Surveyed[]
local function with_verdict(files, verdict)
  return lists.filter(files, function(file)
    return file.verdict == verdict
  end)
end

---@param naming mjchanged.Surveyed[]
---@param report mjchanged.Report
local function report_verdicts(naming, report)
  for _, file in ipairs(with_verdict(naming, "regressions")) do
    local headline = ("a regression: it names %s already declared at its head"):format(text.count(file.proven, "path"))
    report.fail {
      subject = file.path,
      file = file.path,
      message = headline .. "\n" .. table.concat(lists.map(file.examples, quoting.path), "\n"),
      remedy = "have its writer go through mjchanged, then give --deployed a later time; do not edit the record",
    }
  end
  for _, file in ipairs(with_verdict(naming, "undetermined")) do
    report.warn {
      subject = file.path,
      file = file.path,
      message = "it names generated paths, and may be a regression, but " .. file.reason,
      remedy = "see that its writer goes through mjchanged; to accept it as history, give --deployed a later time",
    }
  end
end

---@param ctx mjchanged.Context
---@param store mjchanged.ListedStore
---@return string? path
local function find_tracked_record(ctx, store)
  return lists.find(failure.check(ctx.tracked()), function(path)
    return text.starts(path, store.path .. "/") and path:find("%-%-.*%.md$")
  end)
end

---@param ctx mjchanged.Context
---@param store mjchanged.ListedStore
---@param report mjchanged.Report
local function report_store(ctx, store, report)
  if store.former then
    -- Adding a manifest moves the default store, and leaves the old records behind.
    if lists.find(store.files, ctx.record) then
      report.info {
        subject = store.path,
        message = "it holds records, but is not the session store, so they are not read",
        remedy = "move them into the store, or name this directory as the manifest's sections.sessions",
      }
    end
  elseif store.cause then
    report.warn {
      subject = store.path,
      message = "the store " .. store.cause,
      remedy = "make it a directory that can be read",
    }
  elseif (store.kind == "checkpoint" or store.kind == "handover") and find_tracked_record(ctx, store) then
    -- They are left out of every list, so nothing else would show that they are being published.
    report.info {
      subject = store.path,
      message = "git tracks records here, and they hold local paths",
      remedy = "unless that is meant, add the directory to .gitignore and run 'git rm -r --cached' on it",
    }
  end
end

---An agent that crashes never closes its session.
---@param session mjchanged.OpenSession
---@param report mjchanged.Report
local function report_session(session, report)
  local days = (os.time() - (time.parse(session.started_at or "") or math.huge)) / DAY
  if session.fault then
    report.warn { subject = session.path, message = "an open session that cannot be closed", remedy = session.fault }
  elseif days > 1 then
    local is_key = session.key:find("^[A-Za-z0-9][A-Za-z0-9._-]*$")
    report.warn {
      subject = session.path,
      message = ("the session %s has been open for over %s, since %s"):format(
        session.session_id,
        text.count(math.floor(days), "day"),
        session.started_at
      ),
      remedy = is_key and ("mjchanged session close --key %s --outcome interrupted"):format(session.key)
        or "delete the file, as no key can name it",
    }
  end
end

---@param waiting mjchanged.Record[]
---@param report mjchanged.Report
local function report_waiting(waiting, report)
  for _, record in ipairs(waiting) do
    local days = math.floor((os.time() - record.seconds) / DAY)
    if days >= 7 then
      report.warn {
        subject = record.path,
        message = ("it has waited for a commit for over %d days, so no other clone has it"):format(days),
        remedy = "run 'mjchanged attach --all' and commit, or delete the file if its work was given up",
      }
    end
  end
end

---@param ctx mjchanged.Context
---@param report mjchanged.Report
return function(ctx, report)
  local survey = survey_of(ctx)
  report_summary(survey.summary, report)
  report_verdicts(survey.naming, report)
  for _, record in ipairs(survey.unreadable) do
    report.warn {
      subject = record.path,
      file = record.path,
      message = "unreadable: " .. record.cause,
      remedy = "restore it from git, or move it out of the store if it is no record",
    }
  end
  for _, store in ipairs(failure.check(ctx.stores())) do
    report_store(ctx, store, report)
  end
  for _, session in ipairs(failure.check(ctx.sessions())) do
    report_session(session, report)
  end
  report_waiting(failure.check(ctx.waiting()), report)
end
