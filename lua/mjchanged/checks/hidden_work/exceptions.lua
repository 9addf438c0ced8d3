--- Has a file that shows no sign of being generated been added or changed under a rule whose other
--- files do show one? It may be written by hand, and no list would name it.
local coverage = require("mjchanged.checks.hidden_work.coverage")
local failure = require("mjchanged.util.failure")
local text = require("mjchanged.util.text")
local tree = require("mjchanged.checks.tree")

-- How many of a rule's files are opened to learn what they are like.
local SAMPLE = 64

-- A site's pages have no sign, and one minified script among them should not put them all in doubt.
local LEAST_SHARE_SIGNED = 1 / 3

local REMEDY = "narrow the rule to leave out what is written by hand; "
  .. "to accept a file as generated, give it the linguist-generated attribute or a rule of its own"

---Files spread evenly over those that the rule is known by: the tracked ones, or else the new ones.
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
  local declarations, others = failure.check(ctx.declarations()), {} ---@type mjchanged.Declarations, string[]
  for _, path in ipairs(paths) do
    local is_spelt_out = false
    for _, rule in ipairs(declarations:explain(path)) do
      local ending = "/" .. rule.pattern:gsub("^%.?/", "")
      is_spelt_out = is_spelt_out or ("/" .. path):sub(-#ending) == ending
    end
    if not is_spelt_out then
      others[#others + 1] = path
    end
  end
  return others
end

---@param ctx mjchanged.Context
---@param all mjchanged.Coverage[]
---@return mjchanged.Remark[]
return function(ctx, all)
  local samples, sampled = {}, {} ---@type table<mjchanged.Coverage, string[]>, string[]
  for _, covered in ipairs(all) do
    if covered.changed[1] and #covered.tracked + #covered.changed > 1 then
      samples[covered] = sample_of(covered)
      table.move(samples[covered], 1, #samples[covered], #sampled + 1, sampled)
    end
  end

  local signs = tree.signs(ctx, sampled)
  local suspects, changed = {}, {} ---@type mjchanged.Coverage[], string[]
  for _, covered in ipairs(all) do
    if samples[covered] and is_known_by_signs(samples[covered], signs) then
      suspects[#suspects + 1] = covered
      table.move(covered.changed, 1, #covered.changed, #changed + 1, changed)
    end
  end

  signs = tree.signs(ctx, changed)
  local remarks = {} ---@type mjchanged.Remark[]
  for _, covered in ipairs(suspects) do
    local hidden = without_spelt_out(ctx, coverage.unsigned(covered.changed, signs))
    local fault = "covers files that look generated, but also hides %s with no such sign"
    remarks[#remarks + 1] = hidden[1]
      and coverage.remark(covered.rule, fault:format(text.count(#hidden, "new or changed file")), hidden, REMEDY)
  end
  return remarks
end
