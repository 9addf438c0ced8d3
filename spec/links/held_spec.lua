-- Which changes a commit holds, where it is easy to be wrong.
local Agent = require("spec.support.agent")
local records = require("spec.support.records")

describe("a commit", function()
  local repo, agent, other

  local function carried(commit)
    local script = "git log --format= --name-only --diff-filter=A %s -- %s | wc -l"
    return tonumber(repo:sh(script:format(commit or "HEAD", records.SESSIONS)))
  end

  local function credited(path, where)
    local ws <close> = (where or repo):workspace()
    local lines = {}
    for _, hunk in ipairs(assert(ws:blame { path = path, text = true }).hunks) do
      lines[#lines + 1] = hunk.session and table.concat(hunk.text, " ")
    end
    return table.concat(lines, " ")
  end

  local function in_other_tree()
    repo:sh("git worktree add -qb topic " .. other)
    agent.cwd = other
  end

  before_each(function()
    repo = Agent.hooked_repository()
    agent, other = Agent.start(repo, "one"), repo.root .. "-other"
  end)

  for where, script in pairs {
    ["in a stash"] = "git stash -q",
    ["on another branch"] = "git switch -qc topic; git commit -qam topic; git switch -q main",
    ["thrown away"] = "git checkout -q a",
    ["in another work tree"] = false,
  } do
    for _, common in ipairs { "", "}" } do
      it(("does not hold work that is %s for sharing the line '%s'"):format(where, common), function()
        if not script then
          in_other_tree()
        end
        agent:type("a", 2, "if plan {", "fire()", common, "done()")
        agent:run(script or "true")
        agent:send("end")
        Agent.insert(repo.root .. "/a", 15, "mine", common, "mine too")
        repo:sh("rm -f .git/mjchanged/journal/main.look; git commit -qam mine") -- so the person's lines are not known
        assert.equal(0, carried())
      end)
    end
  end

  it("holds the lines that a person has brought from another work tree", function()
    in_other_tree()
    agent:type("a", 2, "one", "two", "three", "four")
    agent:send("end")
    repo:sh(("git -C %s diff | git apply; sed -i '15a mine' a; git commit -qam patch"):format(other))
    assert.equal("one two three four", credited("a", Agent.squashed(repo)))
  end)

  it("holds its own tree's lines, though another tree's session has since written the same", function()
    local rival = Agent.new(repo, "two")
    agent:type("a", 2, "one", "two", "three", "four")
    repo:sh("git worktree add -qb topic " .. other)
    rival.cwd = other
    rival:type("a", 2, "one", "two", "three", "four")
    repo:commit()
    assert.same({ "a", "" }, { agent:named(), rival:named() })
  end)

  for how, script in pairs {
    unstaged = "true",
    ["unstaged, and later discarded"] = "git checkout -q a image",
  } do
    it("is not taken afterwards for the reworking of what it left " .. how, function()
      repo:sh("sed -i '2a mine' a; printf '\\0mine' >image; git add a image")
      agent:run("sed -i 's/^mine/secret/' a; printf '\\0secret' >image")
      agent:send("end")
      repo:sh("git commit -qm mine; " .. script .. "; echo 1 >>b; git add b; git commit -qm next")
      assert.same({ 0, "a image" }, { carried(), agent:named() })
    end)
  end

  it("that ran no hook is not taken for the reworking of what it left unstaged", function()
    repo:sh("sed -i '2a mine' a; git add a")
    agent:run("sed -i 's/^mine/secret/' a")
    repo:sh("git commit -qnm mine; echo 1 >>b; git add b; git commit -qm next")
    assert.equal(0, carried())
  end)

  it("leaves nothing waiting where the work tree only has one more copy of a line", function()
    agent:type("a", 2, "return")
    agent:send("end")
    repo:sh("git add a; sed -i '15a return' a; git commit -qm part")
    assert.same({ "a", false }, { agent:named(), agent:records()[1].waiting })
  end)

  it("is not taken for the reworking of a change that an earlier one has dropped", function()
    agent:type("a", 2, "kept")
    agent:type("a", 15, "dropped")
    agent:send("end")
    repo:sh("sed -i /dropped/d a; git commit -qam kept; sed -i '15a mine' a; git commit -qam mine")
    assert.equal(1, carried())
  end)

  it("that ran no hook in another work tree gets its record after that has been merged and removed", function()
    in_other_tree()
    agent:type("a", 2, "there")
    agent:send("end")
    repo:sh(("git -C %s commit -qnam there; git merge -q topic; git worktree remove %s"):format(other, other))
    repo:sh("echo 1 >>b; git commit -qam next; echo 2 >>b; git commit -qam more")
    assert.same({ 1, "there" }, { carried(), credited("a", Agent.squashed(repo)) })
  end)

  it("that renames files holds their session's lines, whatever their names", function()
    repo:sh('for n in $(seq 12); do seq -f "$n %g" 9 >old$n; done; git add -A; git commit -qm more')
    agent:run("sed -i '2a own' old*")
    agent:run("for n in $(seq 12); do git mv old$n new$n; done")
    repo:commit()
    for n = 1, 12 do
      assert.equal("own", credited("new" .. n))
    end
  end)

  it("holds the changes to a file that a filter stores in another form", function()
    repo:sh("git config filter.sum.clean cksum; echo 'a filter=sum' >.gitattributes; git add --renormalize a")
    repo:commit()
    agent:type("a", 2, "first")
    agent:type("a", 9, "second")
    agent:send("end")
    repo:commit()
    assert.equal(1, carried())
    assert.is_nil(repo:mj("log --json").out:find('"waiting":true', 1, true))
  end)

  it("that ran no hook, and was amended, has its lines recorded once", function()
    agent:type("a", 2, "own")
    repo:sh("git commit -qnam first; git commit -qn --amend -m second; echo 1 >>b; git commit -qam next")
    assert.equal(
      "1\n1\n",
      repo:sh(
        ("cd %s; grep -c '^# commit:' *; grep '^# lines:' * | tr -cd : | tail -c +2 | wc -c"):format(records.SESSIONS)
      )
    )
  end)

  it("does not bring back a record that a person has taken out of an earlier one", function()
    agent:type("a", 2, "own")
    agent:say("Not for publishing.")
    repo:sh(("git commit -qam own; git rm -qr %s; git commit -q --amend -m own"):format(records.SESSIONS))
    repo:sh("echo 1 >>b; git commit -qam next")
    assert.same({ 0, "" }, { carried(), agent:finish() })
  end)
end)
