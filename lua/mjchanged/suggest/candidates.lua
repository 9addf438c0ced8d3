--- The globs that cover several generated files and no other. Each is a shape of name, in one
--- directory or beneath the highest directory where only generated files have that shape.
local failure = require("mjchanged.util.failure")
local mjchanged = require("mjchanged")
local lists = require("mjchanged.util.lists")
local shapes = require("mjchanged.suggest.shapes")
local text = require("mjchanged.util.text")

---@class mjchanged.Candidate
---@field name string The glob on the files' names.
---@field directories string[]
---@field kept_at_end integer For `shapes.of_directories`.
---@field files string[]

---The directories in which a glob on names fits some file.
---@class mjchanged.NamePlaces
---@field name string
---@field least integer
---@field wanted table<string, string[]> By directory.
---@field barred table<string, boolean> The directories where a file that must stay listed fits it.

-- With fewer, a rule for each directory is short enough, and is narrower.
local LEAST_DIRECTORIES = 3

local MANY_DIRECTORIES, MOST_STRAYS = 20, 2

---@generic K, V
---@param make fun(key: K): V
---@return table<K, V>
local function memo(make)
  return setmetatable({}, {
    ---@param made table<any, any>
    ---@param key any
    ---@return any
    __index = function(made, key)
      local value = make(key) ---@type any
      made[key] = value
      return value
    end,
  })
end

---@param directory string
---@return string? parent Nil for the root, which is "".
local function parent_of(directory)
  return directory ~= "" and text.parent(directory) or nil
end

---The ways to pick directories beneath a common one. Those picked together have the same `key`.
---@type { key: (fun(directory: string): any), kept_at_end: integer, broadest: integer }[]
local SPREADS = {
  { -- top/**/
    key = function()
      return true
    end,
    kept_at_end = 0,
    broadest = shapes.LEAST.extension,
  },
  { -- top/*/*/
    key = function(directory)
      return select(2, directory:gsub("/", ""))
    end,
    kept_at_end = 0,
    broadest = shapes.LEAST.exact, -- depth alone says too little of a file with any name
  },
  { -- top/**/last/
    key = function(directory)
      return directory:match("[^/]+/$") or ""
    end,
    kept_at_end = 1,
    broadest = shapes.LEAST.extension,
  },
}

---@param group mjchanged.NameGroup
---@return mjchanged.NamePlaces
local function places_of(group)
  return { name = group.name, least = group.least, wanted = lists.group(group.files, text.parent), barred = {} }
end

---Fills in `barred` for the groups from `first` to `last`. A globset says only whether any of its
---globs fits, so the groups are halved until one is left.
---@param groups mjchanged.NamePlaces[]
---@param first integer
---@param last integer
---@param paths string[]
local function mark_barred(groups, first, last, paths)
  local patterns = {} ---@type string[]
  for i = first, last do
    patterns[#patterns + 1] = "**/" .. groups[i].name
  end
  local any <close> = failure.check(mjchanged.globset(patterns))
  local fitting = any:split(paths)
  if first == last then
    for _, path in ipairs(fitting) do
      groups[first].barred[text.parent(path)] = true
    end
  elseif fitting[1] then
    mark_barred(groups, first, (first + last) // 2, fitting)
    mark_barred(groups, (first + last) // 2 + 1, last, fitting)
  end
end

---Gathers a group's directories into sets that one glob could span: those with the same key beneath
---the highest directory in which the glob would fit no barred file.
---@param group mjchanged.NamePlaces
---@param keys table<string, any> By directory.
---@param kept_at_end integer
---@param parents table<string, string?>
---@return string[][]
local function spread(group, keys, kept_at_end, parents)
  local closed = {} ---@type table<any, table<string, boolean>> By key, the directories that no glob may start in.
  -- A name that people might use too is never proposed for the whole repository.
  local is_root_closed = group.least > shapes.LEAST.marked and kept_at_end == 0
  for directory in pairs(group.wanted) do
    closed[keys[directory]] = closed[keys[directory]] or { [""] = is_root_closed }
  end
  for directory in pairs(group.barred) do
    local above, at = closed[keys[directory]], kept_at_end == 0 and directory or parents[directory]
    while above and at and not above[at] do
      above[at], at = true, parents[at]
    end
  end
  local sets, by_top = {}, {} ---@type string[][], table<table, table<string, string[]>>
  for directory in pairs(group.wanted) do
    local above, at = closed[keys[directory]], kept_at_end == 0 and directory or parents[directory]
    local top ---@type string?
    while at and not above[at] do
      top, at = at, parents[at]
    end
    if top then
      by_top[above] = by_top[above] or {}
      local set = by_top[above][top] or {}
      by_top[above][top], set[#set + 1] = set, directory
      if #set == math.min(group.least, LEAST_DIRECTORIES) then
        sets[#sets + 1] = set
      end
    end
  end
  return sets
end

---@param a string
---@param b string
---@return string directory The deepest that holds both.
local function shared_directory(a, b)
  return text.starts(b, a) and a or shared_directory(parent_of(a) or "", b)
end

---Leaves out a stray directory or two, if the many others then share a deeper one. Their files get
---rules of their own, which is better than a glob that reaches far for them.
---@param directories string[]
---@return string[]
local function without_strays(directories)
  if #directories < MANY_DIRECTORIES then
    return directories
  end
  table.sort(directories, text.before)
  local kept_first, kept_last, deepest = 1, #directories, -1
  for strays = 0, MOST_STRAYS do
    for first = 1, 1 + strays do
      local last = #directories - strays + first - 1
      local depth = #shared_directory(directories[first], directories[last])
      if depth > deepest then
        kept_first, kept_last, deepest = first, last, depth
      end
    end
  end
  return lists.slice(directories, kept_first, kept_last)
end

---@param by_name mjchanged.NameGroup[] The paths to cover.
---@param barred string[] Paths that no glob may cover.
---@return mjchanged.Candidate[] candidates In no fixed order.
return function(by_name, barred)
  local candidates = {} ---@type mjchanged.Candidate[]
  ---@param group mjchanged.NamePlaces
  ---@param directories string[]
  ---@param kept_at_end integer
  local function add(group, directories, kept_at_end)
    local files = {} ---@type string[]
    for _, directory in ipairs(directories) do
      lists.append(files, group.wanted[directory])
    end
    local candidate = { name = group.name, directories = directories, kept_at_end = kept_at_end, files = files }
    if #files >= group.least then
      candidates[#candidates + 1] = candidate
    end
  end
  local groups, parents = lists.map(by_name, places_of), memo(parent_of) ---@type mjchanged.NamePlaces[], table<string, string?>
  mark_barred(groups, 1, #groups, groups[1] and barred or {})
  for _, group in ipairs(groups) do
    for directory, files in pairs(group.wanted) do
      if #files >= group.least and not group.barred[directory] then
        add(group, { directory }, 0)
      end
    end
  end
  for _, way in ipairs(SPREADS) do
    local keys = memo(way.key)
    for _, group in ipairs(groups) do
      for _, directories in ipairs(group.least <= way.broadest and spread(group, keys, way.kept_at_end, parents) or {}) do
        add(group, without_strays(directories), way.kept_at_end)
      end
    end
  end
  return candidates
end
