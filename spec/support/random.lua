-- Seeded choices for the property tests. MJ_SPEC_SEED moves them all to other cases.
local random = {}

function random.seed(number)
  math.randomseed(number + (tonumber(os.getenv("MJ_SPEC_SEED")) or 0) * 1000)
end

function random.pick(choices)
  return choices[math.random(#choices)]
end

-- From `least` to `most` results of `make`, or picks from it.
function random.list(least, most, make)
  local items = {}
  for i = 1, math.random(least, most) do
    items[i] = type(make) == "function" and make() or random.pick(make)
  end
  return items
end

function random.text(least, most, make, separator)
  return table.concat(random.list(least, most, make), separator)
end

return random
