-- What the way of installing, and the settings of a shell or a system, add to a short command.
local measure = require("spec.bench.measure")
local shell = require("spec.support.shell")
local workload = require("spec.bench.workload")

local function installed_by_luarocks()
  local copy = shell.directory()
  local script = [[cp -R CMakeLists.txt cmake docs lua rockspec src %s; cd %s
    LUAROCKS_CONFIG=$PWD/rockspec/debian-config.lua MAKEFLAGS=-j$(nproc) luarocks --lua-version=5.4 make --tree tree]]
  shell.must(script:format(copy, copy))
  return copy .. "/tree/bin/mjchanged"
end

return function()
  measure.progress("installing with LuaRocks, and making a repository of 3000 files")
  local root = workload.repository(3000)
  local function list(...)
    return table.move({ "-q", "-C", root, "list" }, 1, 4, select("#", ...) + 1, { ... })
  end
  local plain, status = list("mjchanged"), { "git", "-C", root, "status", "--porcelain" }
  local listed = measure.output(plain)
  local function compare(name, ours, theirs, goal)
    measure.agree(name, listed, measure.output(ours))
    measure.compare(name, measure.process(ours), measure.process(theirs), { goal = goal, rounds = 45 })
  end

  compare("`list` through LuaRocks' wrapper : CMake's command", list(installed_by_luarocks()), plain)
  local counted =
    list("env", "GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=diff.external", "GIT_CONFIG_VALUE_0=", "mjchanged")
  compare("`list` under `GIT_CONFIG_COUNT` : `git status`", counted, { "env", table.unpack(status) }, 1.5)
  shell.must("git config core.ignoreCase true", { cwd = root })
  compare("`list` under `core.ignoreCase` : `git status`", plain, status)
end
