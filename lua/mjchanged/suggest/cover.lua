--- Chooses few and narrow globs that together cover some paths and none of some others.
--- It starts with a rule for each path. Then, from the safest kind of name to the broadest, a glob
--- takes the place of the rules that it makes needless, if they are enough to be worth its risk.
local find_candidates = require("mjchanged.suggest.candidates")
local internal = require("mjchanged")._internal
local lists = require("mjchanged.util.lists")
local shapes = require("mjchanged.suggest.shapes")

---@class mjchanged.Cover
---@field pattern string
---@field files string[] All that it covers.
---@field least integer? Its value in `shapes.LEAST`. A rule for one path has none.
---@field owned integer? How many paths this is the latest rule for.

-- Each round takes the globs that replace at least some number of rules. The next asks this share of it.
local STEP = 0.8

---A glob on the extension alone hides the most, so the more files it covers the more it must save:
---twenty rules are few for thousands of files.
---@param glob mjchanged.Cover
---@return number
local function rules_to_save(glob)
  local least = glob.least or 1
  return least < shapes.LEAST.extension and least or math.max(least, 2 * math.log(#glob.files, 2))
end

---The largest first. Of two alike, the longer spells out more, so is narrower.
---@param a mjchanged.Cover
---@param b mjchanged.Cover
---@return boolean
local function is_better(a, b)
  if #a.files ~= #b.files then
    return #a.files > #b.files
  elseif #a.pattern ~= #b.pattern then
    return #a.pattern > #b.pattern
  end
  return internal.text.before(a.pattern, b.pattern)
end

---@param glob mjchanged.Cover|mjchanged.NameGroup
---@param owners table<string, mjchanged.Cover> A path that is absent has a rule of its own.
---@return integer count Of the rules that the glob makes needless.
local function rules_replaced(glob, owners)
  local count, shared = 0, {} ---@type integer, table<mjchanged.Cover, integer>
  for _, path in ipairs(glob.files) do
    local owner = owners[path]
    if owner then
      shared[owner] = (shared[owner] or 0) + 1
    end
    count = count + ((not owner or shared[owner] == owner.owned) and 1 or 0)
  end
  return count
end

---@param glob mjchanged.Cover
---@param owners table<string, mjchanged.Cover>
local function take(glob, owners)
  for _, path in ipairs(glob.files) do
    if owners[path] then
      owners[path].owned = owners[path].owned - 1
    end
    owners[path] = glob
  end
  glob.owned = #glob.files
end

---Takes greedily from globs of one kind, which are in order.
---@param globs mjchanged.Cover[]
---@param owners table<string, mjchanged.Cover>
local function choose(globs, owners)
  local saved = {} ---@type integer[] The rules that each would replace, as last counted. That number mostly falls.
  local asked = globs[1] and #globs[1].files or 0 ---@type number
  while asked >= 1 do
    for i, glob in ipairs(globs) do
      if (saved[i] or #glob.files) >= asked then
        local count = rules_replaced(glob, owners)
        saved[i] = count >= rules_to_save(glob) and count or 0
        if saved[i] >= asked then
          take(glob, owners)
          saved[i] = 0
        end
      end
    end
    asked = asked * STEP
  end
end

---The globs of one kind that might replace enough rules, in order.
---@param groups mjchanged.NameGroup[]
---@param least integer
---@param barred string[]
---@param owners table<string, mjchanged.Cover>
---@return mjchanged.Cover[]
local function globs_of_kind(groups, least, barred, owners)
  local promising = lists.filter(groups, function(group)
    return group.least == least and rules_replaced(group, owners) >= least
  end)
  local globs = {} ---@type mjchanged.Cover[]
  for i, candidate in ipairs(find_candidates(promising, barred)) do
    local pattern = shapes.of_directories(candidate.directories, candidate.kept_at_end) .. candidate.name
    globs[i] = { pattern = pattern, files = candidate.files, least = least }
  end
  table.sort(globs, is_better)
  return globs
end

---@param wanted string[] Paths to cover.
---@param barred string[] Paths that no glob may cover.
---@return mjchanged.Cover[]
return function(wanted, barred)
  local groups, LEAST = shapes.of_names(wanted), shapes.LEAST
  local owners, tried = {}, {} ---@type table<string, mjchanged.Cover>, mjchanged.Cover[]
  for _, least in ipairs { LEAST.marked, LEAST.exact, LEAST.affix, LEAST.extension } do
    local globs = globs_of_kind(groups, least, barred, owners)
    choose(globs, owners)
    lists.append(tried, globs)
  end
  local rules = lists.filter(tried, function(glob)
    return (glob.owned or 0) > 0
  end)
  for _, path in ipairs(wanted) do
    if not owners[path] then
      rules[#rules + 1] = { pattern = shapes.escape(path), files = { path } }
    end
  end
  return rules
end
