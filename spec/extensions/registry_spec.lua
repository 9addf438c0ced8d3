local Repo = require("spec.support.repo")
local expect = require("spec.support.expect")
local records = require("spec.support.records")
local shell = require("spec.support.shell")

local FILE = ".mjchanged/x.lua"

local function with_example(name, files)
  files[".mjchanged/" .. name] = shell.read("fixtures/extensions/" .. name)
  return Repo.new(files)
end

describe("the examples:", function()
  it("a source from linguist-generated appears wherever a built-in does", function()
    local repo = with_example(
      "linguist.lua",
      { [".gitattributes"] = "a linguist-generated\nb linguist-generated=true\nc linguist-generated=false\n" }
    )
    repo:write { "a", "b", "c" }
    assert.equal("c\n", repo:mj("list").out)
    assert.same({ linguist = 2 }, repo:json("list").counts)
    assert.equal("b\tlinguist\t.gitattributes:2\tb\n", repo:mj("explain b").out)
    expect.contains(repo:mj("rules").out, "linguist\t.gitattributes:1\ta\n")
    expect.contains(repo:read(repo:mj("checkpoint -m note").out:sub(1, -2)), "excluded=2 linguist=2\n")
    assert.equal("a\nb\nc\n", repo:mj("list --no-extensions").out)
    assert.same({ "a", "b", "c" }, repo:changed().files)
  end)

  it("a source from a generator's config follows that config, and never covers it", function()
    local repo = with_example("sqlc.lua", { ["sqlc.yaml"] = "sql:\n  - gen:\n      go: {out: db/query}\n" })
    local ws = repo:write({ "db/query/models.go", "db/schema.sql" }):workspace()
    assert.same({ "db/schema.sql" }, ws:changed().files)
    repo:write {
      ["sqlc.yaml"] = "sql:\n  - gen:\n      go: {out: '**'}\n",
      [".mjchanged/sqlc.lua"] = repo:read(".mjchanged/sqlc.lua") .. "\n",
    }
    assert.same({ ".mjchanged/sqlc.lua", "sqlc.yaml" }, ws:changed().files)
    repo:sh("rm sqlc.yaml")
    expect.warning(ws:changed().warnings, ".mjchanged/sqlc.lua", 6, "sqlc.yaml: no such file")
  end)

  it("a review gets the classifier, a store and the doctor", function()
    local repo = with_example("review.lua", { [".gitattributes"] = "gen merge=derived" }):write { "gen", "work" }
    expect.exit(10, "a review needs a body", repo:mj("write review"))
    repo:mj("write review -m first")
    local path = repo:mj("write review --set reviewer=a=b -m second").out:sub(1, -2)
    local fields = records.load(repo:read(path))
    assert.same({ { "work" }, "a=b" }, { fields.changed_files, fields.reviewer })
    assert.same({ 2, "review" }, { repo:json("doctor").records.total, records.all(repo:workspace())[1].kind })
    expect.exit(2, "unknown kind 'review'", repo:mj("--no-extensions write review -m third"))
  end)

  it("a check reads the records", function()
    local long = { records.SESSIONS .. "/long.md", records.text { files = shell.split(("a\n"):rep(51), "\n") } }
    local repo =
      with_example("small-records.lua", { [long[1]] = long[2], [records.SESSIONS .. "/short.md"] = records.text {} })
    assert.same({
      {
        check = "small-records",
        level = "warn",
        subject = long[1],
        message = "too long to read",
        remedy = "split the work",
      },
    }, records.findings(repo:workspace():doctor(), "small-records"))
  end)

  it("a hook writes a record of what is being committed", function()
    local repo = Repo.new({ "a", "b" }):write { "a" }
    shell.must("cp fixtures/hosts/pre-commit.lua " .. repo.root .. "/.git/hooks/pre-commit")
    repo:sh("git commit -qam work")
    assert.same({ "a" }, records.all(repo:workspace())[1].changed_files)
  end)
end)

