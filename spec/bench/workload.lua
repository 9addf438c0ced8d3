-- Seeded rules and paths that look like a monorepo's.
local random = require("spec.support.random")
local shell = require("spec.support.shell")

local workload = {}

local WORDS = shell.split(
  "account admin asset audit basket batch broker build catalog chart codec daemon deploy device driver editor "
    .. "export filter gateway invoice kernel ledger locale mailer metric mobile order panel policy portal queue "
    .. "report review runner shader signal socket table token upload vector wallet ",
  " "
)
local SUFFIXES = shell.split("c h cpp go java js json kt md py rb rs sql ts tsx yml ", " ")

local function word()
  return random.text(1, 2, WORDS, random.pick { "_", "-" })
end

local function file_name()
  return word() .. "." .. random.pick(SUFFIXES)
end

-- Each new directory lies in an earlier one, so the tree is bushy and some levels deep.
local function directories(count)
  local all = { "apps/", "docs/", "libs/", "platform/", "services/", "src/", "tests/", "tools/" }
  while #all < count do
    local parent = all[math.random(#all // 4)]
    if #parent < 50 then
      all[#all + 1] = parent .. word() .. "/"
    end
  end
  return all
end

-- A shape is a rule with holes, and its share of the rules in a hundred. D is a directory near the
-- top, F a file's name, W a word, X a rare word and S a suffix.
workload.SHAPES = {
  usual = {
    ["DW/F"] = 55,
    ["DW/**"] = 25,
    ["DW/*.S"] = 8,
    ["DW/**/*.S"] = 4,
    ["**/X/**"] = 4,
    ["**/*.X.S"] = 2,
    ["**/*_X.*"] = 2,
  },
  wild = {
    ["**/*X*"] = 20,
    ["**/W*X*.S"] = 20,
    ["*/W/**/X?*.[cj]*"] = 15,
    ["**/*-X/**"] = 15,
    ["D*/*X*"] = 20,
    ["DW/F"] = 10,
  },
}

local function rules_of(shapes, count, tree)
  local FILLERS = {
    D = function()
      return tree[math.random(#tree // 8)]
    end,
    F = file_name,
    W = word,
    X = function()
      return random.text(2, 2, WORDS) .. math.random(9)
    end,
    S = function()
      return random.pick(SUFFIXES)
    end,
  }
  local draw = {}
  for shape, share in pairs(shapes) do
    table.move(shell.split((shape .. "\n"):rep(share), "\n"), 1, share, #draw + 1, draw)
  end
  table.sort(draw)
  local rules = {}
  for i = 1, count do
    rules[i] = draw[(i * 37) % #draw + 1]:gsub("%u", function(hole)
      return FILLERS[hole]()
    end)
  end
  return rules
end

local function path_like(rule, tree)
  local path = rule:gsub("^%*%*/", random.pick(tree)):gsub("/%*%*$", "/**/*")
  path = path:gsub("%*%*/", function()
    return random.pick { "", word() .. "/" }
  end)
  return (path:gsub("%[(.).-%]", "%1"):gsub("%?", "z"):gsub("%*$", file_name):gsub("%*", word))
end

-- Gives the rules, and distinct paths in git's order, about half of them made to match a rule.
function workload.matching(shape, rule_count, path_count)
  random.seed(7)
  local tree = directories(math.max(path_count // 20, rule_count, 100))
  local rules = rules_of(workload.SHAPES[shape], rule_count, tree)
  local paths, seen = {}, {}
  while #paths < path_count do
    local path = #paths % 2 == 0 and path_like(random.pick(rules), tree) or random.pick(tree) .. file_name()
    if not seen[path] then
      seen[path], paths[#paths + 1] = true, path
    end
  end
  table.sort(paths)
  return rules, paths
end

function workload.attributes(rules)
  return table.concat(rules, " merge=derived\n") .. " merge=derived\n"
end

-- A repository with 800 attribute rules and `count` committed files in directories of about ten, of
-- which 200 are then edited, beside 200 new ones. Gives its root and its files. `make` may give a
-- file another path and its content.
function workload.repository(count, make)
  random.seed(8)
  local root, tree = shell.directory(), directories(count // 10)
  local paths, seen = {}, {}
  while #paths < count do
    local path, content = random.pick(tree) .. file_name(), nil
    if make then
      path, content = make(path)
    end
    if not seen[path] then
      seen[path], paths[#paths + 1] = true, path
      shell.write(root .. "/" .. path, content or path)
    end
  end
  shell.write(root .. "/.gitattributes", workload.attributes(rules_of(workload.SHAPES.usual, 800, tree)))
  shell.write(root .. "/.gitignore", "*.o\n*.log\n/.ai/\nnode_modules/\n")
  -- The pause keeps the files from being as new as the index, when both sides would hash them.
  shell.must("git init -q && sleep 1.1 && git -c core.fsync=none add -A && git commit -qm all && sync", { cwd = root })
  for i = 1, 200 do
    shell.write(root .. "/" .. paths[i], "an edit")
    shell.write(root .. "/" .. paths[count - i] .. ".new", "a new file")
  end
  return root, paths
end

return workload
