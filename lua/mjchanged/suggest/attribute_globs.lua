--- A line such as `gen/** linguist-generated` also covers the files that are added later, so its glob
--- is proposed as it is, unless it also fits a file that must stay listed.
local failure = require("mjchanged.util.failure")
local lists = require("mjchanged.util.lists")
local mjchanged = require("mjchanged")
local shapes = require("mjchanged.suggest.shapes")
local signs = require("mjchanged.suggest.signs")

---@param snapshot mjchanged.Snapshot
---@param paths string[] Each has the attribute.
---@return string[] globs From the root, of the lines with a wildcard that give it.
local function globs_of(snapshot, paths)
  local attributes <close> = failure.check(mjchanged._internal.attributes.open(snapshot.git))
  local globs, seen = {}, {} ---@type string[], table<string, boolean>
  for _, path in ipairs(paths) do
    local pattern, directory = attributes:line(path, signs.attribute)
    local within = pattern:find("/") and pattern:gsub("^/", ""):gsub("^!", "\\!") or "**/" .. pattern
    local glob = shapes.escape(directory) .. within
    if pattern:find("[*?[]") and not seen[glob] then
      globs[#globs + 1], seen[glob] = glob, true
    end
  end
  return globs
end

---@param snapshot mjchanged.Snapshot
---@param wanted string[] Paths to cover.
---@param barred string[] Paths that no glob may cover.
---@param found table<string, mjchanged.SignName>
---@return mjchanged.Cover[] rules
---@return string[] others Of `wanted`, those that the rules do not cover.
return function(snapshot, wanted, barred, found)
  local marked = lists.filter(wanted, function(path)
    return found[path] == "linguist-generated"
  end)
  local globs = marked[1] and globs_of(snapshot, marked) or {}
  local any <close> = failure.check(mjchanged.globset(globs))
  local in_the_way, rules = any:split(barred), {} ---@type string[], mjchanged.Cover[]
  for _, glob in ipairs(globs) do
    local one <close> = failure.check(mjchanged.globset { glob })
    local files, others = one:split(wanted)
    if files[1] and not one:split(in_the_way)[1] then
      rules[#rules + 1], wanted = { pattern = glob, files = files }, others
    end
  end
  return rules, wanted
end
