--- Does a rule hide files that may be work, by being broad or by covering some that are unlike the rest?
local failure = require("mjchanged.util.failure")
local lists = require("mjchanged.util.lists")
local quoting = require("mjchanged.util.quoting")
local text = require("mjchanged.util.text")
local tree = require("mjchanged.checks.tree")

local MOST_NAMED = 20

-- In a smaller repository, a few generated files are easily most of it.
local FEWEST_FOR_MOST = 8

-- How many of a rule's files are opened to learn what they are like.
local SAMPLE = 64

-- A site's pages have no sign, and one minified script among them should not put them all in doubt.
local LEAST_SHARE_SIGNED = 1 / 3

local REMEDY = "narrow the rule to leave out what is written by hand; "
  .. "to accept a file as generated, give it the linguist-generated attribute or a rule of its own"

---A rule, and the files that it is the narrowest reason for.
---@class mjchanged.Coverage
---@field rule mjchanged.Rule
---@field tracked string[]
---@field changed string[] Tracked or not.

---@param rule mjchanged.Rule
---@return boolean
local function says_generated(rule)
  return text.lower("/" .. rule.pattern):find("[/*.][_-]*generated") ~= nil -- not "non-generated"
end

---Whether it covers every directory of some name, wherever that is, unless the name says "generated".
---@param rule mjchanged.Rule
---@return boolean
local function is_floating_directory(rule)
  local floats = text.matches_any(rule.pattern, { "^%.?/?%*+/", "/%*%*/[^*]" })
  return floats and text.matches_any(rule.pattern, { "/$", "/%*+$" }) and not says_generated(rule)
end

