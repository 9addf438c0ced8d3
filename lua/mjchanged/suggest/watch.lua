--- Finds the files that something writes while it runs, by their stamps before and after.
local failure = require("mjchanged.util.failure")
local internal = require("mjchanged")._internal
local survey = require("mjchanged.suggest.survey")
local text = require("mjchanged.util.text")

local watch = {}

---@class mjchanged.Stamps
---@field stamps table<string, string>
---@field changed table<string, boolean>

---@class mjchanged.Watched
---@field files string[] In byte order.
---@field warnings mjchanged.Warning[]

---@param snapshot mjchanged.Snapshot
---@return mjchanged.Stamps
function watch.start(snapshot)
  local paths, changed = survey.files(snapshot)
  return { stamps = failure.check(internal.survey.stamps(snapshot.root, paths, true)), changed = changed }
end

---@param snapshot mjchanged.Snapshot Opened after the run.
---@param before mjchanged.Stamps
---@return mjchanged.Watched
function watch.finish(snapshot, before)
  local paths, changed = survey.files(snapshot)
  local written, doubtful = {}, {} ---@type table<string, boolean>, table<string, boolean>
  local existed = {} ---@type table<string, boolean> Under any name, as a file that is only moved is not written.
  for _, stamp in pairs(before.stamps) do
    existed[stamp:match("^[^/]*")] = true
  end
  for path, stamp in pairs(failure.check(internal.survey.stamps(snapshot.root, paths))) do
    local earlier = before.stamps[path] or ""
    if not existed[stamp:match("^[^/]*")] then
      written[path] = true
    elseif stamp ~= earlier and text.starts(earlier, stamp:match("^.*/")) then
      -- `cp -p` leaves only this trace, but so does a `chmod` that changes nothing.
      local outcome = changed[path] ~= before.changed[path] and written or doubtful
      outcome[path] = true
    end
  end
  local left_out = text.sorted_keys(doubtful)
  if left_out[1] then
    local message = "the run touched %s, such as '%s', but left the time of modification as it was (as chmod and "
      .. "cp -p do); that does not count as writing"
    snapshot.warnings:say(message, text.count(#left_out, "file"), left_out[1])
  end
  return { files = text.sorted_keys(written), warnings = snapshot.warnings.list }
end

return watch
