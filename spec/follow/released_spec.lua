-- fixtures/journal-1 is what the release of mjchanged-journal/1 left in a git directory: the session "open" in
-- mid-call, the record of "ended" that waits, and its copy of the record of "spare", whose commit was given up.
local Agent = require("spec.support.agent")
local Repo = require("spec.support.repo")
local identity = require("mjchanged.records.identity")
local records = require("spec.support.records")
local shell = require("spec.support.shell")

local AS_IT_WAS = [[
  export GIT_AUTHOR_DATE='1700000000 +0000' GIT_COMMITTER_DATE='1700000000 +0000'
  git init -q -b main; echo .ai/local/ >.gitignore; for f in a b c d e; do seq -f "$f %%g" 5 >$f; done
  git add .; git commit -qm first; git reset -q
  echo spare >>d; echo ended | tee -a a >>b; echo open >>c
  cp -r %s/fixtures/journal-1 .git/mjchanged
  sed -i 's/^worktree_id: .*/worktree_id: "%s"/' .git/mjchanged/*/*.md
  printf '#!/bin/sh\nmjchanged -q attach\n' >.git/hooks/pre-commit; chmod +x .git/hooks/pre-commit]]

describe("a journal in the format mjchanged-journal/1", function()
  local repo, open, ended
  before_each(function()
    repo = Repo.at(shell.directory())
    repo:sh(AS_IT_WAS:format(shell.quote(require("lfs").currentdir()), identity.worktree_id(repo.root)))
    open, ended = Agent.new(repo, "open"), Agent.new(repo, "ended")
  end)

  it("has its session go on in mid-call, with its work and its handover", function()
    repo:sh("echo later >>e")
    assert.same({}, open:send("after", { call = "2" }).warnings)
    repo:sh("git add c e; git commit -qm work")
    assert.same({ "c e", "Half done.\n" }, { open:finish(), open:records()[1].body })
    assert.equal("open", repo:workspace():blame({ path = "e" }).sessions[1].worker)
  end)

  it("has its record that waits go into commits file by file", function()
    open:send("end")
    local before = shell.read(ended:records()[1].path)
    repo:sh("echo 1 >>e; git add e; git commit -qm other")
    assert.equal(before, shell.read(ended:records()[1].path))
    repo:sh("git add b; git commit -qm b")
    assert.equal("a | b", ended:named())
    repo:sh("echo more >>a; git add a; git commit -qm a")
    assert.same({ "b | a?", "Both files are done.\n" }, { ended:named(), ended:records()[2].body })
    assert.equal(2, #repo:files_in(records.SESSIONS))
  end)

  it("has that record come late for a commit that ran no hook", function()
    open:send("end")
    repo:sh("git add a b; git commit -qnm unhooked; echo 1 >>e; git add e; git commit -qm other")
    assert.same({ "a b", false }, { ended:named(), ended:records()[1].waiting })
    assert.equal("ended", repo:json("log --commit HEAD~")[1].worker)
  end)

  it("loses no record whose commit was given up", function()
    repo:sh("git add d; git commit -qm d")
    assert.equal("spare", repo:json("log --commit HEAD")[1].worker)
    assert.same({}, repo:files_in(".git/mjchanged/attached"))
  end)
end)
