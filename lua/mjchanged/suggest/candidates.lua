--- The globs that cover several generated files and no other. Each is a shape of name, in one
--- directory or beneath the highest directory where only generated files have that shape.
local failure = require("mjchanged.util.failure")
local mjchanged = require("mjchanged")
local lists = require("mjchanged.util.lists")
local shapes = require("mjchanged.suggest.shapes")
local text = require("mjchanged.util.text")

---@class mjchanged.Cover
---@field pattern string
---@field files string[] All that it covers.
---@field least integer? Its value in `shapes.LEAST`. A rule for one path has none.
---@field owned integer? How many paths this is the latest rule for.

-- With fewer, a rule for each directory is short enough, and is narrower.
local LEAST_DIRECTORIES = 3

local MANY_DIRECTORIES, MOST_STRAYS = 20, 2

---A way to pick directories beneath a common one.
---@class mjchanged.Spread
---@field alike "root"|"depth"|"name" What those that are picked together share.
---@field kept_at_end integer For `shapes.of_directories`.
---@field broadest integer In `shapes.LEAST`. Depth alone says too little of a file with any name.

---@type mjchanged.Spread[]
local SPREADS = {
  { alike = "root", kept_at_end = 0, broadest = shapes.LEAST.extension }, -- top/**/
  { alike = "depth", kept_at_end = 0, broadest = shapes.LEAST.exact }, -- top/*/*/
  { alike = "name", kept_at_end = 1, broadest = shapes.LEAST.extension }, -- top/**/last/
}

---@alias mjchanged.Directory { root: string, depth: integer, name: string, parent: mjchanged.Directory? }

---@param tree table<string, mjchanged.Directory> By path. It has the root, and gains what is asked for.
---@param path string
---@return mjchanged.Directory
local function directory_in(tree, path)
  if not tree[path] then
    local above = text.parent(path)
    local parent = directory_in(tree, above)
    tree[path] = { root = "", depth = parent.depth + 1, name = path:sub(#above + 1), parent = parent }
  end
  return tree[path]
end

---For each group, the directories where a file that must stay listed fits it. A globset says only whether any
---of its globs fits, so the groups are halved until one is left.
---@param groups mjchanged.NameGroup[]
---@param paths string[]
---@param found table<mjchanged.NameGroup, table<string, string[]>>
local function find_barred(groups, paths, found)
  local patterns = lists.map(groups, function(group)
    return "**/" .. group.name
  end)
  local any <close> = failure.check(mjchanged.globset(patterns))
  local fitting = any:split(paths)
  if #groups == 1 then
    found[groups[1]] = lists.group(fitting, text.parent)
  elseif fitting[1] then
    find_barred(lists.slice(groups, 1, #groups // 2), fitting, found)
    find_barred(lists.slice(groups, #groups // 2 + 1), fitting, found)
  end
end

---Gathers a group's directories into sets that one glob could span: those that are alike, beneath
---the highest directory in which the glob would fit no barred file.
---@param tree table<string, mjchanged.Directory>
---@param way mjchanged.Spread
---@param least integer
---@param wanted table<string, string[]> By directory.
---@param barred table<string, string[]> By directory.
---@return string[][]
local function spread(tree, way, least, wanted, barred)
  local closed = {} ---@type table<any, table<mjchanged.Directory, boolean>> For those alike, where no glob may start.
  -- A name that people might use too is never proposed for the whole repository.
  local is_root_closed = least > shapes.LEAST.marked and way.kept_at_end == 0
  for path in pairs(wanted) do
    local likeness = directory_in(tree, path)[way.alike] ---@type string|integer
    closed[likeness] = closed[likeness] or { [tree[""]] = is_root_closed }
  end
  for path in pairs(barred) do
    local directory = directory_in(tree, path)
    local above, at = closed[directory[way.alike]], way.kept_at_end == 0 and directory or directory.parent
    while above and at and not above[at] do
      above[at], at = true, at.parent
    end
  end
  local sets, by_top = {}, {} ---@type string[][], table<table, table<mjchanged.Directory, string[]>>
  for path in pairs(wanted) do
    local above, at = closed[tree[path][way.alike]], way.kept_at_end == 0 and tree[path] or tree[path].parent
    local top ---@type mjchanged.Directory?
    while at and not above[at] do
      top, at = at, at.parent
    end
    if top then
      by_top[above] = by_top[above] or {}
      local set = by_top[above][top] or {}
      by_top[above][top], set[#set + 1] = set, path
      if #set == math.min(least, LEAST_DIRECTORIES) then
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
  return text.starts(b, a) and a or shared_directory(text.parent(a), b)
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

---@param groups mjchanged.NameGroup[] The paths to cover.
---@param barred_paths string[] Those that no glob may cover.
---@return mjchanged.Cover[] candidates In no fixed order.
return function(groups, barred_paths)
  local candidates = {} ---@type mjchanged.Cover[]
  local barred_by_group = {} ---@type table<mjchanged.NameGroup, table<string, string[]>>
  local tree = { [""] = { root = "", depth = 0, name = "" } }
  find_barred(groups, groups[1] and barred_paths or {}, barred_by_group)
  for _, group in ipairs(groups) do
    local wanted, barred = lists.group(group.files, text.parent), barred_by_group[group] or {}
    ---@param directories string[]
    ---@param kept_at_end integer
    local function add(directories, kept_at_end)
      local files = {} ---@type string[]
      for _, directory in ipairs(directories) do
        lists.append(files, wanted[directory])
      end
      if #files >= group.least then
        local pattern = shapes.of_directories(directories, kept_at_end) .. group.name
        candidates[#candidates + 1] = { pattern = pattern, files = files, least = group.least }
      end
    end
    for directory, files in pairs(wanted) do
      if #files >= group.least and not barred[directory] then
        add({ directory }, 0)
      end
    end
    for _, way in ipairs(SPREADS) do
      local sets = group.least <= way.broadest and spread(tree, way, group.least, wanted, barred) or {}
      for _, directories in ipairs(sets) do
        add(without_strays(directories), way.kept_at_end)
      end
    end
  end
  return candidates
end
