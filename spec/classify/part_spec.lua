-- The two halves of a list, as a session uses them.
local Repo = require("spec.support.repo")
local expect = require("spec.support.expect")
local mjchanged = require("mjchanged")

local internal = mjchanged._internal

local function part(repo, edit, options)
  local opened <close> = assert(mjchanged.open(repo.root))
  local snapshot <close> = assert(internal.snapshot(opened))
  local changes = assert(snapshot:status { for_record = true })
  local by_path = {}
  for _, change in ipairs(changes) do
    by_path[change.path] = change
  end
  changes = edit(by_path, changes) or changes
  local classifier <close> = assert(snapshot:classifier {})
  return assert(snapshot:part(classifier, changes, options))
end

describe("a status that is parted by its caller", function()
  local repo
  before_each(function()
    repo = Repo.new { "a", "b", "x.gen", [".gitattributes"] = "*.gen merge=derived\n" }
  end)

  it("has sides and every untracked file, and gives the usual result in any order", function()
    local blob = repo:sh("git rev-parse HEAD:a"):sub(1, -2)
    repo:sh("git mv a z; rm b")
    repo:write { "b/in", "new/a", "new/deep/b", "new/c.gen", "x.gen" }
    local result = part(repo, function(by_path, changes)
      local side = "100644 " .. blob
      assert.same({ path = "z", from = "a", status = "renamed", before = side, after = side }, by_path.z)
      assert.same({ path = "new/deep/b", status = "untracked", shown_as = #"new/" }, by_path["new/deep/b"])
      assert.same({ path = "b/in", status = "untracked", shown_as = #"b" }, by_path["b/in"])
      table.sort(changes, function(left, right)
        return left.path > right.path
      end)
    end)
    assert.same({ "b", "new/a", "new/deep/", "z" }, result.files)
    assert.same(repo:changed(), result)
  end)

  it("counts what the caller leaves out, after the declarations, and opens its directory", function()
    repo:sh("rm b")
    local result = part(repo:write { "a", "b/in", "u/old", "u/new", "x.gen" }, function(by_path)
      by_path.a.left_out = "merged-in"
      by_path.b.left_out, by_path["u/old"].left_out, by_path["x.gen"].left_out = "baseline", "baseline", "baseline"
    end)
    assert.same({ "b/", "u/new" }, result.files)
    assert.same({ ["merged-in"] = 1, baseline = 2, ["gitattributes-derived"] = 1 }, result.counts)
    assert.same({ path = "a", source = "merged-in", pattern = "a" }, result.excluded[1])
  end)

  it("takes `dirty` from the real status, and can be narrowed", function()
    local function own()
      return { { path = "src/a", status = "added" }, { path = "b", status = "deleted" } }
    end
    local result = part(repo, own, { paths = { "src" } })
    assert.same({ { { path = "src/a", status = "added" } }, false }, { result.changes, result.dirty })
    assert.is_true(part(repo:write { "a" }, own).dirty)
  end)

  it("adds what `since` finds as work, whatever the caller says", function()
    local first = repo:head()
    repo:write({ "a", "b" }):commit()
    local result = part(repo, function()
      return {
        { path = "a", status = "modified", left_out = "merged-in" },
        { path = "c", status = "added", left_out = "merged-in" },
      }
    end, { base = repo:head(), since = "HEAD~" })
    assert.same({ { "a", "b" }, { ["merged-in"] = 1 }, first }, { result.files, result.counts, result.base })
    local orphan = repo:sh("git commit-tree -m other HEAD~^{tree}"):sub(1, -2)
    expect.warning(part(repo, function() end, { since = orphan }).warnings, nil, nil, "no merge base")
  end)
end)
