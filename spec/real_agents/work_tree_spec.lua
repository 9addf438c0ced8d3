local project = require("spec.real_agents.project")
local run = require("spec.real_agents.run")

local TREE = ".claude/worktrees/aside"

describe("claude-code in a work tree of its own making", function()
  local function expect_one_tree(repo)
    assert.equal("1\n", repo:sh("git worktree list | wc -l"))
    assert.same({}, repo:files_in(TREE))
  end

  it("leaves a record of that tree, though it removes the tree before it ends", function()
    local repo = project.new():write { "notes" }
    run.whole("claude-code", repo, {
      { "tool", "EnterWorktree", { name = "aside" } },
      { "create", TREE .. "/src/created", "new" },
      { "shell", "echo new > by-shell" },
      { "tool", "ExitWorktree", { action = "remove", discard_changes = true } },
    })
    expect_one_tree(repo)
    assert.same({ "claude-code: by-shell src/created" }, project.work(repo))
    assert.same({ "notes" }, repo:git_status())
  end)

  it("is found from its commit, after a person has removed the tree and merged the branch", function()
    local repo = project.new():write { "notes" }
    run.whole("claude-code", repo, {
      { "create", TREE .. "/src/created", "new" },
      { "shell", "git add src && git commit --quiet -m agent" },
      { "shell", "echo new > left-behind" },
    }, { flags = "--worktree aside" })
    local commit = repo:sh("git -C " .. TREE .. " rev-parse HEAD")
    repo:sh(("git worktree remove --force --force %s; git merge --quiet %s"):format(TREE, commit))
    expect_one_tree(repo)
    assert.same({ "claude-code: left-behind", "claude-code: src/created" }, project.work(repo))
    assert.same({ "claude-code: src/created" }, project.work(project.clone(repo), "--commit HEAD"))
  end)
end)