---@param rule mjchanged.Rule
---@return string
local function key_of(rule)
  return ("%s:%s:%s:"):format(rule.source, rule.file, rule.line) .. rule.pattern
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
local function find_coverage(ctx)
  local declarations, tracked = failure.check(ctx.declarations()), failure.check(ctx.tracked())
  local list, by_rule = {}, {} ---@type mjchanged.Coverage[], table<string, mjchanged.Coverage>
  ---A file that a precise rule covers is accounted for, whatever else covers it too.
  ---@param rules mjchanged.Rule[]
  ---@return mjchanged.Coverage
  local function narrowest(rules)
    local rule = lists.find(rules, function(each)
      return not is_floating_directory(each)
    end) or rules[1]
    local key = key_of(rule)
    if not by_rule[key] then
      by_rule[key] = { rule = rule, tracked = {}, changed = {} }
      list[#list + 1] = by_rule[key]
    end
    return by_rule[key]
  end

  local total = #tracked
  local _, generated = declarations:sift(tracked)
  for _, path in ipairs(generated) do
    local covered = narrowest(declarations:explain(path))
    if covered.rule.source == "record-store" and belongs_in_store(path, covered.rule) then
      total = total - 1
    else
      table.insert(covered.tracked, path)
    end
  end

  -- A build can leave very many, so neighbours under the same first rule are taken together.
  local first, together ---@type string?, mjchanged.Coverage
  for _, excluded in ipairs(tree.under_review(ctx).excluded) do
    if excluded.source ~= "record-store" then
      if key_of(excluded) ~= first then
        local rules = declarations:explain(excluded.path)
        first, together = key_of(excluded), narrowest(rules[1] and rules or { excluded })
      end
      table.insert(together.changed, excluded.path)
    end
  end
  return list, total
end

---The paths that show no sign of being generated.
---@param paths string[]
---@param signs table<string, mjchanged.SignName>
---@return string[]
local function unsigned(paths, signs)
  return lists.filter(paths, function(path)
    return not signs[path]
  end)
end

---@param rule mjchanged.Rule? Nil where the fault is of several.
---@param fault string
---@param paths string[]
---@param remedy string
---@return mjchanged.Remark
local function remark_on(rule, fault, paths, remedy)
  local message = fault .. "\n" .. table.concat(lists.map(text.cut(paths, MOST_NAMED), quoting.path), "\n")
  local remark = { message = message, remedy = remedy }
  if rule then
    remark.subject, remark.file, remark.line = quoting.place(rule) or rule.source, rule.file, rule.line
    remark.message = ("'%s' "):format(quoting.printable(rule.pattern)) .. message
  end
  return remark
end

---@param rule mjchanged.Rule
---@return boolean
local function starts_with_wildcard(rule)
  return rule.pattern:find("^%.?/?%*") ~= nil
end

---@param rule mjchanged.Rule
---@param count integer
---@param total integer
---@return string? fault
---@return string? remedy
local function judge(rule, count, total)
  local is_most = count * 2 > total and (count >= FEWEST_FOR_MOST or starts_with_wildcard(rule))
  if rule.source == "record-store" then
    return "is a record store, but holds other files", "give the records a directory of their own"
  elseif is_most and not says_generated(rule) then
    return ("covers most of the repository (%d of %d tracked files)"):format(count, total),
      "narrow it to what is generated"
  elseif is_floating_directory(rule) then
    return "covers such a directory at any depth",
      "name the directories that are generated by their paths from the root"
  end
  return nil
end

---@param fault string
---@param hidden string[]
---@return string
local function with_count(fault, hidden)
  return ("%s, and hides changes to %s"):format(fault, text.count(#hidden, "tracked file"))
end

---Files are opened only for a rule that looks broad, and those that look generated do not count.
---@param ctx mjchanged.Context
---@param covered mjchanged.Coverage
---@param total integer
---@return mjchanged.Remark?
local function of_broad_rule(ctx, covered, total)
  local rule = covered.rule
  if not judge(rule, #covered.tracked, total) then
    return nil
  end
  local hidden = unsigned(covered.tracked, tree.signs(ctx, covered.tracked))
  local fault, remedy = judge(rule, #hidden, total)
  if hidden[1] and fault and remedy then
    return remark_on(rule, with_count(fault, hidden), hidden, remedy)
  end
  return nil
end

---Rules such as "*.c", "*.h" and "*.py" may each cover little, and together nearly all.
---@param ctx mjchanged.Context
---@param all mjchanged.Coverage[]
---@param total integer
---@return mjchanged.Remark?
local function of_broad_sum(ctx, all, total)
  local patterns, files = {}, {} ---@type string[], string[]
  for _, covered in ipairs(all) do
    if covered.tracked[1] and starts_with_wildcard(covered.rule) and not says_generated(covered.rule) then
      patterns[#patterns + 1] = "'" .. quoting.printable(covered.rule.pattern) .. "'"
      lists.append(files, covered.tracked)
    end
  end
  local hidden = #files * 2 > total and unsigned(files, tree.signs(ctx, files)) or {}
  if #hidden * 2 <= total or #hidden < FEWEST_FOR_MOST then
    return nil
  end
  local fault = ("the sum of %s covers most of the repository"):format(table.concat(text.cut(patterns, 5), ", "))
  return remark_on(nil, with_count(fault, hidden), hidden, "narrow them to what is generated")
end

---An even sample of the rule's tracked files, or of its new ones where it has no others.
---@param covered mjchanged.Coverage
---@return string[]
local function sample_of(covered)
  local files = covered.tracked[1] and covered.tracked or covered.changed
  local sample, size = {}, math.min(#files, SAMPLE) ---@type string[], integer
  for i = 1, size do
    sample[i] = files[i * #files // size]
  end
  return sample
end

---A file that some rule spells out was declared on purpose.
---@param ctx mjchanged.Context
---@param paths string[]
---@return string[] others
local function without_spelt_out(ctx, paths)
  local declarations = failure.check(ctx.declarations())
  return lists.filter(paths, function(path)
    return not lists.find(declarations:explain(path), function(rule)
      local ending = "/" .. rule.pattern:gsub("^%.?/", "")
      return ("/" .. path):sub(-#ending) == ending
    end)
  end)
end

---Files with no sign of being generated that were added or changed under a rule whose other files have one.
---@param ctx mjchanged.Context
---@param all mjchanged.Coverage[]
---@return mjchanged.Remark[]
local function find_exceptions(ctx, all)
  local samples, sampled = {}, {} ---@type table<mjchanged.Coverage, string[]>, string[]
  for _, covered in ipairs(all) do
    if covered.changed[1] and #covered.tracked + #covered.changed > 1 then
      samples[covered] = sample_of(covered)
      lists.append(sampled, samples[covered])
    end
  end

  local signs = tree.signs(ctx, sampled)
  local suspects, changed = {}, {} ---@type mjchanged.Coverage[], string[]
  for _, covered in ipairs(all) do
    local sample = samples[covered]
    if sample and #sample - #unsigned(sample, signs) >= #sample * LEAST_SHARE_SIGNED then
      suspects[#suspects + 1] = covered
      lists.append(changed, covered.changed)
    end
  end

  signs = tree.signs(ctx, changed)
  local remarks = {} ---@type mjchanged.Remark[]
  for _, covered in ipairs(suspects) do
    local hidden = without_spelt_out(ctx, unsigned(covered.changed, signs))
    if hidden[1] then
      local fault = "covers files that look generated, but also hides %s with no such sign"
      fault = fault:format(text.count(#hidden, "new or changed file"))
      table.insert(remarks, remark_on(covered.rule, fault, hidden, REMEDY))
    end
  end
  return remarks
end

---@param ctx mjchanged.Context
---@param report mjchanged.Report
return function(ctx, report)
  local all, total = find_coverage(ctx)
  local remarks = {} ---@type mjchanged.Remark[]
  for _, covered in ipairs(all) do
    remarks[#remarks + 1] = of_broad_rule(ctx, covered, total)
  end
  remarks[1] = remarks[1] or of_broad_sum(ctx, all, total)
  lists.append(remarks, find_exceptions(ctx, all))
  for _, remark in ipairs(remarks) do
    report.warn(remark)
  end
  if not remarks[1] then
    report.ok { message = "no broad rule covers tracked work" }
  end
end
