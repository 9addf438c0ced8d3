local Agent = require("spec.support.agent")
local expect = require("spec.support.expect")
local records = require("spec.support.records")
local shell = require("spec.support.shell")

for _, backend in ipairs { "native", "command" } do
  describe("on the " .. backend .. " back end, attach", function()
    local ATTACH = "mjchanged --backend " .. backend .. " attach"
    local repo, agent

    local function hook(script)
      repo:write({ [".git/hooks/pre-commit"] = "#!/bin/sh\n" .. script .. "\n" }):sh("chmod +x .git/hooks/pre-commit")
    end

    -- How many records a commit adds.
    local function carried(commit)
      local script = "git show --format= --name-only --diff-filter=A %s -- " .. records.SESSIONS
      return #shell.split(repo:sh(script:format(commit or "HEAD")), "\n")
    end

    local function is_linked(commit)
      return repo:json("log --worker one --commit " .. commit)[1] ~= nil
    end

    local function ended_after(...)
      for _, path in ipairs { ... } do
        agent:edit(path)
      end
      agent:send("end")
    end

    before_each(function()
      repo = Agent.repository()
      agent = Agent.start(repo, "one", backend)
      hook(ATTACH)
    end)

    it("gives each commit a record of just its own part, and stages nothing else", function()
      ended_after("a", "b")
      repo:write({ "c", "new" }):sh("git add c; git commit -qm unrelated")
      assert.same({ 0, true }, { carried(), agent:records()[1].waiting })
      repo:sh("echo more >>a; git add a; git commit -qm a")
      assert.same({ 1, { "b", "new" } }, { carried(), repo:git_status() })
      assert.equal("b | a", agent:named(), "the rest goes on waiting")
      repo:sh("git commit -qam b")
      assert.same({ 1, "a | b" }, { carried(), agent:named() })
      assert.same({ false, true, true }, { is_linked("HEAD~2"), is_linked("HEAD~"), is_linked("HEAD") })
      Agent.later(8 * 24 * 60 * 60, function()
        assert(repo:workspace():attach())
      end)
      assert.same({}, repo:files_in(".git/mjchanged"))
    end)

    it("writes a record at each commit of a running call", function()
      agent:edit("a")
      agent:run("git commit -qam a; echo 1 >>b; git commit -qam b; echo 1 >>c")
      assert.same({ 1, 1 }, { carried("HEAD~"), carried() })
      assert.equal("a | b | c", agent:finish())
      assert.equal(agent:records()[1].conversation, agent:records()[3].conversation)
    end)

    it("leaves no further record of a session that ends with a commit", function()
      agent:run("rm a; git mv b moved; git commit -qam all")
      assert.equal("a b moved", agent:finish())
    end)

    it("leaves a session open whose paths are not staged", function()
      local other = Agent.start(repo, "two", backend)
      other:edit("b")
      agent:run("echo 1 >>a; git add a; git commit -qm a")
      assert.same({ "a", "" }, { agent:named(), other:named() })
      assert.equal("b", other:finish())
    end)

    it("does not take the edits that a hook manager has put aside for the session's", function()
      hook("git diff >.git/aside; git checkout -q .; " .. ATTACH .. "; git apply .git/aside")
      repo:write { "e" }
      agent:edit("b")
      agent:run("echo 1 >>a; git add a; git commit -qm a")
      assert.equal("a | b", agent:finish())
    end)

    it("nor those in a file that a person had partly staged", function()
      hook("git diff >.git/aside; git checkout -q .; " .. ATTACH .. "; git apply .git/aside")
      repo:sh("echo 1 >>e; git add e; echo 2 >>e")
      agent:run("echo 1 >>a; git add a; git commit -qm a")
      assert.equal("a", agent:finish())
    end)

    it("takes another tree's record only with the content that it left", function()
      agent.cwd = repo.root .. "-other"
      repo:sh("git worktree add -qb topic " .. agent.cwd)
      ended_after("a")
      repo:write({ "a" }):sh("git commit -qam other")
      assert.equal(0, carried())
      repo:sh(("cp %s/a a; git commit -qam same"):format(agent.cwd))
      assert.equal(1, carried())
    end)

    it("works in a linked work tree, where git gives its hooks GIT_DIR", function()
      agent:edit("b")
      agent.cwd = repo.root .. "-other"
      repo:sh("git worktree add -qb topic " .. agent.cwd)
      agent:run("echo 1 >>a; git commit -qam a")
      repo:sh("git merge -q topic")
      assert.same({ 1, "a | b" }, { carried(), agent:finish() })
    end)

    it("does not hide what one call commits in a tree that it has just made", function()
      local finish, other = agent:begin(), repo.root .. "-other"
      repo:sh(("git worktree add -qb topic %s; cd %s; echo 1 >>a; git commit -qam a"):format(other, other))
      agent.cwd = other
      finish()
      assert.equal("a?", agent:finish())
    end)

    it("does not hide what a call with no before-event commits", function()
      agent:edit("a")
      repo:write({ "b" }):commit()
      agent:send("after")
      assert.same({ "a | b", true }, { agent:finish(), is_linked("HEAD") })
    end)

    it("writes a record that follows the umask, and that a sparse checkout does not hide", function()
      ended_after("a")
      repo:sh("umask 027; git commit -qam a")
      assert.equal("640\n", repo:sh("stat -c %a " .. records.SESSIONS .. "/*"))
      repo:sh("git sparse-checkout set lib; test ! -e .ai")
      agent.backend = "auto" -- the native one leaves a sparse checkout to git
      assert.same({ "a", true }, { agent:named(), is_linked("HEAD") })
      assert.equal("one", repo:json("show " .. agent:records()[1].path).worker)
    end)

    it("works from a subdirectory", function()
      ended_after("a")
      repo:sh("git add a; cd gen; " .. ATTACH .. "; git commit -qnm a")
      assert.same({ 1, {} }, { carried(), repo:git_status() })
    end)

    it("takes a late record by hand, and with --all whatever waits", function()
      agent:run("echo 1 >>a; git commit -qnam a")
      agent:send("end")
      agent:run("mjchanged handover --key one -m 'only a note'")
      agent:send("end")
      ended_after("b")
      assert.equal(1, #shell.split(repo:sh(ATTACH), "\n"))
      assert.equal(3, #shell.split(repo:sh(ATTACH .. " --all"), "\n"))
      repo:sh("git commit -qm records")
      assert.equal(3, carried())
    end)

    it("leaves the records waiting in a commit of named paths", function()
      ended_after("a")
      repo:sh("git commit -qm a a")
      assert.same({ 0, {}, true }, { carried(), repo:git_status(), is_linked("HEAD") })
    end)

    for _, commit in ipairs { "git commit -qm a a", "git commit -qnam a" } do
      it("takes a record later, whose work went in by " .. commit, function()
        ended_after("a")
        repo:sh(commit .. "; echo 1 >>b; git commit -qam b")
        assert.same({ 0, 1, {} }, { carried("HEAD~"), carried(), repo:git_status() })
      end)
    end

    it("takes a record later whose work went into a branch's first commit", function()
      repo:sh("git switch -q --orphan new")
      agent = Agent.start(repo, "two", backend)
      ended_after("first")
      repo:sh("git add first; git commit -qnm first; echo 1 >next; git add next; git commit -qm next")
      assert.equal(1, carried())
    end)

    it("stages nothing as a hook when nothing else is staged", function()
      ended_after("a")
      repo:sh("git commit -qnam a; git commit -qm empty --allow-empty; git commit -q --amend --allow-empty -m other")
      assert.same({ 0, {} }, { carried(), repo:git_status() })
    end)

    it("says in one line what it has added as a hook", function()
      ended_after("a")
      local commit = shell.run("git commit -qam a", { cwd = repo.root })
      assert.same({ "", "mjchanged: added 1 record, of one\n" }, { commit.out, commit.err })
    end)

    it("writes no late record where HEAD has changed another place", function()
      ended_after("a")
      repo:sh("git checkout -q a; sed -i 1s/^/other/ a; git commit -qnam other")
      assert.equal("", repo:sh(ATTACH))
    end)

    it("nor where HEAD has only what it had at the session's start", function()
      repo:sh("echo person >>a")
      local finish = agent:begin { "a" }
      repo:sh("git checkout -q a")
      finish()
      agent:send("end")
      assert.same({ "a" }, agent:records()[1].changed_files)
      assert.equal("", repo:sh(ATTACH))
      assert.equal(1, #shell.split(repo:sh(ATTACH .. " --all"), "\n"))
    end)

    it("carries a handover from after the last commit", function()
      agent:run("echo 1 >>a; git commit -qam a; mjchanged handover --key one -m late")
      repo:sh(ATTACH .. "; git commit -qm note")
      expect.contains(repo:sh("git show"), "\n+late\n")
    end)

    it("puts records in an ignored store without staging them", function()
      repo:write { [".git/info/exclude"] = ".ai/\n" }
      ended_after("a")
      repo:sh("git commit -qam a")
      assert.same({ 0, 1, 1 }, { carried(), #repo:files_in(records.SESSIONS), #agent:records() })
    end)

    for how, script in pairs {
      ["tried again"] = "git add a; ! git commit -qm a",
      ["tried again with -a"] = "! git commit -qam a",
      ["reset and made again"] = "git add a; ! git commit -qm a; cp a .git/a; git reset -q --hard; cp .git/a a",
    } do
      it("has one copy of a record when a commit is aborted and " .. how, function()
        ended_after("a")
        hook(ATTACH .. "; exit 1")
        repo:sh(script)
        hook(ATTACH)
        repo:sh("git commit -qam a")
        assert.same({ 1, 1, {} }, { carried(), #agent:records(), repo:git_status() })
      end)
    end

    it("keeps the record of an aborted commit out of an unrelated one", function()
      ended_after("a")
      hook(ATTACH .. "; exit 1")
      repo:sh("! git commit -qam a")
      hook(ATTACH)
      repo:write({ "b" }):sh("git add b; git commit -qm b")
      assert.same({ 0, { "a" }, true }, { carried(), repo:git_status(), agent:records()[1].waiting })
    end)

    it("does not attach a record again on another branch", function()
      ended_after("a")
      repo:sh("git switch -qc topic; git commit -qam a; git switch -q main; echo 1 >>a; git commit -qam other")
      assert.same({ 1, 0 }, { carried("topic"), carried() })
    end)

    it("nor one that was being committed while another tree's hook ran", function()
      local other = repo.root .. "-other"
      ended_after("a")
      repo:sh(("git worktree add -qb topic %s; git add a; %s; (cd %s; %s)"):format(other, ATTACH, other, ATTACH))
      assert.equal("", repo:sh(("git commit -qnm a; cd %s; %s --all"):format(other, ATTACH)))
      assert.same({ 1, 1 }, { carried(), #agent:records() })
    end)

    it("warns of a locked index, and of a store that cannot be written", function()
      ended_after("a")
      local locked = shell.run("git add a; : >.git/index.lock; " .. ATTACH, { cwd = repo.root })
      expect.exit(0, "git update-index failed", locked)
      expect.contains(locked.err, "index.lock")
      assert.same({}, repo:files_in(".ai"))
      local commit = shell.run("rm -rf .git/index.lock .ai; : >.ai; git commit -qm a", { cwd = repo.root })
      expect.exit(0, "warning", commit)
      repo:sh("rm .ai")
      assert.same({ 0, true }, { carried(), agent:records()[1].waiting })
    end)

    it("fails by hand, but never as a hook", function()
      hook(ATTACH .. " --no-such-flag")
      expect.exit(0, "no-such-flag", shell.run("git commit -qm a --allow-empty", { cwd = repo.root }))
      expect.exit(2, "no-such-flag", repo:mj("attach --no-such-flag"))
    end)
  end)
end
