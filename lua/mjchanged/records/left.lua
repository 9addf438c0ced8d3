--- What a path holds, in one word. The journal has these. So has a followed session's record that has
--- no conversation: one for each listed path, which is what links it to commits.
local once = require("mjchanged.util.once")

local left = { DELETED = "-" }

local USUAL_MODE = "100644"
local ID_DIGITS = 10

---The start of the object's id, with the mode in front unless that is the usual one.
---@param side mjchanged.Side? Nil or empty for a path that is absent.
---@return string
function left.word(side)
  local mode, id = (side or ""):match("^(%d+) (.+)$") ---@type string?, string
  if not mode then
    return left.DELETED
  end
  return (mode == USUAL_MODE and "" or mode .. ":") .. id:sub(1, ID_DIGITS)
end

---The word for each listed path.
---@type fun(record: mjchanged.Record): table<string, string>
left.words = once(function(record)
  local words, files, count = {}, record.changed_files, 0 ---@type table<string, string>, string[], integer
  for word in (record.left or ""):gmatch("[^ ]+") do
    count = count + 1
    words[files[count] or ""] = word
  end
  return count == #files and words or {} -- once the list has been edited, the words fit no path
end)

---Whether the record lists `path`, and says that its session left `side` there.
---@param record mjchanged.Record
---@param path string
---@param side mjchanged.Side? Nil or empty for a path that is absent.
---@return boolean
function left.matches(record, path, side)
  return left.words(record)[path] == left.word(side)
end

return left
