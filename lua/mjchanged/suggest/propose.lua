--- Proposes rules for the scope's out.generated: what `ws:suggest` does.
local cover = require("mjchanged.suggest.cover")
local failure = require("mjchanged.util.failure")
local internal = require("mjchanged")._internal
local lists = require("mjchanged.util.lists")
local mjchanged = require("mjchanged")
local scope = require("mjchanged.suggest.scope")
local shapes = require("mjchanged.suggest.shapes")
local signs = require("mjchanged.suggest.signs")
local survey = require("mjchanged.suggest.survey")
local text = require("mjchanged.util.text")

---@class mjchanged.SuggestOptions
---@field files string[]? What a generator wrote, from the root. It is then the only sign.
---@field write boolean? Add the rules to the scope.
---@field progress fun(done: integer, total: integer)?

---@class mjchanged.SuggestedRule
---@field key "paths"|"names"
---@field pattern string
---@field sign mjchanged.SignName The one that most of its files have.
---@field count integer The files that it covers, and that nothing excludes yet.
---@field examples string[] The first few of them.

---@class mjchanged.Suggestion
---@field rules mjchanged.SuggestedRule[] By key, then sign, then pattern.
---@field count integer The files that the rules together take out.
---@field yaml string The rules as lines to paste.
---@field scope string? The file that they belong in.
---@field written boolean
---@field warnings mjchanged.Warning[]

local EXAMPLES = 3
local before = internal.text.before

---@param glob mjchanged.Cover
---@param found table<string, mjchanged.SignName>
---@return mjchanged.SuggestedRule
local function rule_of(glob, found)
  local by_sign = lists.group(glob.files, function(path)
    return found[path]
  end)
  local most = {} ---@type string[]
  for _, sign in ipairs(text.sorted_keys(by_sign)) do
    most = #by_sign[sign] > #most and by_sign[sign] or most
  end
  table.sort(most, before)
  local name = glob.pattern:match("^%*%*/([^/]*)$") ---@type string?
  return {
    key = name and "names" or "paths",
    pattern = name or glob.pattern,
    sign = found[most[1]],
    count = #glob.files,
    examples = lists.slice(most, 1, EXAMPLES),
  }
end

---@param a mjchanged.SuggestedRule
---@param b mjchanged.SuggestedRule
---@return boolean
local function is_earlier(a, b)
  if a.key ~= b.key then
    return a.key == "paths"
  end
  return before(a.sign .. " " .. a.pattern, b.sign .. " " .. b.pattern)
end

---@param snapshot mjchanged.Snapshot
---@param paths string[] Each has the attribute.
---@return string[] globs From the root, of the lines with a wildcard that give it.
local function globs_of(snapshot, paths)
  local attributes <close> = failure.check(snapshot.git:attributes())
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

---A line such as `gen/** linguist-generated` also covers the files that are added later, so its glob
---is proposed as it is, unless it also fits a file that must stay listed.
---@param snapshot mjchanged.Snapshot
---@param wanted string[] Paths to cover.
---@param barred string[] Paths that no glob may cover.
---@param found table<string, mjchanged.SignName>
---@return mjchanged.Cover[] rules
---@return string[] others Of `wanted`, those that the rules do not cover.
local function keep_attribute_globs(snapshot, wanted, barred, found)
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

---No rule is proposed for a file that rules are read from, as an edit to one must always be listed.
---@param snapshot mjchanged.Snapshot
---@param found table<string, mjchanged.SignName>
local function dismiss_declarations(snapshot, found)
  local layout = snapshot:layout()
  for _, path in pairs { layout.manifest, layout.scope.path, layout.policy.path } do
    found[path], found[snapshot:confine(path) or path] = nil, nil
  end
  for _, source in ipairs(snapshot:sources()) do
    found[source.file or ""] = nil
  end
end

---@param snapshot mjchanged.Snapshot
---@param options mjchanged.SuggestOptions
---@return mjchanged.Suggestion
return function(snapshot, options)
  local paths, changed = survey.files(snapshot)
  local deleted = {} ---@type table<string, boolean>
  for path in pairs(changed) do
    deleted[path] = not internal.files.kind(snapshot:absolute(path))
  end
  local found = options.files and survey.by_generator(snapshot, paths, options.files)
    or survey.by_reading(snapshot, paths, options.progress, function(path)
      return deleted[path]
    end)
  dismiss_declarations(snapshot, found)
  local signed, barred = {}, {} ---@type string[], string[]
  for _, path in ipairs(paths) do
    if not found[path] then
      barred[#barred + 1] = path
    elseif not deleted[path] then -- one that is gone needs no rule, and is in the way of none
      signed[#signed + 1] = path
    end
  end
  local wanted = snapshot:classifier():sift(signed)
  local kept, others = keep_attribute_globs(snapshot, wanted, barred, found)

  local rules, count = {}, #wanted ---@type mjchanged.SuggestedRule[], integer
  local broad = {} ---@type string[]
  for _, glob in ipairs(lists.append(kept, cover(others, barred))) do
    if utf8.len(glob.pattern) then
      rules[#rules + 1] = rule_of(glob, found)
      if glob.least == shapes.LEAST.extension then
        broad[#broad + 1] = glob.pattern
      end
    else
      count = count - #glob.files
      snapshot.warnings:add { file = glob.files[1], message = "it looks generated, but a scope can name only UTF-8" }
    end
  end
  if broad[1] then
    local message = "%s, such as '%s', would also hide a file of that kind that is written there by hand later"
    snapshot.warnings:say(message, text.count(#broad, "broad rule"), broad[1])
  end
  table.sort(rules, is_earlier)
  return {
    rules = rules,
    count = count,
    yaml = scope.show(rules),
    scope = snapshot:layout().scope.path,
    written = options.write and #rules > 0 and scope.add(snapshot, rules, deleted) or false,
    warnings = snapshot.warnings.list,
  }
end
