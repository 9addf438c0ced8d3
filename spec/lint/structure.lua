-- Reads file names, and checks two rules that no linter knows: a folder of src/ includes only those
-- before it, and a Lua function with parameters is annotated. The type checker misses one that has
-- no annotation at all.
local LAYERS = { base = 1, glob = 2, git = 3, declare = 4, classify = 5, lua = 6 }

local function check_include(file, line)
  local own, used = LAYERS[file:match("^src/(%l+)/")], line:match('^#include "(%l+)/')
  return used and LAYERS[used] > own and "includes " .. used .. "/, which comes after its own folder"
end

local function check_function(line, above)
  local parameter = not line:find("^%s*%-%-") and line:match("%f[%w_]function[%w_.: ]*%(([%w_.]+)")
  return parameter and not above:find("---@param " .. parameter, 1, true) and "has no @param for " .. parameter
end

local faults = 0
for file in io.lines() do
  local number, above = 0, ""
  for line in io.lines(file) do
    number = number + 1
    local fault = file:find("^src/") and check_include(file, line) or file:find("^lua/") and check_function(line, above)
    if fault then
      faults = faults + 1
      print(("%s:%d: %s"):format(file, number, fault))
    end
    above = line:find("^%s*%-%-") and above .. line or ""
  end
end
os.exit(faults == 0)
