local Agent = require("spec.support.agent")
local Repo = require("spec.support.repo")
local expect = require("spec.support.expect")
local records = require("spec.support.records")
local shell = require("spec.support.shell")

for _, backend in ipairs { "auto", "command" } do
  local repo, one, two

  local function blame(path, where, options)
    local ws <close> = (where or repo):workspace { backend = backend }
    options = options or {}
    options.path, options.text = path, true
    return ws:blame(options)
  end

  -- Each line that a session wrote, as "worker:text", with a "?" if that is uncertain.
  local function written(path, where, options)
    local found, words = assert(blame(path, where, options)), {}
    for _, hunk in ipairs(found.hunks) do
      for _, line in ipairs(hunk.session and hunk.text or {}) do
        words[#words + 1] = found.sessions[hunk.session].worker .. ":" .. line .. (hunk.uncertain and "?" or "")
      end
    end
    return table.concat(words, " ")
  end

  local function person(path, after, ...)
    Agent.insert(repo.root .. "/" .. path, after, ...)
  end

  local function workers_of(commit)
    local words = {}
    for i, record in ipairs(repo:json("log --kind session --backend " .. backend .. " --commit " .. commit)) do
      words[i] = record.worker
    end
    return table.concat(words, " ")
  end

  local function published()
    return repo:sh("git log -p --format= -- " .. records.SESSIONS)
  end

  describe("on the " .. backend .. " back end,", function()
    before_each(function()
      repo = Agent.hooked_repository(backend)
      one, two = Agent.new(repo, "one", backend), Agent.new(repo, "two", backend)
    end)

    describe("a line's writer", function()
      it("is the same before its commit, after it, and in a clone after a squash", function()
        person("a", 1, "early")
        one:type("a", 5, "if x then", "stop", "end")
        person("a", 12, "if y then", "stop", "end")
        two:run("sed -i 's/^a 20$/last/' a")
        local expected = "one:if x then one:stop one:end two:last"
        assert.equal(expected, written("a"))
        repo:commit()
        assert.equal(expected, written("a"))
        repo:run("sed -i 's/^a 3$/  a 3/; /^if x/i between' a"):commit()
        assert.equal(expected, written("a", Agent.squashed(repo)))
      end)

      it("is whoever wrote it as it now stands", function()
        one:type("a", 2, "first", "second", "third", "fourth")
        two:run("sed -i s/second/other/ a")
        repo:run("sed -i 's/third/mine/; s/fourth/  four th/' a"):commit()
        assert.equal("one:first two:other one:  four th", written("a"))
      end)

      it("is uncertain where two shells ran, and both sessions get a record", function()
        local finish = one:begin()
        two:run("echo either >>a")
        finish()
        repo:commit()
        assert.matches("^%l+:either%?$", written("a"))
        assert.same({ "a?", "a?" }, { one:named(), two:named() })
      end)

      it("outlasts a rename by anyone, before or after the commit", function()
        one:run("seq -f 'new %g' 2 >made")
        one:type("a", 2, "kept")
        one:send("end")
        repo:run("mv made moved; git mv a z"):commit()
        expect.lacks(published(), "made")
        repo:run("git mv moved again"):commit()
        local clone = Agent.squashed(repo)
        for _, where in ipairs { repo, clone } do
          assert.same({ "one:new 1 one:new 2", "one:kept" }, { written("again", where), written("z", where) })
        end
      end)

      local RENAME = "git mv %s %s; git commit -qm renamed"
      for how, story in pairs {
        ["by its session, in the same commit"] = function()
          one:type("a", 2, "own")
          one:run("git mv a z; git commit -qam both")
        end,
        ["by its session, in the same call"] = function()
          one:run("sed -i '2a own' a; git mv a z; git commit -qam both")
        end,
        ["in a later commit"] = function()
          one:type("a", 2, "own")
          repo:commit():sh(RENAME:format("a", "z"))
        end,
        ["before and after its change"] = function()
          repo:sh(RENAME:format("a", "between"))
          one:type("between", 2, "own")
          repo:commit():sh(RENAME:format("between", "z"))
        end,
        ["after its session made it, and nothing else"] = function()
          one:run("echo own >made")
          repo:commit():sh(RENAME:format("made", "z"))
        end,
        ["twice by the session that made it, before any commit"] = function()
          one:run("echo own >made")
          one:run("mv made between")
          one:run("mv between z")
        end,
        ["by the session that made it, which puts another in its place"] = function()
          one:run("echo own >made")
          one:run("mv made z; echo stub >made")
        end,
        ["in a commit that leaves its change for the next"] = function()
          one:type("a", 2, "own")
          one:run("git mv a z; git commit -qm renamed")
        end,
        ["after a person made it"] = function()
          repo:run("seq -f 'new %g' 20 >made"):commit()
          one:type("made", 2, "own")
          repo:commit():sh(RENAME:format("made", "z"))
        end,
        ["and then grown past git's knowing it"] = function()
          one:type("a", 2, "own")
          repo:commit():sh(RENAME:format("a", "z"))
          repo:run("seq -f 'more %g' 100 >>z"):commit()
        end,
      } do
        it("and its note outlast a squash of a file that is renamed " .. how, function()
          story()
          one:say("It is needed.")
          repo:write({ "e" }):commit()
          for _, where in ipairs { repo, Agent.squashed(repo) } do
            assert.equal("one:own", written("z", where))
            assert.equal("It is needed.", blame("z", where).sessions[1].note)
          end
        end)
      end

      it("is no session that moves a file and writes another under its name", function()
        one:run("git mv a z; echo stub >a")
        repo:commit()
        assert.same({ "", "one:stub" }, { written("z"), written("a") })
      end)

      it("outlasts a rebase onto a rename", function()
        repo:sh("git checkout -qb side; git mv a z; git commit -qm renamed; git checkout -q -")
        one:type("a", 2, "own")
        repo:commit():sh("git rebase -q side")
        assert.equal("one:own", written("z"))
      end)

      it("is known after a rename that is not committed", function()
        one:type("a", 2, "early")
        repo:commit()
        one:type("a", 12, "late")
        repo:sh("git mv a z")
        assert.equal("one:early one:late", written("z"))
      end)

      it("is no session that had the same line in a file that has gone", function()
        one:type("a", 2, "import os")
        repo:commit():run("git rm -q a; seq -f 'new %g' 5 | sed '2a import os' >z"):commit()
        assert.equal("", written("z", Agent.squashed(repo)))
      end)

      it("is the same whichever lines are asked for", function()
        one:type("d", 2, "twice")
        person("d", 12, "twice")
        repo:commit()
        assert.equal("one:twice", written("d"))
        assert.equal("one:twice", written("d", repo, { first = 3, last = 3 }))
        assert.equal("", written("d", repo, { first = 13, last = 13 }))
      end)

      it("is known in a new file that git does not have yet, and at a revision", function()
        one:run("printf 'x\\ny' >new")
        assert.same({ "one:x one:y", "one:y" }, { written("new"), written("new", repo, { first = 2, last = 2 }) })
        repo:commit():sh("git rm -q new; git commit -qm gone")
        assert.equal("one:x one:y", written("new", repo, { rev = "HEAD~" }))
      end)

      local PREPARE = "git switch -qc side; sed -i '9a theirs' a; git commit -qam side; git switch -q main; "
      for how, script in pairs {
        ["a pick"] = "git cherry-pick side",
        ["a pick with no commit"] = "git cherry-pick -n side",
        ["a merge"] = "git merge -q --no-ff --no-edit side",
        ["a squash"] = "git merge -q --squash side; git commit -qm squashed",
        ["a reset"] = "git merge -q side; git reset -q HEAD~",
        ["a revert"] = "git merge -q side; git revert --no-edit HEAD; git revert --no-edit HEAD",
        ["a rename"] = "git merge -q side; git mv a z; git commit -qm there; git mv z a",
        ["an indent"] = "git merge -q side; sed -i 's/^/ /' a",
      } do
        it("is no session that only brings it by " .. how, function()
          repo:sh(PREPARE)
          one:run(script)
          one:type("a", 2, "own")
          assert.equal("one:own", written("a", repo:commit()))
        end)
      end

      it("is no session that pops a person's stash, but is one that stashed its own", function()
        repo:sh("sed -i '9a theirs' a; git stash -q")
        one:run("echo own >>b; git stash -q")
        two:run("git stash pop -q; git stash pop -q")
        repo:commit()
        assert.same({ "", "one:own", "one" }, { written("a"), written("b"), workers_of("HEAD") })
      end)

      it("is no session whose line a person has written too, and has staged alone", function()
        repo:sh("sed -i '15a import os' a; git add a")
        one:type("a", 2, "import os")
        repo:sh("git commit -qm mine")
        assert.equal("", workers_of("HEAD"))
        assert.equal(3, assert(blame("a", repo:commit())).hunks[2].first)
        assert.equal("one:import os", written("a"))
      end)
    end)

    describe("a commit takes no record for work that was", function()
      for how, script in pairs {
        discarded = "git checkout -q a",
        stashed = "git stash -q",
        ["left out of the index"] = "cp a .git/a; git checkout -q a",
      } do
        it(how, function()
          one:type("a", 2, "secret")
          one:run("echo 4711 >pin; sed -i 8d a")
          one:say("The pin is set.")
          repo:sh(script .. "; sed -i '15a mine' a; git add a; [ ! -e .git/a ] || cp .git/a a; git commit -qm mine")
          assert.same({ "", "", "a pin" }, { published(), workers_of("HEAD"), one:finish() })
        end)
      end

      it("seen to be discarded, even where a person then changes the same place", function()
        one:type("a", 2, "tried")
        one:run("printf '\\0agent' >b")
        one:send("end")
        repo:sh("git checkout -q a b")
        two:send("start")
        repo:run("sed -i '2a mine' a; printf '\\0person' >b"):commit()
        assert.equal("", published())
      end)
    end)

    describe("a commit takes a record", function()
      it("for a deletion, a mode and a binary file, with no line", function()
        one:run("sed -i 5,6d a; chmod +x b; printf '\\0' >image; rm d")
        repo:run("echo mine | tee -a a >>b"):commit()
        assert.same({ "a b? d image", "" }, { one:named(), written("a") })
      end)

      it("for lines that a person has reworked, as uncertain", function()
        one:type("a", 2, "call(x, y)")
        repo:run([[sed -i 's/call(x, y)/call(\nx,\ny)/' a]]):commit()
        assert.same({ "a?", "" }, { one:finish(), written("a") })
      end)

      it("for each part of one change that is committed in two", function()
        one:type("a", 2, "first", "second")
        one:send("end")
        repo:run("cp a .git/a; sed -i /second/d a; git add a; cp .git/a a; git commit -qm part"):commit()
        assert.same({ "a | a", "one:first one:second" }, { one:named(), written("a") })
      end)

      it("that names no file of which nothing was committed", function()
        one:run("echo 1 >layoffs; echo done >>a")
        repo:sh("git add a; git commit -qm a")
        expect.lacks(published(), "layoffs")
        assert.equal("a | layoffs", one:finish())
      end)

      it("in each work tree of one session", function()
        repo:sh(("git worktree add -qb topic %s-other"):format(repo.root))
        one:type("a", 2, "here")
        one.cwd = repo.root .. "-other"
        one:run("echo there >>b; git commit -qam b")
        repo:commit()
        assert.same({ "one:here", "one:there" }, { written("a"), written("b", repo, { rev = "topic" }) })
      end)

      it("again after a reset, once", function()
        one:type("a", 2, "own")
        one:send("end")
        repo:commit():write({ "b" }):commit():sh("git reset -q HEAD~2; git commit -qam both")
        assert.same({ "a", "one:own", {} }, { one:named(), written("a"), repo:git_status() })
      end)

      it("again after a rebase that is given up", function()
        one:type("a", 2, "own")
        repo:sh("git commit -qnam unhooked; GIT_SEQUENCE_EDITOR='sed -i s/^pick/edit/' git rebase -qi HEAD~")
        repo:run("echo 1 >>b; git commit -qam inside; git rebase --abort"):write({ "c" }):commit()
        assert.equal("one:own", written("a", Agent.squashed(repo)))
      end)

      it("once, where its branch is merged with a conflict or squashed here", function()
        repo:sh("git switch -qc topic")
        one:type("a", 20, "own")
        repo:commit():sh("git switch -q main; echo mine >>a; git commit -qam mine; git branch second")
        for _, how in ipairs { "merge topic", "merge --squash topic" } do
          repo:sh(("! git %s; sed -i '/^[<=>]/d' a; git commit -qam merged"):format(how))
          assert.same({ 1, "one:own" }, { #repo:files_in(records.SESSIONS), written("a") }, how)
          repo:sh("git switch -q second")
        end
      end)

      it("but a revert takes none, and the link outlasts it", function()
        one:type("a", 2, "own")
        repo:commit():run("git revert --no-edit HEAD; sed -i '2a mine' a"):commit()
        assert.same({ "one", "", "" }, { workers_of("HEAD~2"), workers_of("HEAD~"), workers_of("HEAD") })
        assert.equal("", one:finish())
      end)
    end)

    describe("a commit that ran no hook", function()
      before_each(function()
        one:run("echo own >>a; git commit -qnam unhooked")
      end)

      it("is answered from the journal, and then by a late record that outlasts a rebase", function()
        assert.same({ "one:own", "one" }, { written("a"), workers_of("HEAD") })
        repo:sh("echo mine >>a; git commit -qa -m next --date=2001-02-03T04:05:06Z; rm -r .git/mjchanged")
        assert.same({ "one:own", "one", "" }, { written("a"), workers_of("HEAD~"), workers_of("HEAD") })
        repo.upstream:write({ "e" }):commit()
        repo:sh("git pull -q --rebase")
        assert.same({ "one:own", "one" }, { written("a"), workers_of("HEAD~") })
      end)

      it("gets that record though it has been rebased, or squashed on the server", function()
        Agent.squashed(repo)
        repo:sh("git fetch -q; git reset -q --hard origin/main; echo 1 >>b; git commit -qam b; rm -r .git/mjchanged")
        assert.equal("one:own", written("a"))
      end)
    end)

    describe("blame", function()
      it("gives the commit, the author and the session", function()
        one:send("start", { model = "large-1" })
        one:type("a", 2, "own")
        one:say("It is needed.")
        local found, record = assert(blame("a", repo:commit(), { first = 3, last = 4 })), one:records()[1]
        assert.same({ 3, 3, repo:head(), "Spec", 1 }, {
          found.hunks[1].first,
          found.hunks[1].last,
          found.hunks[1].commit,
          found.hunks[1].author,
          found.hunks[1].session,
        })
        assert.same({ 4, 2 }, { found.hunks[2].last, #found.hunks })
        assert.same({
          {
            record = record.path,
            session_id = record.session_id,
            conversation = record.conversation,
            worker = "one",
            model = "large-1",
            closed_at = record.created_at,
            note = "It is needed.",
          },
        }, found.sessions)
      end)

      it("gives only the notes that are about the file, before a commit and after it", function()
        for _, path in ipairs { "a", "b", "a" } do
          one:edit(path)
          one:say(("On %s, call %d."):format(path, one.calls))
        end
        assert.equal("On a, call 1.\n\nOn a, call 3.", blame("a").sessions[1].note)
        assert.equal("On b, call 2.", blame("b", repo:commit()).sessions[1].note)
      end)

      it("refuses what has no such lines", function()
        repo:write({ image = "\0", empty = "" }):commit():write { "untracked" }
        for _, rev in ipairs { false, "HEAD" } do
          rev = rev or nil
          expect.failure("missing", "there is no file absent", blame("absent", repo, { rev = rev }))
          expect.failure("invalid", "gen is a directory", blame("gen", repo, { rev = rev }))
          expect.failure("invalid", "image is a binary file", blame("image", repo, { rev = rev }))
          expect.failure("invalid", "line 21 is past the end", blame("a", repo, { rev = rev, first = 21 }))
          expect.failure("invalid", "line 21 is past the end", blame("a", repo, { rev = rev, first = 20, last = 21 }))
          assert.same({}, assert(blame("empty", repo, { rev = rev })).hunks)
        end
        expect.failure("missing", "git does not have untracked", blame("untracked"))
        expect.failure("missing", "there is no file", blame("../outside"))
        expect.failure("invalid", "lines count from 1", blame("a", repo, { first = 3, last = 2 }))
        expect.failure("bad-revision", "nothing", blame("a", repo, { rev = "nothing" }))
      end)

      for fault, script in pairs { ["are broken"] = "s/^# lines: 1 3:/&*/", ["has no fingerprints"] = "/^# [lc]/d" } do
        it("warns, and guesses nothing, where a record " .. fault:gsub("^are", "is"), function()
          one:type("a", 2, "own")
          repo:sh(("git add a; sed -i '%s' $(mjchanged attach); git commit -qam a"):format(script))
          expect.warning(assert(blame("a")).warnings, one:records()[1].path, nil, fault)
          assert.equal("", written("a"))
        end)
      end

      it("remembers what commits changed only in a large store, and answers alike from a damaged memory", function()
        local remembered = "cat .git/mjchanged/cache/*/* 2>&- | grep -c ^mjchanged || true"
        one:type("a", 2, "own")
        repo:commit()
        assert.same({ "one:own", "0\n" }, { written("a"), repo:sh(remembered) })
        repo:sh(("touch %s/{1..1000}.txt"):format(records.SESSIONS))
        assert.same({ "one:own", "1\n", "one:own" }, { written("a"), repo:sh(remembered), written("a") })
        repo:sh("sed -i s/added/other/ .git/mjchanged/cache/*/*")
        assert.same({ "one:own", "" }, { written("a"), repo:sh("grep -r other .git/mjchanged/cache || true") })
      end)

      it("says where a shallow clone's history ends", function()
        one:type("a", 2, "own")
        local clone = Repo.at(shell.directory())
        clone:sh(("git clone -q --depth 2 file://%s ."):format(repo:commit().root))
        expect.warning(assert(blame("a", clone)).warnings, nil, nil, "this shallow clone ends at")
        assert.equal("one:own", written("a", clone))
      end)
    end)
  end)
end
