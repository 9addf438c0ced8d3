--- Which files does each rule hide, and how broad does a rule look?
local failure = require("mjchanged.util.failure")
local lists = require("mjchanged.util.lists")
local text = require("mjchanged.util.text")
local tree = require("mjchanged.checks.tree")

local coverage = {}

---A rule, and the files that it is the narrowest reason for.
---@class mjchanged.Coverage
---@field rule mjchanged.Rule
---@field tracked string[]
---@field changed string[] Tracked or not.

---@param rule mjchanged.Rule
---@return boolean
function coverage.says_generated(rule)
  return text.lower("/" .. rule.pattern):find("[/*.][_-]*generated") ~= nil -- not "non-generated"
end

---Whether it covers every directory of some name, wherever that is, unless the name says "generated".
---@param rule mjchanged.Rule
---@return boolean
function coverage.is_floating_directory(rule)
  local floats = text.matches_any(rule.pattern, { "^%.?/?%*+/", "/%*%*/[^*]" })
  return floats and text.matches_any(rule.pattern, { "/$", "/%*+$" }) and not coverage.says_generated(rule)
end

---A file that a precise rule covers is accounted for, whatever else covers it too.
---@param rules mjchanged.Rule[]
---@return mjchanged.Rule
local function narrowest(rules)
  local precise = lists.find(rules, function(rule)
    return not coverage.is_floating_directory(rule)
  end)
  return precise or rules[1]
end

---@param a mjchanged.Rule
---@param b mjchanged.Rule
---@return boolean
local function is_same_rule(a, b)
  return a.pattern == b.pattern and a.line == b.line and a.file == b.file and a.source == b.source
end

---@param path string
---@param rule mjchanged.Rule
---@return boolean
local function belongs_in_store(path, rule)
  if path == rule.pattern then
    return path:find("%.yaml$") ~= nil -- the open session
  elseif text.matches_any(rule.pattern, { "/state/sessions%-open$", "/state/baselines$" }) then
    return true
  end
  return text.matches_any(path:sub(#rule.pattern + 2), { "^[^/]*%.md$", "^%.[^/]*$" })
end

---@param ctx mjchanged.Context
---@return mjchanged.Coverage[] list
---@return integer total How many tracked files are not records.
function coverage.find(ctx)
  local declarations, tracked = failure.check(ctx.declarations()), failure.check(ctx.tracked())
  local list, by_rule = {}, {} ---@type mjchanged.Coverage[], table<string, mjchanged.Coverage>
  ---@param rule mjchanged.Rule
  ---@return mjchanged.Coverage
  local function coverage_of(rule)
    local key = ("%s:%s:%s:"):format(rule.source, rule.file, rule.line) .. rule.pattern
    if not by_rule[key] then
      by_rule[key] = { rule = rule, tracked = {}, changed = {} }
      list[#list + 1] = by_rule[key]
    end
    return by_rule[key]
  end

  local total = #tracked
  local _, covered = declarations:sift(tracked)
  for _, path in ipairs(covered) do
    local rule = narrowest(declarations:explain(path))
    if rule.source == "record-store" and belongs_in_store(path, rule) then
      total = total - 1
    else
      table.insert(coverage_of(rule).tracked, path)
    end
  end

  -- A build can leave very many, so neighbours under the same first rule are taken together.
  local first, together ---@type mjchanged.Rule?, mjchanged.Coverage
  for _, excluded in ipairs(tree.under_review(ctx).excluded) do
    if excluded.source ~= "record-store" then
      if not (first and is_same_rule(first, excluded)) then
        first, together = excluded, coverage_of(narrowest(declarations:explain(excluded.path)) or excluded)
      end
      table.insert(together.changed, excluded.path)
    end
  end
  return list, total
end

return coverage
