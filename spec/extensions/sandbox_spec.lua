local Repo = require("spec.support.repo")
local expect = require("spec.support.expect")
local internal = require("mjchanged")._internal
local random = require("spec.support.random")
local records = require("spec.support.records")
local shell = require("spec.support.shell")

local FILE = ".mjchanged/faulty.lua"

local function source(body)
  return "return { sources = { mine = function(ctx)\n" .. body .. "\nend } }"
end

describe("a faulty extension costs only itself:", function()
  local repo = Repo.new {
    [".gitattributes"] = "declared merge=derived\n",
    [".gitignore"] = FILE,
    [".mjchanged/sound.lua"] = source("return { files = 'sound' }"):gsub("mine", "sound"),
  }
  repo:write { "work", "declared", "sound" }

  for _, case in ipairs {
    { "local a = 1\nreturn {{", 2, "near <eof>" },
    { "\n\nerror('at load')", 3, "at load" },
    { source("error({})"), 2, "raised a table value" },
    { source("error('no place', 0)"), 2, "no place" },
    { source("local s = ('x'):rep(1 << 28)"), 1, "memory limit of 256 MiB" },
    { source("local function f() return f() + 1 end f()"), 2, "stack overflow" },
    { source("ctx.read()"), 2, "ctx.read takes a path" },
    { source("ctx.globset { ('[:'):rep(4e5 // 1) }"), 2, "ctx.globset takes a list" },
    { source("return 'work'"), 1, "returned a string" },
    { source("return { path = { 'work' } }"), 1, "the field 'path'" },
    { source("return { files = { a = 'work' } }"), 1, "neither a string nor a list" },
    { source("return { paths = '.' }"), 1, "whole work tree" },
    { source("return { attribute = '-merge' }"), 1, "neither 'name' nor" },
    { source("local t = {} t.files = t return t"), 1, "holds itself" },
    { source("local t = {} for i = 1, 100001 do t[i] = 'work' end return { files = t }"), 1, "100000 rules" },
    { source("local s, t = ('x'):rep(1 << 20), {} for i = 1, 999 do t[i] = s end return t"), 1, "not enough memory" },
    { "-- nothing\nreturn 7", 2, "must be a table" },
    { "return {\n  source = {},\n}", 2, "'source' is not a table called" },
    { "local t = {} for i = 1, 500 do t[i] = i end return t", 1, "at most 100 entries" },
    { "return { sources = {\n  Bad_Name = error } }", 2, "needs a name" },
    { "return { sources = { [('a'):rep(101)] = error } }", 1, "at most 100 bytes" },
    { "return { sources = {\n  excluded = error } }", 2, "taken" },
    { "return { sources = {\n  ['record-store'] = error } }", 2, "taken" },
    { "return { checks = {\n  records = error } }", 2, "taken" },
    { "return { sources = {\n  checkpoint = error } }", 2, "taken" },
    { "return { writers = {\n  session = { store = 'work' } } }", 2, "taken" },
    { "return { writers = {\n  note = { store = 'work', draft = error } } }", 2, "unknown field 'draft'" },
    { string.dump(load("return {}")), 1, "binary chunk" },
  } do
    it(case[3], function()
      local ws <close> = repo:write({ [FILE] = case[1] }):workspace()
      local result = assert(ws:changed())
      assert.same({ "work" }, result.files)
      expect.warning(result.warnings, FILE, case[2], case[3])
    end)
  end

  it("and a classifier has its warning", function()
    local ws <close> = repo:write({ [FILE] = "\n\nerror('at load')" }):workspace()
    local classifier <close> = assert(ws:classifier())
    expect.warning(classifier:warnings(), FILE, 3, "at load")
  end)

  it("and in the doctor it is a finding", function()
    repo:write { [FILE] = "return { sources = 1, checks = { mine = function(_, report)\n  report.warn {}\nend } }" }
    local diagnosis = repo:workspace():doctor()
    assert.equal(FILE .. ":2", records.findings(diagnosis, "mine")[1].subject)
    assert.equal(FILE .. ":1", records.findings(diagnosis, "declarations")[1].subject)
  end)
end)

