local Agent = require("spec.support.agent")

for _, backend in ipairs { "native", "command" } do
  describe("on the " .. backend .. " back end, a session", function()
    local repo, one
    before_each(function()
      repo = Agent.hooked_repository(backend)
      one = Agent.start(repo, "one", backend)
    end)

    -- Commits what is left, and gives the session's lines in a file, and what its records name.
    local function outcome(path)
      repo:sh("git add -A; git commit -q --allow-empty -m rest")
      local ws <close> = repo:workspace { backend = backend }
      local lines = {}
      for _, hunk in ipairs(assert(ws:blame { path = path, text = true }).hunks) do
        lines[#lines + 1] = hunk.session and table.concat(hunk.text, " ") .. (hunk.uncertain and "?" or "")
      end
      return { table.concat(lines, " "), one:finish() }
    end

    local STASH = "sed -i '9a theirs' a; git stash -q"
    local SIDE = "git switch -qc side; sed -i '9a theirs' a; git commit -qam side; "
    local BRANCH = SIDE .. "git switch -q main"
    local LONGER = SIDE .. "sed -i s/theirs/later/ a; git commit -qam later; git switch -q main"

    for how, case in pairs {
      ["types what an old stash has"] = { STASH, "sed -i '9a theirs' a" },
      ["applies a stash"] = { STASH, "git stash apply -q" },
      ["types and stages what a branch has"] = { BRANCH, "sed -i '9a theirs' a; git add a" },
      ["restores a branch's file"] = { BRANCH, "git restore -s side -- a" },
      ["restores an earlier version"] = { SIDE .. "git checkout -q main a; git commit -qm back", "git restore -s @~ a" },
      ["picks an earlier commit of a branch"] = { LONGER, "git cherry-pick -n side~" },
      ["picks a commit and unstages it"] = { BRANCH, "git cherry-pick -n side; git reset -q" },
    } do
      it("gets the path as uncertain, and no line, if it " .. how, function()
        repo:sh(case[1])
        one:run(case[2])
        assert.same({ "", "a?" }, outcome("a"))
      end)

      it("keeps the lines that it adds as it " .. how, function()
        repo:sh(case[1])
        one:run(case[2] .. "; sed -i '2a own' a")
        assert.matches(how:find("earlier version") and "^own" or "^own$", outcome("a")[1])
      end)
    end

    it("gets nothing of a popped stash that it commits a part of", function()
      repo:sh("echo theirs >>a; echo theirs >>b; git stash -q")
      one:run("git stash pop -q; git add b; git commit -qm part")
      assert.equal("", outcome("a")[1])
    end)

    for script, expected in pairs {
      ["git add -f hidden"] = { "hidden", "hidden" },
      ["mv hidden shown"] = { "shown", "shown" },
      ["mv a z; mv b a; mv z b"] = { "a", "a b" },
    } do
      it("gets no line that was written before its call, by: " .. script, function()
        repo:sh("echo hidden >>.git/info/exclude; echo theirs >hidden; touch -d '-1 min' hidden a b")
        one:run(script)
        assert.same({ "", expected[2] }, outcome(expected[1]))
      end)
    end

    it("gets no line of a file that it moves onto another", function()
      one:run("mv a b; echo own >>b")
      assert.same({ "own", "a b" }, outcome("b"))
    end)

    local CONFLICT = "git switch -qc side; sed -i '9a theirs' a; echo theirs >>b; git commit -qam side; "
      .. "git switch -q main; sed -i '9a ours' a; git commit -qam ours; "
    local RESOLVE = "sed -i '/^[<>]/d; s/^==*$/own/' a; git add a; GIT_EDITOR=: git %s --continue"
    for _, command in ipairs { "merge", "rebase", "cherry-pick" } do
      for how, separator in pairs { ["in one call"] = "; ", ["in a later call"] = "\n" } do
        it(("gets just its own lines of a %s's conflict that it settles %s"):format(command, how), function()
          repo:sh(CONFLICT .. (command == "rebase" and "git switch -q side" or ":"))
          local start = ("git %s %s || :"):format(command, command == "rebase" and "main" or "side")
          for call in (start .. separator .. RESOLVE:format(command)):gmatch("[^\n]+") do
            one:run(call)
          end
          assert.same({ "own", "a" }, outcome("a"))
        end)
      end
    end
  end)
end
