-- What `since`, `staged`, `to` and `paths` do where git has no answer to compare with.
local Repo = require("spec.support.repo")
local expect = require("spec.support.expect")
local mjchanged = require("mjchanged")
local shell = require("spec.support.shell")

describe("repo:changed", function()
  local repo
  before_each(function()
    repo = Repo.new { "a", "src/b", "gen/c", [".gitattributes"] = "gen/** merge=derived\n" }
  end)

  it("warns where `since` has no merge base, until the clone is deepened as it says", function()
    repo:sh("git checkout -qb topic; echo 1 >a; git commit -qam 1; git checkout -q -; echo 2 >src/b; git commit -qam 2")
    local clone = Repo.at(shell.directory())
    clone:sh(("git clone -q --depth 1 --no-single-branch -b topic file://%s ."):format(repo.root))
    local since = "origin/" .. repo:sh("git branch --show-current"):sub(1, -2)
    for _, backend in ipairs { "auto", "command" } do
      local result = clone:changed({ since = since }, backend)
      assert.same({ "a", "src/b" }, result.files)
      expect.warning(result.warnings, nil, nil, "git fetch --unshallow")
      expect.warning(clone:changed({ since = since, to = "HEAD" }, backend).warnings, nil, nil, "no merge base")
    end
    clone:sh("git fetch -q --unshallow")
    local result = clone:changed { since = since }
    assert.same({ { "a" }, {} }, { result.files, result.warnings })
    assert.same({}, clone:changed({ since = "NONE" }).warnings)
  end)

  it("counts a staged move by both names with `since`", function()
    repo:sh("git mv a z")
    assert.same({ { path = "z", status = "renamed", from = "a" } }, repo:changed().changes)
    for _, staged in ipairs { false, true } do
      local result = repo:changed { since = "HEAD", staged = staged }
      assert.same({ { path = "a", status = "deleted" }, { path = "z", status = "added" } }, result.changes)
      assert.equal(repo:head(), result.base)
    end
  end)

  it("calls work that was moved among the exhaust deleted, and a conflict conflicted", function()
    repo:sh("git checkout -qb topic; echo 1 >a; git commit -qam 1; git checkout -q -; echo 2 >a; git commit -qam 2")
    repo:sh("! git merge -q topic; git mv src/b gen/b")
    local expected = { { path = "a", status = "conflicted" }, { path = "src/b", status = "deleted" } }
    for _, options in ipairs { {}, { staged = true }, { since = "HEAD~" } } do
      assert.same(expected, repo:changed(options, "native").changes)
      assert.same(expected, repo:changed(options, "command").changes)
    end
  end)

  it("judges a range by the declarations at its end, and does not look at the work tree", function()
    repo:write({ "a", "gen/c" }):commit():write({ [".gitattributes"] = "a merge=derived\n" }):commit():write { "src/b" }
    local result = repo:changed { since = "HEAD~2", to = "HEAD~" }
    assert.same({ { "a" }, "gen/c" }, { result.files, result.excluded[1].path })
    assert.same({ to = repo:sh("git rev-parse HEAD~"):sub(1, -2) }, { to = result.to, dirty = result.dirty })
    assert.same({ ".gitattributes", "gen/c" }, repo:changed({ since = "HEAD~2", to = "HEAD" }).files)
  end)

  it("opens an untracked directory that a pathspec takes only a part of, and counts only what it takes", function()
    repo:write { "new/x.c", "new/y.h", "new/sub/z.c", "gen/c" }
    for specs, files in pairs {
      [{ "new" }] = { "new/" },
      [{ "new/sub" }] = { "new/sub/" },
      [{ "*.c" }] = { "new/sub/z.c", "new/x.c" },
      [{ "new", ":!*.h" }] = { "new/sub/", "new/x.c" },
    } do
      local result = repo:changed { paths = specs }
      assert.same({ files, {}, true }, { result.files, result.counts, result.dirty }, specs[1])
    end
  end)

  it("takes an absolute pathspec, through a link too, and a submodule as a directory", function()
    local link = shell.directory() .. "/link"
    repo:write({ "a", "src/b" }):sh("ln -s . self; ln -s $PWD " .. link)
    repo:sh("git update-index --add --cacheinfo 160000," .. repo:head() .. ",module")
    assert.same({ "src/b" }, repo:changed({ paths = { link .. "/src" } }).files)
    assert.same({ "self" }, repo:changed({ paths = { repo.root .. "/self" } }).files)
    assert.same({ "module" }, repo:changed({ paths = { "module/", "a/" }, staged = true }).files)
  end)

  it("lists from the directory that was opened", function()
    repo:write({ "a", "src/new/x", "gen/c" }):sh("git mv src/b src/c")
    local opened <close> = assert(mjchanged.open(repo.root .. "/src"))
    assert.equal("src/", opened:prefix())
    local result = opened:changed { relative = true, paths = { ".." } }
    assert.same(
      { { path = "c", from = "b", status = "renamed" }, { path = "new/", status = "untracked" } },
      result.changes
    )
    assert.same({}, result.excluded)
    assert.same({ "x" }, Repo.at(repo.root .. "/src/new"):changed({ relative = true }).files)
  end)

  it("leaves out only `changes` with files_only", function()
    repo:write({ "a", "src/new/x", "gen/c" }):sh("git mv src/b src/c")
    local whole = repo:changed()
    assert.equal(3, #whole.changes)
    whole.changes = nil
    assert.same(whole, repo:changed { files_only = true })
  end)

  it("refuses what it cannot do, by name", function()
    for words, options in pairs {
      ["'staged'"] = { since = "HEAD", to = "HEAD", staged = true },
      ["needs 'since'"] = { to = "HEAD" },
      ["'top'"] = { paths = { ":/src" } },
      ["'icase'"] = { paths = { ":(exclude,icase)src" } },
      ["'attr'"] = { paths = { ":(attr:text)" } },
      ["lacks the ')'"] = { paths = { ":(exclude" } },
      ["is empty"] = { paths = { "" } },
      ["NUL"] = { paths = { "a\0b" } },
      ["'/' is outside"] = { paths = { "/" } },
    } do
      expect.failure("invalid", words, repo:changed(options))
    end
    expect.failure("bad-revision", "nowhere", repo:changed { since = "HEAD", to = "nowhere" })
    for _, paths in ipairs { "src", { 1 } } do
      assert.error_matches(function()
        repo:changed { paths = paths }
      end, "'paths' must be a list of strings")
    end
  end)

  it("narrows no record", function()
    local ws <close> = repo:write({ "a", "src/b" }):workspace()
    local written = assert(ws:write("checkpoint", { paths = { "src" }, staged = true, relative = true }))
    assert.same({ "a", "src/b" }, written.changed.files)
  end)

  it("warns of each such option that a built-in kind is given, even where it writes nothing", function()
    local ws <close> = repo:write({ "a" }):workspace()
    local body = "# Objective\na\n# Current State\nb\n# Next Action\nc\n"
    assert(ws:start_session {})
    for _, kind in ipairs { "checkpoint", "handover", "session", "session" } do
      local written =
        assert(ws:write(kind, { body = body, to = "HEAD", staged = true, paths = { "b" }, if_none = "ignore" }))
      local messages = ""
      for _, warning in ipairs(written.warnings) do
        messages = messages .. warning.message .. "\n"
      end
      for _, option in ipairs { "to", "staged", "paths" } do
        expect.contains(messages, ("the kind '%s' ignores the option '%s'"):format(kind, option))
      end
    end
  end)
end)