describe("a repository's extension", function()
  it("has nothing that reaches outside, and cannot touch the host", function()
    local _, names = internal.sandbox(
      [[local names = {}
        for name in pairs(_G) do names[#names + 1] = name end
        table.sort(names)
        getmetatable("").__index, string.upper, leaked = nil, nil, string.dump or true
        return table.concat(names, " ") .. " " .. type(leaked)]],
      2,
      nil
    )
    assert.equal(
      "_G _VERSION assert error getmetatable ipairs math next pairs pcall rawequal rawget rawlen rawset select "
        .. "setmetatable string table tonumber tostring type utf8 xpcall boolean",
      names
    )
    assert.same({ "A" }, { ("a"):upper(), rawget(_G, "leaked") })
  end)

  it("reads nothing outside the work tree or inside .git", function()
    local outside = shell.directory()
    shell.write(outside .. "/secret", "files: work")
    shell.write(outside .. "/far.lua", source("return { files = 'work' }"))
    local repo = Repo.new():write { inside = "files: gen" }
    repo:sh(
      ("ln -s %s out; ln -s .git hidden; ln -s inside near; mkfifo pipe; mkdir .mjchanged; ln -s %s/far.lua .mjchanged"):format(
        outside,
        outside
      )
    )
    local paths = {
      outside .. "/secret",
      "../" .. outside:match("[^/]*$") .. "/secret",
      "out/secret",
      ".git/config",
      "x/../.GIT/config",
      "hidden/config",
      "pipe",
      "inside\0",
    }
    for _, path in ipairs(paths) do
      repo:write {
        [FILE] = source(
          ("return { files = (ctx.read(%q) or ctx.yaml(%q)) and 'work' or ctx.yaml('near').files }"):format(path, path)
        ),
      }
      local result = repo:write({ "work", "gen" }):workspace():changed()
      assert.same({ 1, "gen" }, { #result.excluded, result.excluded[1].path }, path)
      expect.warning(result.warnings, ".mjchanged/far.lua", 1, "outside the work tree")
    end
  end)

  it("is not planted by a module in the current directory", function()
    local repo = Repo.new():write { ["mjchanged.lua"] = "os.exit(7)" }
    assert.equal("mjchanged.lua\n", repo:mj("list").out)
  end)

  -- All at once, and each in a process of its own, which `timeout` ends if the cap does not. The
  -- cap is lowered there, to spare the wait.
  it("cannot outrun its time", function()
    local ATTEMPTS = {
      "while true do pcall(function() while true do end end) end",
      "xpcall(function() while true do end end, function() while true do end end)",
      "local x <close> = setmetatable({}, { __close = function() while true do end end }) while true do end",
      "setmetatable({}, { __gc = function() while true do end end })",
      "while true do pcall(string.rep, 'x', 1 << 30) end",
      "(''):rep(1 << 62) error('done')",
      "('a'):rep(60):find(('a*'):rep(60) .. 'b')",
      "('a'):rep(60):match(('a-'):rep(60) .. 'b', -50)",
      "('a'):rep(60):gsub(('a?'):rep(60) .. ('a'):rep(60) .. 'b', '')",
      "for _ in ('a'):rep(9000):gmatch('(.-)(.-)(.-)%1b') do end",
      "('a'):rep(1 << 24):find(('a'):rep(1 << 23) .. 'b', 1, true)",
      "('a'):rep(1 << 20):gsub('(b?)', ('%1'):rep(1 << 20))",
      "table.move({}, 1, 1 << 60, 2)",
      "table.insert(setmetatable({}, { __len = function() return 1 << 60 end }), 1, 1)",
      "local t, s = {}, ('\\0'):rep(1 << 21) for i = 1, 1e5 do t[i] = s end table.sort(t)",
      "local a = ('\\0'):rep(1 << 23) local b = a .. 'x' while true do local _ = a < b end",
      "local s, q = ctx.globset { '*' .. ('[ab]'):rep(999) .. '[cd]*' }, {} for i = 1, 4e4 do q[i] = ('a'):rep(4000) end s:split(q)",
    }
    local LIST = [[
      require("mjchanged.extensions.limits").seconds.sources = 0.5
      local result = require("mjchanged.workspace").open():changed()
      print(table.concat(result.files, " ") .. "\n" .. result.warnings[1].message)]]
    local roots = {}
    for i, attempt in ipairs(ATTEMPTS) do
      roots[i] = Repo.new({ [FILE] = source(attempt) }):write({ "work", [".git/list.lua"] = LIST }).root
    end
    local script = "for r in %s; do (cd $r; timeout 30 lua5.4 .git/list.lua >.git/out 2>&1) & done; wait"
    shell.must(script:format(table.concat(roots, " ")))
    for i, root in ipairs(roots) do
      assert.matches("^work\nthe source 'mine' failed", shell.read(root .. "/.git/out"), nil, false, ATTEMPTS[i])
    end
  end)

  it("has its arguments passed whole through the guards on the string functions", function()
    random.seed(1)
    local PIECES = {
      "a",
      "b",
      ".",
      "%a",
      "%S",
      "[ab]",
      "[^a%]]",
      "[a-",
      "*",
      "+",
      "-",
      "?",
      "(",
      ")",
      "()",
      "^",
      "$",
      "%1",
      "%bab",
      "%f[a]",
      "%",
    }
    local CODE = [[return { run = function(text, pattern, init)
      local function try(...) local result = { pcall(...) } return result[1] and result end
      return { try(string.find, text, pattern, init), try(string.match, text, pattern, init),
        try(string.gsub, text, pattern, "%0x"), try(string.gmatch(text, pattern, init)) }
    end }]]
    local plain = load(CODE)().run
    for _ = 1, 1500 do
      local text, pattern, init =
        random.text(0, 8, { "a", "b", " ", "]" }), random.text(0, 6, PIECES), math.random(-10, 10)
      assert.same({ true, plain(text, pattern, init) }, { internal.sandbox(CODE, 2, { "run" }, text, pattern, init) })
    end
  end)
end)
