-- With the native back end, `report` has git count lines, but git runs no program that the repository names.
local Repo = require("spec.support.repo")
local review = require("spec.support.review")
local shell = require("spec.support.shell")

-- Each sets a trap, which is `$RUN`, and the git command that springs it.
local TRAPS = {
  ["a monitor"] = { 'git config core.fsmonitor "$RUN"', "status" },
  ["a clean filter"] = { 'git config filter.x.clean "$RUN"', "diff main" },
  ["a filter process"] = { 'git config filter.x.process "$RUN"', "diff main" },
  ["a filter in an included file"] = {
    'git config -f .git/more filter.x.clean "$RUN"; git config include.path more',
    "diff main",
  },
  ["a textconv"] = { 'git config diff.x.textconv "$RUN"', "diff main" },
  ["a diff driver"] = { 'git config diff.x.command "$RUN"', "diff main" },
  ["an external diff"] = { 'git config diff.external "$RUN"', "diff main" },
  ["a hook"] = { 'mkdir -p .git/hooks; cp "$RUN" .git/hooks/post-index-change', "add a" },
  ["a nested repository's monitor"] = {
    'git init -q sub; git -C sub commit -q --allow-empty -m a; git -C sub config core.fsmonitor "$RUN"',
    "-C sub status",
  },
}

describe("report, with the native back end,", function()
  local home, repo

  before_each(function()
    home = shell.directory()
    shell.write(home .. "/run", ("#!/bin/sh\ntouch %s/ran\nexit 1\n"):format(home))
    shell.must("chmod +x run", { cwd = home })
    repo = review.branch { a = "one\n", [".gitattributes"] = "a filter=x diff=x\n" }
  end)

  local function has_run()
    return shell.run("test -e ran", { cwd = home }).code == 0
  end

  for name, trap in pairs(TRAPS) do
    it("counts lines without running " .. name, function()
      repo:write({ a = "one\ntwo\n" }):commit():write { a = "one\ntwo\nthree\n", new = "new\n" }
      repo:sh(trap[1], { env = { RUN = home .. "/run" } })
      assert.equal(3, repo:json("--backend native report --since main").work.added)
      assert.equal(1, repo:json("--backend native report --since main --to HEAD").work.added)
      assert.is_false(has_run())
      repo:sh("git " .. trap[2] .. " || :")
      assert.is_true(has_run())
    end)
  end

  it("fetches nothing that a partial clone lacks", function()
    repo:write({ a = "two\n" }):commit():sh("git config uploadpack.allowFilter true")
    local clone = Repo.at(shell.directory())
    clone:sh(("git clone -q --filter=blob:none file://%s ."):format(repo.root), { env = { GIT_NO_LAZY_FETCH = "0" } })
    clone:sh("git config remote.origin.uploadpack " .. home .. "/run")
    local report = clone:json("--backend native report --since origin/main --to HEAD")
    assert.matches("^no lines are counted: git diff failed", report.warnings[1].message)
    assert.is_false(has_run())
    clone:sh("GIT_NO_LAZY_FETCH=0 git diff origin/main || :")
    assert.is_true(has_run())
  end)

  it("still reads line ends, modes and attributes as the repository says", function()
    repo:sh("git config core.autocrlf true; git config core.fileMode false; chmod +x a")
    repo:write { a = "one\r\ntwo\r\n", data = "text\n", [".git/info/attributes"] = "data -diff\n" }
    local report = repo:mj("--backend native report --format html").out
    assert.same({ 1, 0 }, { repo:json("report").work.added, repo:json("report").work.removed })
    assert.equal(repo:mj("--backend command report --format html").out, report)
    assert.equal("data -diff\n", repo:read(".git/info/attributes"))
  end)
end)