describe("an extension", function()
  it("gives rules of every form, after the built-in ones", function()
    local repo = Repo.new {
      [".gitattributes"] = "both merge=derived\nmarked kind=gen\n",
      [FILE] = [[return { sources = { mine = function(ctx)
        local kept = ctx.globset({ "**/*.keep" }):split { "a.keep", "b" }
        return { files = { "[id]", "both", kept[1] }, paths = "out/", names = { "*.o", 7 }, attribute = "kind=gen" }
      end } }]],
    }
    local result = repo:write({ "[id]", "i", "both", "a.keep", "out/a", "x/a.o", "marked" }):workspace():changed()
    assert.same({ { "i" }, { mine = 5, ["gitattributes-derived"] = 1 } }, { result.files, result.counts })
    expect.warning(result.warnings, FILE, 1, "a number among its 'names'")
  end)

  for _, name in ipairs { "merged-in", "baseline", "others", "setup" } do
    it("cannot have the name " .. name, function()
      local repo =
        Repo.new { [FILE] = ("return { sources = { [%q] = function() return { files = 'gen' } end } }"):format(name) }
      local result = repo:write({ "gen" }):workspace():changed()
      assert.same({ "gen" }, result.files)
      expect.warning(result.warnings, FILE, 1, "a name that is taken")
    end)
  end

  for name, fields in pairs {
    ["computed field 'changed_files'"] = "{ changed_files = {} }",
    ["computed field 'Head'"] = "{ Head = 'x' }",
    ["no YAML keyword"] = "{ ['a: b\\nhead'] = 1 }",
    ["not a string, a number"] = "{ deep = { {} } }",
    ["limit of 64 MiB"] = "{ big = ('x'):rep(65 << 20) }",
    ["x.lua:1: the kind 'note' failed: broken"] = "error('broken')",
  } do
    it("cannot have a record written with: " .. name, function()
      local repo = Repo.new {
        [FILE] = ("return { writers = { note = { store = 'notes', fields = function() return %s end } } }"):format(
          fields
        ),
      }
      local result = repo:mj("write note", { stdin = "precious" })
      expect.exit(10, name, result)
      assert.same({ {}, "precious" }, { repo:files_in("notes"), shell.read(result.err:match("kept in (.-):")) })
    end)
  end

  for _, store in ipairs { "../out", "/tmp", ".git/notes", ".", "link" } do
    it("cannot have a store at " .. store, function()
      local repo = Repo.new { [FILE] = ("return { writers = { note = { store = %q } } }"):format(store) }
      repo:write({ "work" }):sh("ln -s .. link")
      expect.exit(15, "the store " .. store, repo:mj("write note -m body"))
      assert.equal("link\nwork\n", repo:mj("list").out)
    end)
  end

  it("is told by the doctor when two kinds share a store", function()
    local repo = Repo.new { [FILE] = ("return { writers = { note = { store = %q } } }"):format(records.CHECKPOINTS) }
    repo:write { [".gitattributes"] = "gen merge=derived" }
    local found = records.findings(repo:workspace():doctor(), "declarations")
    assert.same({ 1, FILE .. ":1" }, { #found, found[1].subject })
    expect.contains(found[1].message, "shares its store with 'checkpoint'")
  end)

  it("of a host is unrestricted, but cannot alter the list or take a built-in's name", function()
    local repo = Repo.new({ "a" }):write { "work", "gen" }
    local ws = repo:workspace { extensions = false }
    ws:use {
      sources = {
        host = function()
          return { files = os.getenv("HOME") and "gen" }
        end,
      },
      writers = {
        note = {
          store = "notes",
          fields = function(ctx)
            table.remove(ctx.changed().files)
            return { why = ctx.match("gen").source, tags = { 1, true, "x" } }
          end,
        },
      },
      checks = { broken = error },
    }
    local fields = records.load(repo:read(ws:write("note").path))
    assert.same({ { "work" }, "host", { 1, true, "x" } }, { fields.changed_files, fields.why, fields.tags })
    assert.equal("warn", records.findings(ws:doctor(), "broken")[1].level)
    assert.error_matches(function()
      ws:use { writers = { checkpoint = { store = "mine" } } }
    end, "name that is taken")
  end)
end)
