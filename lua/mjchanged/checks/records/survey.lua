--- One pass over the stored records, for all the checks and for the doctor's summary.
local Proof = require("mjchanged.checks.records.proof")
local evidence = require("mjchanged.records.evidence")
local failure = require("mjchanged.util.failure")
local is_older = require("mjchanged.records.stores").is_older
local lists = require("mjchanged.util.lists")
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
---@field position integer Among all such records.
---@field seconds number
---@field count integer How many it names.
---@field is_legacy boolean It is from before the classifier, so it is not judged.

---@class mjchanged.Survey
---@field summary? mjchanged.Summary Set once all stores are read.
---@field proof mjchanged.Proof
---@field readable integer
---@field unreadable { path: string, cause: string }[]
---@field naming mjchanged.Surveyed[]
---@field session_ids table<string, boolean>
---@field recorded table<string, boolean> Recorded work that is still there, or may show a sign.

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
      if path:byte(-1) == SLASH then
        recorded[path] = files[path] or tree.has_directory(ctx, path) or nil
      elseif
        files[path]
        or (path:find("s-", 1, true) and path:find(SESSION_ID))
        or ctx.attribute(path, signs.attribute)
      then
        recorded[path] = true
      end
    end
    return generated
  end)
end

---Without `deployed`, a record is legacy unless it is stamped or is newer than the store's first
---stamped record. That is read from the records themselves, so every clone agrees.
---@param record mjchanged.Record
---@param deployed number?
---@param first_stamp number
---@return boolean
local function is_legacy(record, deployed, first_stamp)
  if deployed then
    return record.seconds < deployed
  end
  return not record.stamped and record.seconds <= first_stamp
end

---@param ctx mjchanged.Context
---@param survey mjchanged.Survey
---@param store mjchanged.ListedStore
---@param read fun(path: string): mjchanged.Record|false|nil
local function survey_store(ctx, survey, store, read)
  local deployed = ctx.options.deployed and time.parse(ctx.options.deployed) ---@type number?
  local generated_among, first_stamp, first = new_sifter(ctx, survey), math.huge, #survey.naming + 1
  for _, path in ipairs(store.files) do
    local record = read(path)
    local generated = record and generated_among(record.changed_files) or {}
    if record and record.stamped then
      first_stamp = math.min(first_stamp, record.seconds)
    end
    if record and generated[1] then
      local file = { path = path, position = #survey.naming + 1, seconds = record.seconds, count = #generated }
      survey.naming[file.position], file.is_legacy = file, is_legacy(record, deployed, first_stamp)
      if not file.is_legacy then
        survey.proof:add(file, record, generated)
      end
    end
  end
  -- Names start with their time, so it is rare that an older stamp turns up later, and these must be read again.
  for _, file in ipairs(deployed and {} or lists.slice(survey.naming, first)) do
    if file.is_legacy and file.seconds > first_stamp then
      local record = ctx.record(file.path)
      file.is_legacy = false
      if record then
        survey.proof:add(file, record, generated_among(record.changed_files))
      else
        survey.proof:leave_undetermined(file, "it could not be read again")
      end
    end
  end
end

---Reads a record, counts it, and shows the progress.
---@param ctx mjchanged.Context
---@param survey mjchanged.Survey
---@param stores mjchanged.ListedStore[]
---@return fun(path: string): mjchanged.Record|false|nil
local function new_reader(ctx, survey, stores)
  local progress, done, total = ctx.options.progress, 0, 0 ---@type fun(done: integer, total: integer)?, integer, integer
  for _, store in ipairs(stores) do
    total = total + #store.files
  end
  return function(path)
    local record, cause = ctx.record(path)
    if record then
      survey.readable, survey.session_ids[record.session_id or ""] = survey.readable + 1, true
    elseif record == nil then
      table.insert(survey.unreadable, { path = path, cause = cause })
    end
    done = done + 1
    if progress then
      progress(done, total)
    end
    return record
  end
end

---@param survey mjchanged.Survey
---@return mjchanged.Summary
local function summarise(survey)
  local proof, worst, newest = survey.proof, survey.naming[1], survey.naming[1]
  for _, file in ipairs(survey.naming) do
    if file.count > worst.count or (file.count == worst.count and is_older(worst, file)) then
      worst = file
    end
    if is_older(newest, file) then
      newest = file
    end
  end
  local legacy = #lists.filter(survey.naming, function(file)
    return file.is_legacy
  end)
  return {
    total = survey.readable + #survey.unreadable,
    unreadable = #survey.unreadable,
    naming_derived = #survey.naming,
    legacy = legacy,
    declared_later = #survey.naming - legacy - #proof.regressions - #proof.undetermined,
    regressions = #proof.regressions,
    undetermined = #proof.undetermined,
    worst = worst and { path = worst.path, count = worst.count },
    newest = newest and { path = newest.path, count = newest.count, created_at = time.format(newest.seconds) },
  }
end

---@param ctx mjchanged.Context
---@return mjchanged.Survey
local function survey_of(ctx)
  ---@type mjchanged.Survey
  local survey = { proof = Proof.new(ctx), readable = 0, unreadable = {}, naming = {}, session_ids = {}, recorded = {} }
  local stores = lists.filter(failure.check(ctx.stores()), function(store)
    return not store.former
  end)
  local read = new_reader(ctx, survey, stores)
  for _, store in ipairs(stores) do
    survey_store(ctx, survey, store, read)
  end
  survey.proof:finish()
  survey.summary = summarise(survey)
  return survey
end

return once(survey_of)
