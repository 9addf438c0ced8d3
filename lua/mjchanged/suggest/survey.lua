--- The files that a suggestion must take into account, and the sign that each has.
local failure = require("mjchanged.util.failure")
local internal = require("mjchanged")._internal
local judge = require("mjchanged.suggest.judge")
local lists = require("mjchanged.util.lists")
local mjchanged = require("mjchanged")
local signs = require("mjchanged.suggest.signs")
local text = require("mjchanged.util.text")

local survey = {}

-- Progress is reported after each batch.
local BATCH = 4096

---The paths of a result, whether they are excluded or not. A nested repository counts as a file.
---@param result mjchanged.Result
---@return table<string, boolean>
function survey.changed_paths(result)
  local changed = {} ---@type table<string, boolean>
  for _, path in ipairs(lists.append(lists.pluck(result.excluded, "path"), result.files)) do
    changed[path:gsub("/$", "")] = true
  end
  return changed
end

---Every tracked or changed file.
---@param snapshot mjchanged.Snapshot
---@return string[] paths
---@return table<string, boolean> changed
function survey.files(snapshot)
  local changed = survey.changed_paths(snapshot:changed { untracked = "all", files_only = true })
  local unchanged = lists.filter(snapshot:tracked(), function(path)
    return not changed[path]
  end)
  return lists.append(text.sorted_keys(changed), unchanged), changed
end

---@param snapshot mjchanged.Snapshot
---@param paths string[]
---@param progress fun(done: integer, total: integer)?
---@param has_changed fun(path: string): boolean A file that is missing and has changed is read from HEAD.
---@return table<string, mjchanged.SignName>
function survey.by_reading(snapshot, paths, progress, has_changed)
  local attributes <close> = failure.check(snapshot.git:attributes())
  local globs, words = judge.clues()
  local names <close> = failure.check(mjchanged.globset(globs))
  local starts = {} ---@type table<string, "word"|"long"|"missing">
  ---@type mjchanged.SignReader
  local reader = {
    head = function(path, for_notice)
      if starts[path] == "missing" and has_changed(path) then
        return (snapshot.git:read(snapshot:facts().head, path, signs.bytes))
      elseif starts[path] == "word" or not for_notice then
        return (internal.files.read(snapshot:absolute(path), signs.bytes, true))
      end
      return nil
    end,
    tail = function(path)
      local stream <close> = io.open(snapshot:absolute(path), "rb")
      return stream and stream:seek("end", -signs.bytes) and stream:read(signs.bytes) or nil
    end,
  }
  local found = {} ---@type table<string, mjchanged.SignName>
  for first = 1, #paths, BATCH do
    local batch = lists.slice(paths, first, first + BATCH - 1)
    starts =
      failure.check(internal.survey.search_starts(snapshot.root, batch, signs.bytes, words, signs.minified.line_bytes))
    local has_telling_name = lists.set((names:split(batch)))
    for _, path in ipairs(batch) do
      local attribute, is_known = attributes:get(path, signs.attribute) -- a line that was not read may dismiss the file
      if is_known and (attribute or has_telling_name[path] or starts[path]) then
        found[path] = judge.sign(path, attribute, reader)
      end
    end
    if progress then
      progress(first + #batch - 1, #paths)
    end
  end
  snapshot.warnings:add_all(attributes:warnings())
  return found
end

---@param snapshot mjchanged.Snapshot
---@param paths string[]
---@param written string[] What a generator wrote.
---@return table<string, mjchanged.SignName>
function survey.by_generator(snapshot, paths, written)
  local attributes <close> = failure.check(snapshot.git:attributes())
  local is_known = lists.set(paths)
  local found, unknown = {}, {} ---@type table<string, mjchanged.SignName>, string[]
  for _, given in ipairs(written) do
    local path = given:gsub("^%./", "")
    if not is_known[path] then
      unknown[#unknown + 1] = given
    else
      local value, is_sure = attributes:get(path, signs.attribute)
      if is_sure and not judge.is_dismissed(text.name(path), value) then
        found[path] = "written"
      end
    end
  end
  snapshot.warnings:add_all(attributes:warnings())
  if unknown[1] then
    local message = "no rule is proposed for %s that git neither tracks nor lists, such as '%s'"
    snapshot.warnings:say(message, text.count(#unknown, "file"), unknown[1])
  end
  if next(found) then
    snapshot.warnings:say("a formatter's output is still work: keep only the rules for files that nobody edits")
  end
  return found
end

return survey
