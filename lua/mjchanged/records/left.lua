--- What a followed session left at each path that its record lists: one word for each, in the
--- order of the list.
local once = require("mjchanged.util.once")

local left = {}

local DELETED, UNKNOWN = "-", "?"
local USUAL_MODE = "100644"
local ID_DIGITS = 10

---The start of the object's id, with the mode in front unless that is the usual one.
---@param side mjchanged.Side? Nil or empty for a path that is absent.
---@return string
function left.word(side)
  local mode, id = (side or ""):match("^(%d+) (.+)$") ---@type string?, string
  if not mode then
    return DELETED
  end
  return (mode == USUAL_MODE and "" or mode .. ":") .. id:sub(1, ID_DIGITS)
end

---@param files string[]
---@param holdings table<string, string> A side, or "" for a deleted path. Anything else is unknown.
---@return string
function left.format(files, holdings)
  local words = {} ---@type string[]
  for i, path in ipairs(files) do
    local held = holdings[path]
    local is_known = held == "" or (held and held:find("^%d+ [0-9a-f]+$"))
    words[i] = is_known and left.word(held) or UNKNOWN
  end
  return table.concat(words, " ")
end

---The word for each listed path.
---@type fun(record: mjchanged.Record): table<string, string>
local words_of = once(function(record)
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
  return words_of(record)[path] == left.word(side)
end

return left
