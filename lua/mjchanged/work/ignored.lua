--- A change in what git ignores is no change to a file. No state lists the ignored files, so one that
--- comes into view is told from a new one by its inode's time. Where that leaves a doubt, it is work.
local commits = require("mjchanged.work.commits")
local failure = require("mjchanged.util.failure")
local holdings = require("mjchanged.work.holdings")
local lists = require("mjchanged.util.lists")
local mjchanged = require("mjchanged")
local text = require("mjchanged.util.text")

local internal = mjchanged._internal

local ignored = {}

local SECOND, LARGEST_RULES = 1000000000, 1 << 20

---@param settles boolean? Wait until all that is in the work tree already is older than the clock.
---@return integer[] clock Seconds and nanoseconds, as JSON would not keep so many digits in one number.
function ignored.clock(settles)
  local now = internal.survey.clock(settles)
  return { now // SECOND, now % SECOND }
end

---A file system that keeps only whole seconds may round a time down by two.
---@param changed integer?
---@param clock integer[]
---@return boolean
function ignored.is_older(changed, clock)
  local margin = changed and changed % SECOND == 0 and 2 * SECOND or 0
  return changed ~= nil and changed + margin < math.floor(clock[1]) * SECOND + math.floor(clock[2])
end

---@param evidence mjchanged.Evidence
---@return boolean
local function have_rules_changed(evidence)
  local was, is, moved = evidence.before.held, evidence.now.held, evidence.moved
  for _, by_path in ipairs { was, is, moved } do
    for path in pairs(by_path) do
      if (was[path] ~= is[path] or moved[path]) and ("/" .. path):find("/%.gitignore$") then
        return true
      end
    end
  end
  local excludes = internal.survey.times(evidence.snapshot.common_dir .. "/info/exclude")
  return excludes ~= nil and not ignored.is_older(excludes, evidence.before.clock)
end

---What a directory's .gitignore named at the start, as far as git has kept that, as globs from the directory.
---@param evidence mjchanged.Evidence
---@param directory string
---@return string[]
local function old_rules(evidence, directory)
  local git, file = evidence.snapshot.git, directory .. ".gitignore"
  local held = holdings.side(evidence.before.held[file])
  local content = held and git:blob(held:match("%x+$"), LARGEST_RULES)
    or git:read(evidence.before.head, file, LARGEST_RULES)
  local globs = {} ---@type string[]
  for line in (content and internal.text.decode(content) or ""):gmatch("[^\n]+") do
    local name = line:match("^.*[^ /\r]") ---@type string?
    if name and not name:find("^[#!]") then
      local glob = name:find("/") and name:gsub("^/", "") or "**/" .. name
      lists.append(globs, { glob, glob .. "/**" })
    end
  end
  return globs
end

---Those of `paths` that a .gitignore above them named at the start.
---@param evidence mjchanged.Evidence
---@param paths string[]
---@return string[]
local function named_by_old_rules(evidence, paths)
  local beneath, named = {}, {} ---@type table<string, string[]>, string[]
  for _, path in ipairs(paths) do
    local directory = path
    while directory ~= "" do
      directory = text.parent(directory)
      lists.add_under(beneath, directory, path:sub(#directory + 1))
    end
  end
  for directory, names in pairs(beneath) do
    local rules <close> = mjchanged.globset(old_rules(evidence, directory))
    for _, name in ipairs(rules and rules:split(names) or {}) do
      named[#named + 1] = directory .. name
    end
  end
  return named
end

---A directory that is moved into the tree keeps its files' times, and only its own shows the move.
---@alias mjchanged.Whereabouts
---| "unmoved" No directory on the way to it has changed.
---| "touched" Some have, but HEAD had them, and their last change was to their entries.
---| "doubtful"

---@param evidence mjchanged.Evidence
---@param directory string With no final slash.
---@param known table<string, mjchanged.Whereabouts>
---@return mjchanged.Whereabouts
local function place_of(evidence, directory, known)
  if not known[directory] then
    local snapshot, above = evidence.snapshot, place_of(evidence, directory:match("^(.*)/") or "", known)
    local changed, modified = internal.survey.times(snapshot:absolute(directory))
    if above == "doubtful" or ignored.is_older(changed, evidence.before.clock) then
      known[directory] = above
    elseif changed == modified and snapshot.git:side(evidence.before.head, directory, true) then
      known[directory] = "touched"
    else
      known[directory] = "doubtful"
    end
  end
  return known[directory]
end

---Those of `paths` that were there at the start just as they are now, and were only ignored.
---@param evidence mjchanged.Evidence
---@param paths string[] Untracked files that the start did not list.
---@return string[]
function ignored.revealed(evidence, paths)
  local snapshot, before = evidence.snapshot, evidence.before
  if not (paths[1] and before.clock and before.clock[1] and have_rules_changed(evidence)) then
    return {}
  end
  local known, by_place = { [""] = "unmoved" }, { unmoved = {}, touched = {}, doubtful = {} }
  for _, path in ipairs(paths) do
    local is_old = path:sub(-1) ~= "/"
      and ignored.is_older(internal.survey.times(snapshot:absolute(path)), before.clock)
    if is_old and failure.catch(commits.holding, snapshot, before.head, path) == "" then
      table.insert(by_place[place_of(evidence, path:match("^(.*)/") or "", known)], path)
    end
  end
  return lists.append(by_place.unmoved, named_by_old_rules(evidence, by_place.touched))
end

return ignored
