local Repo = require("spec.support.repo")
local expect = require("spec.support.expect")

local function paths_of(excluded)
  local paths = {}
  for i, exclusion in ipairs(excluded) do
    paths[i] = exclusion.path
  end
  return paths
end

for _, backend in ipairs { "native", "command" } do
  describe("repo:changed, through the " .. backend .. " back end,", function()
    local repo
    before_each(function()
      repo = Repo.new { "src/a.c", "gen/old", [".gitattributes"] = "*.gen merge=derived\ngen/** merge=derived\n" }
    end)

    it("gives the work, the exhaust with its rules, and the counts", function()
      local result = repo:write({ "src/a.c", "Z", "b.gen", "gen/old" }):changed(nil, backend)
      local source, file = "gitattributes-derived", ".gitattributes"
      assert.same({
        files = { "Z", "src/a.c" },
        changes = { { path = "Z", status = "untracked" }, { path = "src/a.c", status = "modified" } },
        excluded = {
          { path = "b.gen", source = source, file = file, line = 1, pattern = "*.gen" },
          { path = "gen/old", source = source, file = file, line = 2, pattern = "gen/**" },
        },
        counts = { [source] = 2 },
        warnings = {},
        dirty = true,
        backend = backend,
        backend_reason = backend == "command" and "the command back end was asked for" or nil,
      }, result)
    end)

    it("opens an untracked directory only as far as its exhaust", function()
      repo:write { "plain/a/b", "new/top", "new/clean/a", "new/mixed/a", "new/mixed/deep/b.gen", "all/c.gen" }
      repo:sh("git init -q new/nested; git init -q gen/nested")
      local result = repo:changed(nil, backend)
      assert.same({ "new/clean/", "new/mixed/a", "new/nested/", "new/top", "plain/" }, result.files)
      assert.same({ "all/c.gen", "gen/nested/", "new/mixed/deep/b.gen" }, paths_of(result.excluded))
    end)

    it("does not open one for a file that is ignored", function()
      repo:write { "new/a", "new/b.gen", [".git/info/exclude"] = "*.gen\n" }
      assert.same({ "new/" }, repo:changed(nil, backend).files)
    end)

    it("lists what is in a directory that has replaced an excluded file", function()
      repo
        :write({ "a.gen", "b.gen", "c.gen", "d.gen" })
        :commit()
        :sh("rm ?.gen; mkdir d.gen; git config status.renames false")
      repo:write({ "a.gen/work", "b.gen/deep/work", "b.gen/more.gen", "c.gen/staged" }):sh("git add c.gen")
      local result = repo:changed(nil, backend)
      assert.same({ "a.gen/", "b.gen/deep/", "c.gen/staged" }, result.files)
      assert.same({ "a.gen", "b.gen", "b.gen/more.gen", "c.gen", "d.gen" }, paths_of(result.excluded))
    end)

    it("lists a repository that has replaced an excluded file", function()
      repo:write({ "a.gen" }):commit():sh("rm a.gen; git init -q a.gen")
      for untracked, files in pairs { normal = { "a.gen/" }, all = { "a.gen/" }, no = {} } do
        assert.same(files, repo:changed({ untracked = untracked }, backend).files, untracked)
      end
    end)

    it("warns when another rule excludes a macro, or a source's config, that hides something", function()
      repo:write {
        [Repo.SCOPE] = "out: {paths: [.gitattributes, conf]}",
        ["src/.gitattributes"] = "a.c code",
        [".mjchanged/x.lua"] = "return { sources = { x = function(ctx) return { files = ctx.read('conf') } end } }",
        conf = "none",
      }
      for file, content in pairs { [".gitattributes"] = "[attr]code merge=derived", conf = "src/a.c" } do
        repo:commit():write { "src/a.c", [file] = content }
        expect.warning(repo:workspace({ backend = backend }):changed().warnings, file, 1, "covers it")
        repo:sh("git checkout -q .")
      end
    end)

    it("warns when another rule excludes the edit that hides something", function()
      repo:write({ [Repo.SCOPE] = "out: {paths: [.ai/]}", "gen/vendor/a", ["gen/vendor/.gitattributes"] = "" }):commit()
      repo:write { "src/a.c", ["gen/vendor/.gitattributes"] = "* text", [Repo.POLICY] = "projections: []" }
      assert.same({}, repo:changed(nil, backend).warnings)
      for file, content in pairs {
        [Repo.POLICY] = "projections: [{target: src/a.c}]",
        [Repo.MANIFEST] = "sections: {sessions: ../src}",
      } do
        local result = repo:write({ [file] = content }):changed(nil, backend)
        assert.same({}, result.files)
        expect.warning(result.warnings, file, 1, "'.ai/' covers it")
        repo:sh("rm " .. file)
      end
    end)

    it("lists the old name of work that is moved among the exhaust", function()
      repo:sh("git mv src/a.c gen/a.c; git mv gen/old gen/new")
      local result = repo:changed(nil, backend)
      assert.same({ { "src/a.c" }, { "gen/a.c", "gen/new" } }, { result.files, paths_of(result.excluded) })
    end)

    it("names a path once, however many ways it has changed", function()
      repo:write({ "src/a.c", "gen/old" }):commit():sh("git rm -q --cached src/a.c gen/old")
      local result = repo:changed({ since = "HEAD~", untracked = "all" }, backend)
      assert.same({ { "src/a.c" }, { "gen/old" } }, { result.files, paths_of(result.excluded) })
    end)

    it("sees an edit on the next call, which a classifier does not", function()
      local opened = require("mjchanged").open(repo:write({ "src/a.c" }).root, { backend = backend })
      local snapshot = opened:classifier()
      assert.same({ "src/a.c" }, opened:changed().files)
      repo:write { ["src/.gitattributes"] = "a.c merge=derived\n" }
      assert.same({ "src/.gitattributes" }, opened:changed().files)
      opened:close()
      assert.same({ "src/z", "src/a.c" }, snapshot:classify({ "src/z", "b.gen", "src/a.c" }).files)
    end)

    it("has a classifier for a commit's own declarations", function()
      repo:write {
        [Repo.MANIFEST] = "sections: {scope: s.yaml}",
        [".ai/s.yaml"] = "out: {paths: [a]}",
        ["d/.gitattributes"] = "b merge=derived",
      }
      repo:commit():write { [".ai/s.yaml"] = "out: {paths: [c]}", [".git/info/attributes"] = "e merge=derived" }
      local paths = { "a", "c", "d/b", "e", "f.gen" }
      assert.same({ "c", "e" }, repo:classifier({ at = "HEAD" }, backend):classify(paths).files)
      assert.same({ "a", "c", "d/b", "e" }, repo:classifier({ at = "HEAD~" }, backend):classify(paths).files)
    end)
  end)
end
