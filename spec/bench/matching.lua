-- The matcher against Hyperscan, and `filter` against git check-attr.
local hyperscan = require("hyperscan")
local measure = require("spec.bench.measure")
local mj = require("mjchanged")
local shell = require("spec.support.shell")
local workload = require("spec.bench.workload")

-- The forms that Hyperscan is fastest with: nothing is spelt out that an anchor can say.
local function expression_of(glob)
  local front, back = "^", "\\z"
  if glob:find("^%*%*/%*[^/]*$") then
    front, glob = "", glob:sub(5)
  elseif glob:find("^%*%*/") then
    front, glob = "(?:^|/)", glob:sub(4)
  end
  if glob:find("/%*%*$") then
    back, glob = "", glob:sub(1, -3)
  end
  local body = glob:gsub("%.", "\\."):gsub("%?", "[^/]"):gsub("%*%*/", "\0"):gsub("%*", "[^/]*"):gsub("\0", "(?:.*/)?")
  return front .. body .. back
end

local function map(list, convert)
  local converted = {}
  for i, item in ipairs(list) do
    converted[i] = convert(item)
  end
  return converted
end

-- Read back from text, as a caller's would be: so they lie in memory in their own order.
local function as_read(paths)
  return shell.split(table.concat(paths, "\n") .. "\n", "\n")
end

local function shuffle(list)
  for i = #list, 2, -1 do
    local j = math.random(i)
    list[i], list[j] = list[j], list[i]
  end
  return list
end

local function against_hyperscan(name, rules, paths, goal)
  measure.progress("compiling for " .. name)
  local set, peer = mj.globset(rules), hyperscan.compile(map(rules, expression_of))
  local packed = table.concat(map(paths, function(path)
    return ("s1"):pack(path)
  end))
  local answers, expected = hyperscan.scan(peer, packed), {}
  for i, path in ipairs(paths) do
    if answers:byte(i) == ("1"):byte() then
      expected[#expected + 1] = path
    end
  end
  measure.agree(name, table.concat(set:split(paths), "\n"), table.concat(expected, "\n"))
  measure.compare(name, function()
    set:split(paths)
  end, function()
    hyperscan.scan(peer, packed)
  end, { goal = goal, per = #paths })
end

local function splitter(rules, paths)
  local set = mj.globset(rules)
  return function()
    set:split(paths)
  end
end

local function filtering(rules, paths)
  local root = shell.directory()
  local function input_of(list)
    local file = ("%s/.git/%d"):format(root, #list)
    shell.write(file, table.concat(list, "\n") .. "\n")
    return file
  end
  shell.must("git init -q", { cwd = root })
  shell.write(root .. "/.gitattributes", workload.attributes(rules))
  local input, tenth = input_of(paths), input_of(table.move(paths, 1, #paths // 10, 1, {}))
  local ours, theirs =
    { "mjchanged", "-q", "-C", root, "filter" }, { "git", "-C", root, "check-attr", "--stdin", "merge" }
  measure.progress("git check-attr")
  measure.agree(
    "filter",
    measure.output(ours, input),
    (measure.output(theirs, input):gsub("[^\n]*: derived\n", ""):gsub(": merge: unspecified", ""))
  )
  measure.compare(
    "`filter`, 800 rules : `git check-attr`",
    measure.process(ours, input),
    measure.process(theirs, input),
    { goal = 0.0667, rounds = 3 }
  )
  measure.compare(
    "`filter`, ten times the paths",
    measure.process(ours, input),
    measure.process(ours, tenth),
    { goal = 12 }
  )
  measure.compare_memory(
    "`filter`, ten times the paths, memory",
    measure.peak_mib(ours, input),
    measure.peak_mib(ours, tenth),
    12
  )
end

return function(size)
  -- MJ_BENCH_WORKLOADS may name a directory with N/rules.txt and N/paths.txt for each N of rules.
  local function load(shape, count)
    local directory = shape == "usual" and os.getenv("MJ_BENCH_WORKLOADS")
    if directory then
      local base = ("%s/%d/"):format(directory, count)
      return shell.split(shell.read(base .. "rules.txt"), "\n"), shell.split(shell.read(base .. "paths.txt"), "\n")
    end
    local rules, paths = workload.matching(shape, count, size.paths)
    return rules, as_read(paths)
  end

  for _, case in ipairs { { 30, 1 }, { 800, 0.5 }, { size.rules, 0.5 } } do
    local rules, paths = load("usual", case[1])
    against_hyperscan(("`set:split`, %d rules : Hyperscan"):format(case[1]), rules, paths, case[2])
  end
  local rules, paths = load("usual", 800)
  against_hyperscan(
    "`set:split`, 800 rules, paths shuffled : Hyperscan",
    rules,
    as_read(shuffle(table.move(paths, 1, #paths, 1, {})))
  )
  for _, count in ipairs { 30, 800 } do
    against_hyperscan(("`set:split`, %d rules, mostly wildcards : Hyperscan"):format(count), load("wild", count))
  end
  for _, shape in ipairs { "usual", "wild" } do
    local name = ("`set:split`, ten times 1000 rules%s"):format(shape == "wild" and ", mostly wildcards" or "")
    measure.compare(name, splitter(load(shape, 10000)), splitter(load(shape, 1000)), { goal = 2, per = size.paths })
  end

  local many = load("usual", size.rules)
  local expressions = map(many, expression_of)
  measure.progress("compiling")
  measure.compare(("Compiling %d rules : Hyperscan"):format(#many), function()
    mj.globset(many):close()
  end, function()
    hyperscan.compile(expressions)
  end, { goal = 0.02, rounds = 3 })
  filtering(rules, paths)
end
