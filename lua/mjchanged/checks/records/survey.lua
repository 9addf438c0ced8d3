--- One pass over the stored records, for all the checks and for the doctor's summary.
local Proof = require("mjchanged.checks.records.proof")
local evidence = require("mjchanged.records.evidence")
local failure = require("mjchanged.util.failure")
local is_older = require("mjchanged.records.order").is_older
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
---@field position integer Among the files of all stores.
---@field seconds number
---@field count integer How many it names.

---@class mjchanged.Survey
---@field summary? mjchanged.Summary Set once all stores are read.
---@field proof mjchanged.Proof
---@field unreadable { path: string, cause: string }[]
---@field session_ids table<string, boolean>
---@field recorded table<string, boolean> Recorded work that is still there, or may show a sign.
---@field package ctx mjchanged.Context
---@field package deployed number?
---@field package counts { files: integer, records: integer, naming_derived: integer, judged: integer }
---@field package worst mjchanged.Surveyed?
---@field package newest mjchanged.Surveyed?

local SESSION_ID = "s%-" .. ("[0-9]"):rep(14) .. "%-"

---A path that has gone is worth remembering only if its name or its attribute may be a sign.
---@param survey mjchanged.Survey
---@param work string[]
local function note_work(survey, work)
  local ctx, recorded = survey.ctx, survey.recorded
  local files = tree.files(ctx)
  for i = 1, #work do
    local path = work[i]
    if files[path] or recorded[path] then
      recorded[path] = true
    elseif path:sub(-1) == "/" then
      recorded[path] = tree.has_directory(ctx, path) or nil
    elseif path:find(SESSION_ID) or ctx.attribute(path, signs.attribute) then
      recorded[path] = true
    end
  end
end

---@param survey mjchanged.Survey
---@param file mjchanged.Surveyed
local function note_generated(survey, file)
  local worst, newest = survey.worst, survey.newest
  survey.counts.naming_derived = survey.counts.naming_derived + 1
  if not worst or file.count > worst.count or (file.count == worst.count and is_older(worst, file)) then
    survey.worst = file
  end
  if not newest or is_older(newest, file) then
    survey.newest = file
  end
end

---Without `deployed`, a record is legacy unless it is stamped or is newer than the store's first
---stamped record. That is read from the records themselves, so every clone agrees.
---@param survey mjchanged.Survey
---@param store mjchanged.ListedStore
---@param total integer How many files all the stores have.
local function read_store(survey, store, total)
  local ctx, counts, deployed = survey.ctx, survey.counts, survey.deployed
  local progress = ctx.options.progress ---@type fun(done: integer, total: integer)?
  local generated_among = remembering(function(paths)
    local work, generated = evidence.sift(failure.check(ctx.declarations()), paths)
    note_work(survey, work)
    survey.proof:note(paths)
    return generated
  end)
  local first_stamp, legacy_so_far = math.huge, {} ---@type number, mjchanged.Surveyed[]
  for _, path in ipairs(store.files) do
    local record, cause = ctx.record(path)
    counts.files = counts.files + 1
    if record then
      local generated = generated_among(record.changed_files)
      local seconds = record.seconds
      counts.records = counts.records + 1
      first_stamp = record.stamped and math.min(first_stamp, seconds) or first_stamp
      survey.session_ids[record.session_id or ""] = true
      if generated[1] then
        local file = { path = path, position = counts.files, seconds = seconds, count = #generated }
        note_generated(survey, file)
        if deployed and seconds >= deployed or not deployed and (record.stamped or seconds > first_stamp) then
          counts.judged = counts.judged + 1
          survey.proof:add(file, record, generated)
        elseif not deployed then
          legacy_so_far[#legacy_so_far + 1] = file
        end
      end
    elseif record == nil then
      table.insert(survey.unreadable, { path = path, cause = cause })
    end
    if progress then
      progress(counts.files, total)
    end
  end
  -- Names start with their time, so it is rare that an older stamp turns up later.
  for _, file in ipairs(legacy_so_far) do
    if file.seconds > first_stamp then
      local record = ctx.record(file.path)
      counts.judged = counts.judged + 1
      if record then
        survey.proof:add(file, record, generated_among(record.changed_files))
      else
        survey.proof:leave_undetermined(file, "it could not be read again")
      end
    end
  end
end

---@param survey mjchanged.Survey
---@return mjchanged.Summary
local function summarise(survey)
  local counts, proof, worst, newest = survey.counts, survey.proof, survey.worst, survey.newest
  return {
    total = counts.records + #survey.unreadable,
    unreadable = #survey.unreadable,
    naming_derived = counts.naming_derived,
    legacy = counts.naming_derived - counts.judged,
    declared_later = counts.judged - #proof.regressions - #proof.undetermined,
    regressions = #proof.regressions,
    undetermined = #proof.undetermined,
    worst = worst and { path = worst.path, count = worst.count },
    newest = newest and { path = newest.path, count = newest.count, created_at = time.format(newest.seconds) },
  }
end

---@param ctx mjchanged.Context
---@return mjchanged.Survey
local function survey_of(ctx)
  local survey = {
    ctx = ctx,
    deployed = ctx.options.deployed and time.parse(ctx.options.deployed),
    proof = Proof.new(ctx),
    counts = { files = 0, records = 0, naming_derived = 0, judged = 0 },
    unreadable = {},
    session_ids = {},
    recorded = {},
  } --[[@as mjchanged.Survey]]
  local stores, total = {}, 0 ---@type mjchanged.ListedStore[], integer
  for _, store in ipairs(failure.check(ctx.stores())) do
    if not store.former then
      stores[#stores + 1], total = store, total + #store.files
    end
  end
  for _, store in ipairs(stores) do
    read_store(survey, store, total)
  end
  survey.proof:finish()
  survey.summary = summarise(survey)
  return survey
end

return once(survey_of)
