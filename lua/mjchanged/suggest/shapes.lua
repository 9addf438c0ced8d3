--- The globs that could stand for a file's name, and the narrowest that stands for some directories.
local lists = require("mjchanged.util.lists")
local signs = require("mjchanged.suggest.signs")
local text = require("mjchanged.util.text")

local shapes = {}

---How many files a glob on names must cover to be worth the risk that it also fits a hand-written
---file, added later.
shapes.LEAST = {
  marked = 2, -- *.pb.go, go.sum: people do not name files so
  exact = 3, -- models.go, in any directory
  affix = 4, -- model_*.go
  extension = 8, -- *.go
}

---A glob that matches this text alone.
---@param literal string
---@return string
function shapes.escape(literal)
  return (literal:gsub("[*?[{\\]", "\\%0"):gsub("^[! \t]", "\\%0"))
end

---@param affix string A word of a name, with the mark that sets it off.
---@return integer
local function least_for(affix)
  return signs.affixes.generated[affix] and shapes.LEAST.marked
    or signs.affixes.by_hand[affix:gsub("[._-]", "")] and shapes.LEAST.extension
    or shapes.LEAST.affix
end

---Calls `visit` with each glob that could stand for a name, and the glob's value in `shapes.LEAST`.
---@param name string
---@param visit fun(glob: string, least: integer)
local function each_glob(name, visit)
  local LEAST, escaped = shapes.LEAST, name:find("[*?[{\\! \t]") and shapes.escape(name) or name
  visit(escaped, signs.lock_files[name] and LEAST.marked or LEAST.exact)
  local stem, extension = escaped:match("^(.*)(%.[^.]*)$") ---@type string?, string?
  if not stem or not extension then
    return
  end
  visit("*" .. extension, signs.affixes.generated[extension] and LEAST.marked or LEAST.extension)
  local at = stem:find("[._-]")
  local least_for_prefix = least_for(stem:sub(1, at))
  while at do
    visit(stem:sub(1, at) .. "*" .. extension, least_for_prefix)
    visit("*" .. escaped:sub(at), least_for(stem:match("^.[^._-]*", at)))
    at = stem:find("[._-]", at + 1)
  end
  local before_number = stem:match("^([^0-9]*)[0-9]") ---@type string?
  if before_number then
    visit(before_number .. "[0-9]*" .. extension, LEAST.affix)
  end
end

---A glob on names, with the paths that fit it.
---@class mjchanged.NameGroup
---@field name string
---@field least integer
---@field files string[]

---@param paths string[]
---@return mjchanged.NameGroup[] groups Those with at least their `least` of files.
function shapes.of_names(paths)
  local groups = {} ---@type mjchanged.NameGroup[]
  -- Most globs fit one path alone, so a list is made only for the second.
  local first, by_glob = {}, {} ---@type table<string, string>, table<string, string[]>
  local path ---@type string
  ---@param glob string
  ---@param least integer
  local function note(glob, least)
    if not first[glob] then
      first[glob] = path
      return
    end
    local files = by_glob[glob] or { first[glob] }
    by_glob[glob], files[#files + 1] = files, path
    if #files == least then
      groups[#groups + 1] = { name = glob, least = least, files = files }
    end
  end
  for i = 1, #paths do
    path = paths[i]
    each_glob(path:match("^.*/(.*)") or path, note)
  end
  return groups
end

---@param split string[][]
---@param place integer From the end, if it is negative.
---@return string? segment The one that all have at that place.
local function shared_at(split, place)
  local shared ---@type string?
  for _, segments in ipairs(split) do
    local segment = segments[place > 0 and place or #segments + 1 + place]
    if shared and segment ~= shared then
      return nil
    end
    shared = segment
  end
  return shared
end

---The narrowest glob for some directories: what they share stays, `*` stands for a name that
---differs, and `**` is used only where their depths differ.
---@param directories string[] Each is empty or ends in a slash.
---@param kept_at_end integer How many of their last names must stay, even where the first ones overlap them.
---@return string glob It is empty or ends in a slash.
function shapes.of_directories(directories, kept_at_end)
  local split, least, most = {}, math.maxinteger, 0 ---@type string[][], integer, integer
  for i, directory in ipairs(directories) do
    split[i] = lists.map(text.words(directory, "[^/]+/"), shapes.escape)
    least, most = math.min(least, #split[i]), math.max(most, #split[i])
  end
  local glob = {} ---@type string[]
  for depth = 1, least == most and least or least - kept_at_end do
    local segment = shared_at(split, depth)
    if not segment and least < most then
      break
    end
    glob[depth] = segment or "*/"
  end
  if least == most then
    return table.concat(glob)
  end
  local ending = ""
  for back = 1, least - #glob do
    local segment = shared_at(split, -back)
    if not segment then
      break
    end
    ending = segment .. ending
  end
  return table.concat(glob) .. "**/" .. ending
end

return shapes
