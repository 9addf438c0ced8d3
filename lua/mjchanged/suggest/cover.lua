--- Chooses few and narrow globs that together cover some paths and none of some others.
--- It starts with a rule for each path. Then, from the safest kind of name to the broadest, a glob
--- takes the place of the rules that it makes needless, if they are enough to be worth its risk.
local find_candidates = require("mjchanged.suggest.candidates")
local internal = require("mjchanged")._internal
local lists = require("mjchanged.util.lists")
local shapes = require("mjchanged.suggest.shapes")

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

---Takes greedily from globs of one kind.
---@param globs mjchanged.Cover[]
---@param owners table<string, mjchanged.Cover>
local function choose(globs, owners)
  table.sort(globs, is_better)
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

---@param wanted string[] Paths to cover.
---@param barred string[] Paths that no glob may cover.
---@return mjchanged.Cover[]
return function(wanted, barred)
  local groups, LEAST = shapes.of_names(wanted), shapes.LEAST
  local owners, tried = {}, {} ---@type table<string, mjchanged.Cover>, mjchanged.Cover[]
  for _, least in ipairs { LEAST.marked, LEAST.exact, LEAST.affix, LEAST.extension } do
    local promising = lists.filter(groups, function(group)
      return group.least == least and rules_replaced(group, owners) >= least
    end)
    local globs = find_candidates(promising, barred)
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
