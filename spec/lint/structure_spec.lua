local Repo = require("spec.support.repo")
local expect = require("spec.support.expect")
local lfs = require("lfs")
local shell = require("spec.support.shell")

local function lint(files)
  local root = Repo.at(shell.directory()):write(files).root
  return shell.run(
    "find * -type f | lua5.4 " .. shell.quote(lfs.currentdir() .. "/spec/lint/structure.lua"),
    { cwd = root }
  )
end

describe("the structure lint", function()
  for _, case in ipairs {
    { "src/git/a.c", '#include "declare/yaml.h"', "includes declare/" },
    { "src/new/a.c", "", "new has no place" },
    { "lua/mjchanged/new.lua", "", "new has no place" },
    { "lua/mjchanged/snapshot.lua", '  return require("mjchanged.records.stores")', "requires records" },
    { "lua/mjchanged/kinds/a.lua", 'local LAZY = { "mjchanged.doctor" }', "requires doctor" },
    { "lua/mjchanged/cli/a.lua", 'require("mjchanged.records.parse")', "not the public API" },
    { "lua/mjchanged/cli/a.lua", "internal.records.skim()", "uses _internal.records" },
    { "lua/mjchanged/util/a.lua", 'local a = require("mjchanged")._internal.lines', "uses _internal.lines" },
    { "lua/mjchanged/cli/a.lua", 'local other = require("mjchanged")._internal', "must call" },
    { "lua/mjchanged/checks/a.lua", 'local internal = require("mjchanged")._internal', "only through ctx" },
    { "lua/mjchanged/checks/a.lua", "ctx.snapshot:changed()", "only through ctx" },
    { "lua/mjchanged/util/a.lua", "function a.b(c) end", "no @param for c" },
    { "lua/mjchanged/util/a.lua", "return function(c) end", "no @param for c" },
    { "lua/mjchanged/util/a.lua", "t[#t + 1] = wanted and item or nil", "a.lua:1: appends a value or nil" },
    { "spec/a.lua", "\na.b[#a.b + 1] = wanted\n    and item\n  or nil", "a.lua:2: appends a value or nil" },
  } do
    it(("finds %q in %s"):format(case[3], case[1]), function()
      local result = lint { [case[1]] = case[2] }
      assert.equal(1, result.code, result.err)
      expect.contains(result.out, case[3])
    end)
  end

  for name, case in pairs {
    ["C units, through a source file's include"] = {
      "src/base/a.c -> src/base/b.c -> src/base/a.c",
      {
        ["src/base/a.h"] = "",
        ["src/base/a.c"] = '#include "base/b.h"',
        ["src/base/b.h"] = '#include "base/a.h"',
        ["src/base/b.c"] = "",
      },
    },
    ["C files that share a header"] = {
      "src/base/a.c -> src/base/b.c -> src/base/a.c",
      {
        ["src/base/all.h"] = "void mj_a(void);\nextern const int mj_b[];",
        ["src/base/a.c"] = '#include "base/all.h"\nvoid mj_a(void) {\n  use(mj_b);\n}',
        ["src/base/b.c"] = '#include "base/all.h"\nconst int mj_b[] = {\n  mj_a};',
      },
    },
    ["Lua modules, of which one is lazy and one is named at run time"] = {
      "lua/mjchanged/cli/a.lua -> lua/mjchanged/cli/b.lua -> lua/mjchanged/cli/c/d.lua -> lua/mjchanged/cli/a.lua",
      {
        ["lua/mjchanged/cli/a.lua"] = 'local LAZY = { "mjchanged.cli.b" }',
        ["lua/mjchanged/cli/b.lua"] = 'require("mjchanged.cli.c." .. name)',
        ["lua/mjchanged/cli/c/d.lua"] = 'require("mjchanged.cli.a")',
      },
    },
  } do
    it("finds a cycle of " .. name, function()
      local result = lint(case[2])
      assert.equal(1, result.code, result.err)
      expect.contains(result.out, "is in a cycle: " .. case[1] .. "\n")
    end)
  end

  it("passes C files that share a header and call one way", function()
    local result = lint {
      ["src/base/a.h"] = "void mj_a(void);\nvoid mj_b(void);",
      ["src/base/a.c"] = '#include "base/a.h"\nvoid mj_a(void) {\n  mj_b();\n}',
      ["src/base/b.c"] = '#include "base/a.h"\nvoid mj_b(void) {} /* for mj_a */',
    }
    assert.same({ code = 0, out = "", err = "" }, result)
  end)

  it("passes what is in order, and asks nothing of a closure", function()
    local SOUND = [[
local internal = require("mjchanged")._internal
local workspace = require("mjchanged.workspace") -- not "mjchanged.snapshot"
---@param list string[]
local function sort(list)
  table.sort(list, function(a, b) return internal.text.before(a, b) end)
end]]
    assert.same({ code = 0, out = "", err = "" }, lint { ["lua/mjchanged/cli/a.lua"] = SOUND })
  end)
end)
