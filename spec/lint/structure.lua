-- Reads file names, and checks the rules that no linter knows: which folder may use which, that no
-- files use each other in a cycle, that an append is plain, and that a named Lua function is
-- annotated. The type checker misses one that has no annotation at all.
local cycles = dofile((arg[0]:gsub("[^/]*$", "cycles.lua", 1)))

-- Takes lists of names, and gives each name the place of its list.
local function ranked(lists)
  local ranks = {}
  for rank, names in ipairs(lists) do
    for name in names:gmatch("%S+") do
      ranks[name] = rank
    end
  end
  return ranks
end

-- Each may use itself and those before it.
local C_LAYERS = ranked { "base", "diff", "glob", "git", "declare", "classify", "records", "lua" }
local LUA_LAYERS = ranked {
  "util",
  "snapshot",
  "records",
  "notes",
  "work",
  "sessions",
  "follow",
  "links",
  "patch",
  "report",
  "agents",
  "session",
  "suggest",
  "extensions",
  "kinds",
  "checks",
  "builtin calls doctor",
  "workspace",
  "cli",
}

-- The command line reaches a repository only through the public API.
local FOR_THE_CLI = { util = true, agents = true, workspace = true, cli = true }

-- The groups of `_internal` that know no repository, and the layers that may use no others.
local PLAIN_GROUPS = { files = true, process = true, system = true, text = true }
local KEPT_TO_PLAIN_GROUPS = { util = true, cli = true }

-- A rule takes a file's layer, a line, and the comment above it, and gives the fault.

local function includes_in_order(layer, line)
  local used = line:match('^#include "(%l+)/')
  return used and C_LAYERS[used] > C_LAYERS[layer] and "includes " .. used .. "/, which comes after its own folder"
end

-- A module's name counts wherever it is quoted, since a lazy require may take it from a table.
local function requires_in_order(layer, line)
  for used in line:gmatch('"mjchanged%.([%l_]+)') do
    if LUA_LAYERS[used] and LUA_LAYERS[used] > LUA_LAYERS[layer] then
      return "requires " .. used .. ", which comes after " .. layer
    elseif LUA_LAYERS[used] and layer == "cli" and not FOR_THE_CLI[used] then
      return "requires " .. used .. ", which is not the public API"
    end
  end
end

local function uses_plain_groups(layer, line)
  if not KEPT_TO_PLAIN_GROUPS[layer] then
    return nil
  elseif line:find("%._internal%f[^%w_.]") and not line:find("^local internal = ") then
    return "must call `_internal` `internal`, so that its uses can be found"
  end
  for group in line:gmatch("internal%.([%l_]+)") do
    if not PLAIN_GROUPS[group] then
      return "uses _internal." .. group .. ", which " .. layer .. "/ may not"
    end
  end
end

local function checks_use_ctx(layer, line)
  local word = line:match("%f[%w_]snapshot%f[^%w_]") or line:match('require%("mjchanged"%)')
  return layer == "checks" and word and "uses " .. word .. ", but a check reads a repository only through ctx"
end

-- A module that is one function has the name of its file.
local function is_annotated(_, line, above)
  local parameter = line:match("%f[%w_]function [%w_.:]+%(([%w_.]+)") or line:match("^return function%(([%w_.]+)")
  return parameter and not above:find("---@param " .. parameter, 1, true) and "has no @param for " .. parameter
end

local function appends_plainly(_, line)
  local bare = line:gsub('"[^"]*"', '""')
  return bare:find("%[#[^=]* %+ 1%][^=]* = .* or nil%f[^%w_]") and "appends a value or nil: write an `if`"
end

local TREES = {
  { folder = "^src/([^/]+)", layers = C_LAYERS, rules = { includes_in_order } },
  {
    folder = "^lua/mjchanged/([^/.]+)",
    layers = LUA_LAYERS,
    rules = { requires_in_order, uses_plain_groups, checks_use_ctx, is_annotated, appends_plainly },
  },
  { folder = "^lua/(meta)/", layers = { meta = 1 }, rules = { is_annotated } },
  { folder = "^(spec)/.*%.lua$", layers = { spec = 1 }, rules = { appends_plainly } },
  { folder = "^(fixtures)/.*%.lua$", layers = { fixtures = 1 }, rules = { appends_plainly } },
}

local faults = 0

local function report(file, number, fault)
  if fault then
    faults = faults + 1
    print(("%s:%d: %s"):format(file, number, fault))
  end
end

-- StyLua breaks a long expression before `and` and `or`. Each such line is moved up to the one that
-- it continues, and leaves an empty one, so that the numbers stay right.
local function unwrapped_lines(text)
  local lines, latest = {}, 0
  for line in (text .. "\n"):gmatch("([^\n]*)\n") do
    local rest = line:match("^%s+(and .*)") or line:match("^%s+(or .*)")
    if rest then
      lines[latest], lines[#lines + 1] = lines[latest] .. " " .. rest, ""
    else
      latest = #lines + 1
      lines[latest] = line
    end
  end
  return lines
end

local texts = {}

local function check_file(file, layer, rules)
  local above = ""
  for number, line in ipairs(unwrapped_lines(texts[file])) do
    if line:find("^%s*%-%-") then
      above = above .. line
    else
      for _, rule in ipairs(rules) do
        report(file, number, rule(layer, (line:gsub(" %-%-[%- ].*", "")), above))
      end
      above = ""
    end
  end
end

for file in io.lines() do
  local stream <close> = assert(io.open(file))
  texts[file] = stream:read("a")
  for _, tree in ipairs(TREES) do
    local layer = file:match(tree.folder)
    if tree.layers[layer] then
      check_file(file, layer, tree.rules)
    else
      report(file, 1, layer and layer .. " has no place among the layers in spec/lint/structure.lua")
    end
  end
end
for _, cycle in ipairs(cycles.among(texts)) do
  report(cycle[1], 1, ("is in a cycle: %s -> %s"):format(table.concat(cycle, " -> "), cycle[1]))
end
os.exit(faults == 0)
