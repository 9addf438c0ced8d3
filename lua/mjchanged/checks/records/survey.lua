--- One pass over the stored records, for all the checks and for the doctor's summary.
local Proof = require("mjchanged.checks.records.proof")
local evidence = require("mjchanged.records.evidence")
local failure = require("mjchanged.util.failure")
local is_older = require("mjchanged.records.stores").is_older
local once = require("mjchanged.util.once")
local remembering = require("mjchanged.checks.records.remembering")
local signs = require("mjchanged.suggest.signs")
local time = require("mjchanged.util.time")
local tree = require("mjchanged.checks.tree")

---@class mjchanged.Summary
---@field total integer
---@field unreadable integer
---@field naming_derived integer The sum of the next four.
---@field legacy integer
---@field declared_later integer
---@field regressions integer
---@field undetermined integer
---@field worst { path: string, count: integer }?
---@field newest { path: string, count: integer, created_at: string }?

---A record that names generated paths.
---@class mjchanged.Surveyed
---@field path string
---@field seconds number
---@field count integer How many it names.
---@field verdict "legacy"|"declared_later"|"regressions"|"undetermined" Where the summary counts it.
---@field reason string? Why it is undetermined.
---@field proven integer? How many paths make it a regression.
---@field examples string[]? The first of those.

---@class mjchanged.Survey
---@field summary mjchanged.Summary
---@field proof mjchanged.Proof
---@field done integer How many of the stores' files have been read.
---@field all integer
---@field unreadable { path: string, cause: string }[]
---@field naming mjchanged.Surveyed[]
---@field session_ids table<string, boolean>
---@field recorded table<string, boolean> Recorded work that is a directory, is still there, or may show a sign.

local SESSION_ID, SLASH = "s%-" .. ("[0-9]"):rep(14) .. "%-", ("/"):byte()

---Gives the generated paths of a list. Each other path is noted when it first comes, unless it has gone
---and neither its name nor its attribute may be a sign.
---@param ctx mjchanged.Context
---@param survey mjchanged.Survey
---@return mjchanged.Chooser
local function new_sifter(ctx, survey)
  return remembering(function(paths)
    local work, generated = evidence.sift(failure.check(ctx.declarations()), paths)
    local files, recorded = tree.files(ctx), survey.recorded
    for _, path in ipairs(work) do
      local may_hold_an_id = path:find("s-", 1, true) and path:find(SESSION_ID)
      if files[path] or path:byte(-1) == SLASH or may_hold_an_id or ctx.attribute(path, signs.attribute) then
        recorded[path] = true
      end
    end
    return generated
  end)
end

---Reads a record, counts it, and shows the progress.
---@param ctx mjchanged.Context
---@param survey mjchanged.Survey
---@param path string
---@return mjchanged.Record|false|nil
local function read(ctx, survey, path)
  local record, cause = ctx.record(path)
  if record then
    survey.summary.total, survey.session_ids[record.session_id or ""] = survey.summary.total + 1, true
  elseif record == nil then
    table.insert(survey.unreadable, { path = path, cause = cause })
  end
  survey.done = survey.done + 1
  if ctx.options.progress then
    ctx.options.progress(survey.done, survey.all)
  end
  return record
end

---Without `deployed`, a record is legacy unless it is stamped or is newer than the store's first
---stamped record. That is read from the records themselves, so every clone agrees.
---@param ctx mjchanged.Context
---@param survey mjchanged.Survey
---@param store mjchanged.ListedStore
local function survey_store(ctx, survey, store)
  local deployed = ctx.options.deployed and time.parse(ctx.options.deployed) ---@type number?
  local generated_among, first_stamp = new_sifter(ctx, survey), math.huge
  local legacy = {} ---@type mjchanged.Surveyed[]
  for _, path in ipairs(store.files) do
    local record = read(ctx, survey, path)
    local generated = record and generated_among(record.changed_files) or {}
    if record and record.stamped then
      first_stamp = math.min(first_stamp, record.seconds)
    end
    if record and generated[1] then
      local file = { path = path, seconds = record.seconds, count = #generated, verdict = "legacy" }
      table.insert(survey.naming, file)
      if not (deployed or record.stamped) and file.seconds <= first_stamp then
        table.insert(legacy, file)
      elseif not deployed or file.seconds >= deployed then
        survey.proof:add(file, record, generated)
      end
    end
  end
  -- Names start with their time, so it is rare that an older stamp turns up later, and these must be read again.
  for _, file in ipairs(legacy) do
    local record = file.seconds > first_stamp and ctx.record(file.path)
    if record then
      survey.proof:add(file, record, generated_among(record.changed_files))
    elseif file.seconds > first_stamp then
      file.verdict, file.reason = "undetermined", "it could not be read again"
    end
  end
end

---@param survey mjchanged.Survey
local function summarise(survey)
  local summary, worst, newest = survey.summary, survey.naming[1], survey.naming[1]
  for _, file in ipairs(survey.naming) do
    summary[file.verdict] = summary[file.verdict] + 1 ---@type integer
    if file.count > worst.count or (file.count == worst.count and is_older(worst, file)) then
      worst = file
    end
    if is_older(newest, file) then
      newest = file
    end
  end
  summary.unreadable, summary.naming_derived = #survey.unreadable, #survey.naming
  summary.total = summary.total + summary.unreadable
  summary.worst = worst and { path = worst.path, count = worst.count }
  summary.newest = newest and { path = newest.path, count = newest.count, created_at = time.format(newest.seconds) }
end

---@param ctx mjchanged.Context
---@return mjchanged.Survey
local function survey_of(ctx)
  local summary = { total = 0, legacy = 0, declared_later = 0, regressions = 0, undetermined = 0 }
  ---@type mjchanged.Survey
  local survey = {
    summary = summary,
    proof = Proof.new(ctx),
    done = 0,
    all = 0,
    unreadable = {},
    naming = {},
    session_ids = {},
    recorded = {},
  }
  local stores = {} ---@type mjchanged.ListedStore[]
  for _, store in ipairs(failure.check(ctx.stores())) do
    if not store.former then
      stores[#stores + 1], survey.all = store, survey.all + #store.files
    end
  end
  for _, store in ipairs(stores) do
    survey_store(ctx, survey, store)
  end
  survey.proof:judge()
  summarise(survey)
  return survey
end

return once(survey_of)
