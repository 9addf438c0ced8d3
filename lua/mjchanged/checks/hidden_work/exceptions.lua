--- Has a file that shows no sign of being generated been added or changed under a rule whose other
--- files do show one? It may be written by hand, and no list would name it.
local coverage = require("mjchanged.checks.hidden_work.coverage")
local failure = require("mjchanged.util.failure")
local lists = require("mjchanged.util.lists")
local text = require("mjchanged.util.text")
local tree = require("mjchanged.checks.tree")

-- How many of a rule's files are opened to learn what they are like.
local SAMPLE = 64

-- A site's pages have no sign, and one minified script among them should not put them all in doubt.
local LEAST_SHARE_SIGNED = 1 / 3

local REMEDY = "narrow the rule to leave out what is written by hand; "
  .. "to accept a file as generated, give it the linguist-generated attribute or a rule of its own"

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

---@param sample string[]
---@param signs table<string, mjchanged.SignName>
---@return boolean
local function is_known_by_signs(sample, signs)
  return #sample - #coverage.unsigned(sample, signs) >= #sample * LEAST_SHARE_SIGNED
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

---@param ctx mjchanged.Context
---@param all mjchanged.Coverage[]
---@return mjchanged.Remark[]
return function(ctx, all)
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
    if samples[covered] and is_known_by_signs(samples[covered], signs) then
      suspects[#suspects + 1] = covered
      lists.append(changed, covered.changed)
    end
  end

  signs = tree.signs(ctx, changed)
  local remarks = {} ---@type mjchanged.Remark[]
  for _, covered in ipairs(suspects) do
    local hidden = without_spelt_out(ctx, coverage.unsigned(covered.changed, signs))
    if hidden[1] then
      local fault = "covers files that look generated, but also hides %s with no such sign"
      fault = fault:format(text.count(#hidden, "new or changed file"))
      table.insert(remarks, coverage.remark(covered.rule, fault, hidden, REMEDY))
    end
  end
  return remarks
end
