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

---@param name string
---@return table<string, integer> globs Each that could stand for the name, with its value in `shapes.LEAST`.
local function globs_for(name)
  local LEAST, escaped = shapes.LEAST, shapes.escape(name)
  local globs = { [escaped] = signs.lock_files[name] and LEAST.marked or LEAST.exact }
  local stem, extension = escaped:match("^(.*)(%.[^.]*)$") ---@type string?, string
  if not stem then
    return globs
  end
  globs["*" .. extension] = signs.affixes.generated[extension] and LEAST.marked or LEAST.extension
  local at = stem:find("[._-]")
  local least_for_prefix = least_for(stem:sub(1, at))
  while at do
    globs[stem:sub(1, at) .. "*" .. extension] = least_for_prefix
    globs["*" .. escaped:sub(at)] = least_for(stem:match("^.[^._-]*", at))
    at = stem:find("[._-]", at + 1)
  end
  local before_number = stem:match("^([^0-9]*)[0-9]") ---@type string?
  if before_number then
    globs[before_number .. "[0-9]*" .. extension] = LEAST.affix
  end
  return globs
end

---A glob on names, with the paths that fit it.
---@class mjchanged.NameGroup
---@field name string
---@field least integer
---@field files string[]

---@param paths string[]
---@return mjchanged.NameGroup[] groups Those with at least their `least` of files.
function shapes.of_names(paths)
  local groups, by_glob = {}, {} ---@type mjchanged.NameGroup[], table<string, string[]>
  for _, path in ipairs(paths) do
    for glob, least in pairs(globs_for(path:match("^.*/(.*)") or path)) do
      local files = by_glob[glob] or {}
      by_glob[glob], files[#files + 1] = files, path
      if #files == least then
        groups[#groups + 1] = { name = glob, least = least, files = files }
      end
    end
  end
  return groups
end

---The narrowest glob for some directories: what they share stays, `*` stands for a name that
---differs, and `**` is used only where their depths differ.
---@param directories string[] Each is empty or ends in a slash.
---@param kept_at_end integer How many of their last names must stay, even where the first ones overlap them.
---@return string glob It is empty or ends in a slash.
function shapes.of_directories(directories, kept_at_end)
  local names = text.words(directories[1], "[^/]+/")
  local escaped, starred = lists.map(names, shapes.escape), lists.map(names, shapes.escape)
  local least, most, same_first, same_last = #names, #names, #names, #names
  for _, directory in ipairs(directories) do
    local others = text.words(directory, "[^/]+/")
    least, most = math.min(least, #others), math.max(most, #others)
    for i, name in ipairs(names) do
      if name ~= others[i] then
        starred[i], same_first = "*/", math.min(same_first, i - 1)
      end
      if name ~= others[#others - #names + i] then
        same_last = math.min(same_last, #names - i)
      end
    end
  end
  if least == most then
    return table.concat(starred)
  end
  same_first = math.min(same_first, least - kept_at_end)
  same_last = math.min(same_last, least - same_first)
  return table.concat(escaped, "", 1, same_first) .. "**/" .. table.concat(escaped, "", #names - same_last + 1)
end

return shapes
