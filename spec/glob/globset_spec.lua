local mj = require("mjchanged")
local plain_glob = require("plain_glob")
local random = require("spec.support.random")

describe("a globset", function()
  -- pattern, paths that match, paths that do not
  local CASES = {
    { "docs/api.md", { "docs/api.md" }, { "docs/api.md/x", "x/docs/api.md", "Docs/api.md", "docs" } },
    { "*.c", { "a.c", ".c" }, { "src/a.c", "a.cc" } },
    { "gen/**", { "gen/a", "gen/a/b", "gen/" }, { "gen", "generated/a" } },
    { "**/gen/**", { "gen/a", "x/y/gen/a/b" }, { "x/gen", "xgen/a" } },
    { "a/**/z", { "a/z", "a/b/z", "a/b/c/z" }, { "az", "a/bz" } },
    { "a/**/*", { "a/b", "a/b/c" }, { "a" } },
    { "a**z", { "az", "abz" }, { "a/z" } },
    { "a/**\\/z", { "a/b/z", "a/b/c/z" }, { "a/z" } },
    { "**/*_generated.*", { "x/a_generated.go" }, { "a_generated/x.go" } },
    { "zz_*", { "zz_", "zz_top" }, { "z_z" } },
    { "?", { "a", "\xff" }, { "é", "", "/" } },
    { "[!a-c]x", { "dx" }, { "bx", "/x" } },
    { "[]^-]", { "]", "^", "-" }, { "a" } },
    { "[[:digit:][:upper:]]", { "7", "Q" }, { "q", "\xc9" } },
    { "[[:nothing:]]", {}, { "a", "[[:nothing:]]" } },
    { "open[", {}, { "open[", "open" } },
    { "end\\", {}, { "end\\", "end" } },
    { "\\[id].tsx", { "[id].tsx" }, { "i.tsx" } },
    { "{a,b}", { "{a,b}" }, { "a" } },
    { "line\nbreak*", { "line\nbreak\n" }, { "line" } },
  }

  for _, case in ipairs(CASES) do
    it(("reads %q as git does"):format(case[1]), function()
      local set <close> = mj.globset { case[1] }
      for column, expected in pairs { [2] = true, [3] = false } do
        for _, path in ipairs(case[column]) do
          assert.equal(expected, set:match(path) == 1, path)
          assert.equal(expected, plain_glob(case[1], path), "the reference, on " .. path)
        end
      end
    end)
  end

  it("names the first pattern that matches", function()
    local set = mj.globset { "b/*", "**/*.js", "a/**", "**/*.js" }
    assert.same({ 2, 3, 1 }, { set:match("a/x.js"), set:match("a/x.c"), set:match("b/x.js") })
    assert.is_nil(set:match("c"))
    assert.is_nil(mj.globset({}):match("c"))
  end)

  it("splits a list and keeps its order", function()
    assert.same({ { "z.o", "a.o", "z.o" }, { "m.c", "b.c" } }, {
      mj.globset({ "*.o" }):split { "z.o", "m.c", "a.o", "b.c", "z.o" },
    })
  end)

  it("agrees with the plain matcher on random patterns and paths, sorted or not", function()
    random.seed(1)
    local PIECES =
      { "a", "b", "ab", "abab", "longname", ".c", "/", "/", "*", "*", "**", "**/", "/**", "?", "[ab]", "[!a]", "\\" }
    local NAMES = { "a", "b", "ab", "abab", "a.c", "longname", "longname.c", "ablongname", "" }
    local matched = 0
    for round = 1, 300 do
      local patterns = random.list(1, 30, function()
        return random.text(1, 6, PIECES)
      end)
      local paths = random.list(40, 40, function()
        return random.text(1, 4, NAMES, "/")
      end)
      if round % 2 == 0 then
        table.sort(paths)
      end
      local set <close> = mj.globset(patterns)
      local expected, actual, wanted = {}, {}, {}
      for i, path in ipairs(paths) do
        for index = #patterns, 1, -1 do
          expected[i] = plain_glob(patterns[index], path) and index or expected[i]
        end
        actual[i] = set:match(path)
        wanted[#wanted + 1] = expected[i] and path
      end
      assert.same(expected, actual, table.concat(patterns, " "))
      assert.same(wanted, (set:split(paths)))
      matched = matched + #wanted
    end
    assert.is_true(matched > 2000 and matched < 10000, matched)
  end)

  it("answers for patterns that are built to backtrack", function()
    local set = mj.globset { ("*a"):rep(200) .. "b", ("**/a/"):rep(200) .. "b", ("**/*a*/"):rep(100) .. "b" }
    assert.is_nil(set:match(("a"):rep(4000)))
    assert.is_nil(set:match(("a/"):rep(1000) .. "c"))
    assert.equal(2, set:match(("a/"):rep(1000) .. "b"))
  end)

  it("tells apart thousands of patterns that end alike", function()
    local patterns = {}
    for i = 1, 5000 do
      patterns[i] = ("**/*-%d-*.generated.js"):format(i)
    end
    assert.equal(4321, mj.globset(patterns):match("src/x-4321-y.generated.js"))
  end)
end)
