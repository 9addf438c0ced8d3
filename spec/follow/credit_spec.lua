local Agent = require("spec.support.agent")

local HOUR = 60 * 60

for _, backend in ipairs { "native", "command" } do
  describe("on the " .. backend .. " back end, a followed session", function()
    local repo, one, two
    before_each(function()
      repo = Agent.repository()
      one, two = Agent.start(repo, "one", backend), Agent.new(repo, "two", backend)
    end)

    it("names what its tools change, adds and deletes, file by file", function()
      one:edit("a")
      one:run("rm b; git mv c moved; mkdir -p new/deep; echo 1 >new/deep/file; echo 1 >gen/x; chmod +x d")
      repo:write { "new/other" }
      assert.equal("a b c d moved new/deep/file", one:finish())
    end)

    it("leaves a person's edits and commits out, and counts them", function()
      repo:write { "b" }
      local finish = one:begin { "a" }
      repo:write { "a", "c" }
      finish()
      repo:write({ "d" }):sh("git commit -qm own d")
      one:run("git commit -qam all")
      assert.equal("a", one:finish())
      local record = one:records()[1]
      assert.same({ repo:head():sub(1, 7) }, record.fields.commits)
      assert.matches("\n# mjchanged/1 excluded=3 others=3\n", require("spec.support.shell").read(record.path))
    end)

    it("gives a named path to the edit, and a path of two shells to both, as uncertain", function()
      local first = one:begin()
      repo:write { "a" }
      two:edit("b")
      local second = two:begin()
      repo:write { "c", "a" }
      first()
      repo:write { "d" }
      second()
      assert.same({ "a c?", "a? b c? d" }, { one:finish(), two:finish() })
    end)

    it("does not name what it took back, unless it was committed or another changed it between", function()
      one:edit("a")
      one:run("git checkout -q a")
      one:run("echo 1 >>b; git commit -qam b")
      one:run("git revert --no-edit HEAD")
      one:edit("c")
      repo:write { "c" }
      one:run("git checkout -q c")
      assert.equal("b c", one:finish())
    end)

    it("names what it took back from the work tree alone, or after a person had committed it", function()
      one:run("cp a b c .git; echo 1 | tee -a a b c; git add a")
      repo:sh("git commit -qm b b")
      one:run("cp .git/a .git/b .git/c .")
      assert.equal("a b", one:finish())
    end)

    it("does not name a person's change that it stashes and brings back", function()
      repo:write({ "a", "b" }):sh("git add b")
      one:run("git stash -q")
      one:run("git stash pop -q --index")
      assert.equal("", one:finish())
    end)

    it("nor one that it only stashes", function()
      repo:write { "a", "new" }
      one:run("git stash -qu")
      assert.equal("", one:finish())
    end)

    it("names its own work that it stashes", function()
      one:edit("a")
      one:run("git stash -q")
      assert.equal("a", one:finish())
    end)

    it("does not name an ignored file that a checkout shows for a while", function()
      repo:write({ [".gitignore"] = ".env\n" }):commit():write { ".env" }
      two:send("start")
      one:send("end")
      two:send("end")
      one:send("start")
      one:run("git checkout -q HEAD~")
      one:run("git checkout -q main")
      assert.equal("", one:finish())
    end)

    it("leaves to another session's shell what an edit that is refused names", function()
      one:begin { "a" }
      two:run("echo 1 >>a")
      assert.same({ "a?", "" }, { two:finish(), one:finish() })
    end)

    it("does so too where the edit fails, and is unsure of what a person changed meanwhile", function()
      one:send("before", { paths = { "a", "b" } })
      repo:write { "b" }
      local finish = two:begin()
      repo:write { "a" }
      one:send("after", { paths = { "a", "b" }, failed = true })
      finish()
      assert.same({ "a?", "b?" }, { two:finish(), one:finish() })
    end)

    it("leaves that to it too where the edit is approved later, and keeps its own", function()
      local finish = one:begin { "a" }
      two:run("echo theirs >>a")
      repo:sh("sed -i 1iown a")
      finish()
      local found = repo:workspace():blame { path = "a" }
      assert.same({ "one", "two" }, { found.sessions[1].worker, found.sessions[2].worker })
      assert.same({ nil, true }, { found.hunks[1].uncertain, found.hunks[3].uncertain })
    end)

    it(
      "does not name what changed while its call waited for approval, but names a directory that it moves in",
      function()
        repo:write { ["../outside-" .. backend .. "/old"] = "old\n" }
        local clock = require("mjchanged")._internal.system
        local microseconds = clock.microseconds
        Agent.later(2, function()
          one:send("before", { call = "slow" })
        end)
        repo:sh(("mv ../outside-%s in"):format(backend))
        clock.microseconds = function()
          return microseconds() + 10 * 1000000
        end
        finally(function()
          clock.microseconds = microseconds
        end)
        one:send("after", { call = "slow", duration = 1 })
        for path, duration in pairs { a = 1, b = 9 } do
          one:send("before", { call = path })
          repo:write { path }
          one:send("after", { call = path, duration = duration })
        end
        assert.equal("b in/old", one:finish())
      end
    )

    it("names the path that an edit turns out to have changed", function()
      one:send("before", { paths = { "x" } })
      repo:write { "a" }
      one:send("after", { paths = { "x" }, edited = { "a" } })
      assert.equal("a", one:finish())
    end)

    it("goes on past a provisional end only while a call of that turn is in the background", function()
      one:begin(nil, true)()
      one:send("end", { provisional = true })
      repo:write { "a" }
      one:send("prompt")
      one:send("end", { provisional = true })
      assert.equal("a?", one:named())
    end)

    it("names what is below a directory that an edit names, and takes an empty list for none", function()
      local finish = one:begin { "new/" }
      repo:write { "new/deep/file", "newer" }
      finish()
      finish = one:begin {}
      repo:write { "a" }
      finish()
      assert.equal("a new/deep/file", one:finish())
    end)

    it("is unsure of a step that the reflog does not explain, and of no other", function()
      repo:sh("git config core.logAllRefUpdates false; rm -r .git/logs")
      one:send("prompt")
      one:run("echo 1 >>a")
      repo.upstream:write({ "b" }):commit()
      one:run("git pull -q")
      one:run("echo 1 >>c")
      assert.equal("a b? c", one:finish())
    end)

    it("names another's change that it throws away", function()
      repo:write { "a" }
      one:run("git checkout -q a")
      assert.equal("a", one:finish())
    end)

    it("does not name what it pulls, and follows a path that the pull renames", function()
      one:run("echo 1 >>a; git commit -qam a")
      repo.upstream:write({ "b" }):sh("git mv a renamed; git commit -qam theirs")
      one:run("git pull -q --rebase")
      assert.equal("a renamed", one:finish())
    end)

    it("names what one call leaves on another branch", function()
      one:run("git switch -qc topic; echo 1 >>a; git commit -qam a; git switch -q main")
      assert.equal("a", one:finish())
    end)

    it("does not name what differs between branches that it switches to", function()
      repo:sh("git switch -qc topic; echo 1 >>a; git commit -qam a; git switch -q main")
      one:run("git switch -q topic; echo 1 >>b")
      assert.equal("b", one:finish())
    end)

    it("sees an edit that keeps the size and the time", function()
      repo:write { a = "first\n" }
      repeat -- until a look trusts the file's times
        one:send("prompt")
      until repo:read(".git/mjchanged/journal/main.look"):find('"stamps":{"a"', 1, true)
      one:run("touch -r a .git/time; echo other >a; touch -r .git/time a")
      assert.equal("a", one:finish())
    end)

    it("counts a change in a submodule as the submodule", function()
      repo:sh("git -c protocol.file.allow=always submodule -q add " .. repo.upstream.root .. " sub")
      repo:commit()
      one.backend = backend == "native" and "auto" or backend -- it leaves submodules to git
      one:edit("sub/a")
      assert.equal("sub", one:finish())
    end)

    it("names the target of a link that it edits", function()
      repo:sh("ln -s a link")
      one:edit("link")
      assert.equal("a", one:finish())
    end)

    describe("with events that do not pair,", function()
      it("opens at any event", function()
        repo:write { "b" }
        two:edit("a")
        assert.equal("a", two:finish())
      end)

      it("runs an after-event's call from the last look", function()
        repo:write { "a" }
        one:send("after")
        assert.equal("a", one:finish())
      end)

      it("makes up for a lost before-event where another session has looked since", function()
        repo:write { "a" }
        two:send("start")
        one:send("after")
        assert.equal("a?", one:finish())
      end)

      it("does so too where the change went to another's shell, but takes nothing from an edit", function()
        local finish = two:begin()
        repo:write { "a" }
        finish()
        two:edit("b")
        one:send("after")
        assert.equal("a?", one:finish())
      end)

      it("and where the after-event is its first", function()
        repo:write { "a", "b" }
        one:send("prompt")
        two:send("after", { paths = { "a" } })
        assert.equal("a?", two:finish())
      end)

      it("is unsure of a call whose first look failed", function()
        repo:write({ "a" }):sh("mv .git/index .git/whole; echo broken >.git/index")
        local finish = one:begin()
        repo:sh("mv .git/whole .git/index; echo 1 >>b")
        finish()
        assert.equal("a? b?", one:finish())
      end)

      it("does not take what its shell generates for an edit that was refused", function()
        one:begin { "gen/x", "a" }
        assert.same({}, one:run("echo 1 | tee gen/x a").hand_edited)
        local edit, shell = one:begin { "gen/y" }, one:begin()
        repo:write { "gen/y" }
        edit()
        shell()
        assert.equal("a", one:finish())
        assert.same({ "gen/y" }, one:records()[1].hand_edited)
      end)

      it("is unsure of a tree that it first sees in mid-call", function()
        one:send("end")
        repo:write { "a", "b" }
        two:send("after")
        assert.equal("a? b?", two:finish())
      end)

      it("stops a call with no after-event at the next prompt, and is unsure of it", function()
        one:begin()
        repo:write { "a" }
        one:send("prompt")
        repo:write { "b" }
        assert.equal("a?", one:finish())
      end)

      it("pairs calls that have no ids by their paths", function()
        one:send("before")
        one:send("before", { paths = { "a" } })
        one:send("after", { paths = { "a" } })
        repo:write { "b" }
        one:send("after")
        repo:write { "c" }
        assert.equal("b", one:finish())
      end)

      it("lets a background call run until two hours pass with no event", function()
        one:begin(nil, true)()
        one:send("idle")
        repo:write { "a" }
        Agent.later(3 * HOUR, function()
          two:send("start")
          repo:write { "b" }
          assert.equal("a?", one:finish())
        end)
      end)

      it("is closed by the next start after a silent day, without the work that came later", function()
        one:edit("a")
        repo:write({ "b" }):commit()
        Agent.later(23 * HOUR, function()
          two:send("start")
          assert.equal("", one:named())
        end)
        Agent.later(25 * HOUR, function()
          two:send("start")
        end)
        assert.same({ "a", "interrupted" }, { one:named(), one:records()[1].fields.outcome })
      end)
    end)

    describe("in several work trees,", function()
      local other
      before_each(function()
        other = repo.root .. "-other"
      end)

      it("names its work in each, and outlasts git clean", function()
        one:edit("a")
        one:run("git clean -qfdx; git worktree add -qb topic " .. other)
        one:edit(other .. "/b")
        one.cwd = other
        one:run("echo 1 >>c; git commit -qam c")
        repo:write { "d" }
        one.cwd = repo.upstream.root
        assert.equal("a b c", one:finish())
      end)

      it("is unsure of what it finds where its shell has gone back to a tree", function()
        repo:sh("git worktree add -qb topic " .. other)
        one.cwd = other
        local finish = one:begin()
        repo:write { "a" }
        two:send("start")
        repo:write { "b" }
        one.cwd = repo.root
        finish()
        assert.equal("a? b?", one:finish())
      end)

      it("names what its shell did in a new tree before another session looked there", function()
        local finish = one:begin()
        repo:sh(("git worktree add -qb topic %s; echo 1 >>%s/a"):format(other, other))
        one.cwd, two.cwd = other, other
        two:send("start")
        finish()
        assert.equal("a?", one:finish())
      end)

      it("is unsure of what differs in a new tree that has an old one's name", function()
        repo:sh("git branch old; echo 1 >>e; git commit -qam e; git worktree add -qb topic " .. other)
        one.cwd = other
        one:run("echo 1 >>a; git commit -qam a")
        one:run(("cd %s; git worktree remove -f %s; git worktree add -q %s old"):format(repo.root, other, other))
        assert.equal("a e?", one:finish())
      end)

      it("does not take a work tree inside its own for a file", function()
        one:run("git worktree add -qb topic trees/inner")
        one.cwd = repo.root .. "/trees/inner"
        one:edit("a")
        assert.equal("a", one:finish())
        assert.equal("topic", one:records()[1].fields.branch)
      end)

      it("nor the removal of that tree for a deleted file", function()
        one:run("git worktree add -qb topic trees/inner; echo 1 >>a")
        one:run("git worktree remove trees/inner")
        assert.equal("a", one:finish())
      end)

      it("keeps its work, its verdicts and its handover when the tree is removed", function()
        repo:sh("git worktree add -qb topic " .. other)
        one.cwd = other
        one:run("echo 1 >>a; echo 1 >>gen/x; mjchanged handover --key one -m 'a note'")
        repo:sh("git worktree remove --force " .. other)
        assert.matches("has been removed or moved", one:send("end").warnings[1].message)
        assert.same({ "a", "a note\n" }, { one:named(), one:records()[1].body })
      end)

      it("goes on in a tree that has been moved", function()
        repo:sh("git worktree add -qb topic " .. other)
        one.cwd = other
        one:edit("a")
        repo:sh(("git worktree move %s %s-moved"):format(other, other))
        one.cwd = other .. "-moved"
        one:edit("b")
        assert.equal("a b", one:finish())
      end)
    end)
  end)
end
