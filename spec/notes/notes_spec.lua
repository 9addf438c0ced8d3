local Agent = require("spec.support.agent")
local expect = require("spec.support.expect")
local records = require("spec.support.records")
local shell = require("spec.support.shell")

local TOKEN = "ghp_" .. ("a1B2"):rep(9)

describe("a note", function()
  local repo, one
  before_each(function()
    repo = Agent.hooked_repository()
    one = Agent.start(repo, "one")
  end)

  local function why(path, where)
    local ws <close> = (where or repo):workspace()
    return assert(ws:blame { path = path }).sessions[1].note
  end

  local function published()
    return repo:sh("git log -p --format= -- " .. records.SESSIONS)
  end

  it("is the closing message of a turn that changed work, and of no other", function()
    one:type("a", 2, "own")
    one:say("In cents.")
    one:say("Your salary.")
    one:run("echo 1 >gen/x")
    one:say("I built it.")
    assert.equal(1, shell.run("grep -r 'salary\\|built' .git/mjchanged", { cwd = repo.root }).code)
    assert.equal("In cents.", why("a", Agent.squashed(repo:commit())))
  end)

  it("is not kept for a turn that took all its changes back, unless a commit or a stash has them", function()
    one:type("a", 2, "own")
    one:say("In cents.")
    one:type("a", 8, "print(salary)")
    one:run("sed -i /salary/d a")
    one:say("Your salary.")
    one:type("b", 2, "own")
    one:run("git stash -q -- b")
    one:say("Stashed.")
    one:type("c", 2, "own")
    one:run("git add c; git commit -qm c; sed -i /own/d c")
    one:say("Committed.")
    repo:sh("git checkout -q c; git stash pop -q")
    local clone = Agent.squashed(repo:commit())
    assert.same({ "In cents.", "Stashed.", "Committed." }, { why("a", clone), why("b", clone), why("c", clone) })
  end)

  it("is kept for a turn that writes again what a person took out", function()
    one:type("a", 2, "own")
    repo:sh("git checkout -q a")
    one:type("a", 2, "own")
    one:say("Again.")
    assert.equal("Again.", why("a", repo:commit()))
  end)

  it("is kept for each turn, though it is the same as the last", function()
    for _, path in ipairs { "a", "b" } do
      one:edit(path)
      one:say("Done.")
    end
    repo:commit()
    assert.same({ "Done.", "Done." }, { why("a"), why("b") })
  end)

  it("loses the path of each work tree that its session has been in", function()
    local other = Agent.new(repo, "one")
    other.cwd = shell.directory()
    repo:sh("git worktree add -q " .. other.cwd)
    other:edit("a")
    one:say(("See %s/a."):format(other.cwd))
    one:send("end")
    assert.equal("See a.\n", one:records()[1].body)
  end)

  it("passes git's check of white space, whatever a handover holds", function()
    one:type("a", 2, "own")
    one:run("printf 'Summary\\n=======\\n \\tcode\\n' | mjchanged handover --key one")
    assert.equal("", repo:commit():sh("git diff --check HEAD~ HEAD"))
    assert.equal("Summary\n =======\n\tcode", why("a"))
  end)

  it("goes with its own turn's work, and notes add up", function()
    for _, turn in ipairs { { "a", "First." }, { "b", "Second." }, { "a", "Third." } } do
      one:edit(turn[1])
      one:say(turn[2])
    end
    repo:sh("git add a; git commit -qm a")
    expect.lacks(published(), "Second")
    assert.same({ "First.\n\nThird.", "Second." }, { why("a"), why("b") })
    one:send("end")
    assert.equal("Second.\n", one:records()[2].body)
  end)

  it("that comes after its commit is known here at once, and is published with the next", function()
    one:run("echo own >>a; git commit -qam a")
    one:say("Late.")
    assert.equal("Late.", why("a"))
    one:send("end")
    repo:write({ "b" }):commit():write({ "c" }):commit()
    assert.same({ "a | a", 2 }, { one:named(), #repo:json("log --commit HEAD~2") })
    assert.same({}, repo:json("log --commit HEAD~"))
    assert.equal("Late.", why("a", Agent.squashed(repo)))
  end)

  it("is not published by a session with no committed work", function()
    one:run("mjchanged handover --key one -m Private.")
    one:send("end")
    repo:write({ "b" }):commit()
    assert.same({ "", "Private.\n" }, { published(), one:records()[1].body })
  end)

  it("may hold anything, and its record passes git's check of white space", function()
    local message = "branch: x  \r\n---\n=======\n* one\t\n\0\xff" .. TOKEN .. " in " .. repo.root .. "/a\n\n"
    one:edit("a")
    one:run("mjchanged handover --key one -m 'Trailing.  '")
    one:say(message)
    repo:commit():sh("git diff --check HEAD~")
    assert.matches("^Trailing%.\n\n branch: x\n%-%-%-\n =======\n%* one\n.*%[removed%] in a$", why("a"))
    assert.same({ "a" }, one:records()[1].changed_files)
  end)

  it("of a person's is cleaned with a warning, unless git ignores its store", function()
    assert.equal(0, repo:mj("session start").code)
    expect.lacks(repo:mj("checkpoint -m " .. TOKEN).err, "secret")
    expect.contains(repo:json("show").body, TOKEN)
    expect.contains(repo:mj("session close -m 'Use " .. TOKEN .. ".'").err, "a secret has been replaced")
    assert.equal("Use [removed].\n", repo:json("show").body)
  end)

  it("is shown once by log, and by show after a merge", function()
    repo:sh("git switch -qc topic")
    one:run("echo own >>a; mjchanged handover --key one -m 'In cents.'; git commit -qam a")
    assert.equal(1, select(2, repo:mj("log").out:gsub("In cents", "")))
    assert.equal("In cents.\n", Agent.squashed(repo):json("show").body)
  end)

  describe("is told to the next agent", function()
    local function read(agent, path, options)
      local texts = {}
      for i, notice in ipairs(agent:send("read", { paths = { path }, keep_notices = options }).notes) do
        texts[i] = notice.note
      end
      return table.concat(texts, " ")
    end

    local function explain(agent, path, note)
      agent:edit(path)
      agent:say(note)
    end

    it("once, for the newest two that still have a line in the file that it reads", function()
      for _, note in ipairs { "Oldest.", "Older.", "Newer." } do
        explain(one, "a", note)
      end
      explain(one, "b", "Elsewhere.")
      repo:commit()
      explain(Agent.new(repo, "gone"), "a", "Deleted since.")
      repo:commit():run("sed -i /gone/d a"):commit()
      local two = Agent.start(Agent.squashed(repo), "two")
      assert.same({ "Newer. Older.", "", "" }, { read(two, "a"), read(two, "a"), read(two, "c") })
    end)

    it("as it edits, even over those lines, but not to the conversation that wrote it", function()
      explain(one, "a", "In cents.")
      repo:commit()
      one:send("end")
      assert.equal("", read(one, "a"))
      local finish = Agent.new(repo, "two"):begin { "a" }
      repo:write { "a" }
      local told = finish().notes[1]
      assert.same({ "a", "one", "In cents." }, { told.path, told.worker, told.note })
    end)

    it("before any commit has it, and at the next chance if the agent would drop it", function()
      explain(one, "a", "In cents.")
      local two = Agent.start(repo, "two")
      assert.same({ "", "In cents." }, { read(two, "a", true), read(two, "b") })
    end)

    it("cut to 1 KB, and up to 8 KB in all", function()
      for n = 1, 10 do
        explain(one, "file" .. n, n .. (" word"):rep(300))
      end
      local two, sizes = Agent.start(repo:commit(), "two"), {}
      for n = 1, 10 do
        sizes[n] = (#read(two, "file" .. n) + 99) // 100
      end
      assert.same({ 11, 11, 11, 11, 11, 11, 11, 11, 0, 0 }, sizes)
    end)

    it("with no look at the work tree", function()
      local finish = one:begin()
      local before = repo:write({ "a" }):read(".git/mjchanged/journal/main.look")
      read(one, "a")
      assert.equal(before, repo:read(".git/mjchanged/journal/main.look"))
      finish()
    end)
  end)
end)
