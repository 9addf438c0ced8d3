-- What one agent alone does.
local expect = require("spec.support.expect")
local project = require("spec.real_agents.project")
local run = require("spec.real_agents.run")

local function late_file(condition)
  return ("echo started; until %s; do sleep 0.1; done; echo new > late"):format(condition)
end

local function expect_late_file(repo, agent)
  assert.same({ agent .. ": late" }, project.work(repo))
  assert.same({ "late" }, project.records(repo)[1].uncertain)
  assert.same({}, (repo:json("session status")))
end

describe("claude-code", function()
  it("keeps the later files of a command that timed out", function()
    local repo = project.new()
    run.whole("claude-code", repo, {
      { "tool", "Bash", { command = late_file("test -e .git/go-on"), timeout = 1000 } },
      { "meanwhile", "touch .git/go-on; timeout 60 sh -c 'until [ -e late ]; do sleep 0.1; done'" },
    })
    expect_late_file(repo, "claude-code")
  end)

  it("is not given what a person edits before approving its command", function()
    -- This hook is the person. An edit counts as older than the command from two seconds before it.
    local allow = '{"hookSpecificOutput": {"hookEventName": "PermissionRequest", "decision": {"behavior": "allow"}}}'
    local person = { type = "command", command = ("echo mine > notes; sleep 3.5; echo '%s'"):format(allow) }
    local settings =
      { permissions = { ask = { "Bash(touch *)" } }, hooks = { PermissionRequest = { { hooks = { person } } } } }
    local repo = project.new():write { [".claude/settings.local.json"] = require("dkjson").encode(settings) }
    run.whole("claude-code", repo, { { "shell", "touch approved" } })
    assert.equal("mine\n", repo:read("notes"))
    assert.same({ "claude-code: approved" }, project.work(repo))
  end)
end)

describe("copilot-cli", function()
  it("keeps the later files of a command that is still running when its session first ends", function()
    local repo = project.new()
    local has_ended = "grep -q 'hook[.]end.*sessionEn[d]' ~/.copilot/session-state/*/events.jsonl"
    run.whole("copilot-cli", repo, { { "shell", late_file(has_ended) } })
    expect_late_file(repo, "copilot-cli")
  end)
end)

describe("codex", function()
  it("is given no later edit for a shell call that only applies a patch", function()
    local repo = project.new()
    run.whole("codex", repo, {
      { "shell", "apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: patched\n+new\n*** End Patch\nEOF" },
      { "meanwhile", "echo mine > notes" },
    })
    assert.same({ "codex: patched" }, project.work(repo))
    assert.same({}, project.records(repo)[1].uncertain)
  end)
end)

describe("gemini-cli", function()
  it("is given the file that `replace` found for a path that does not exist", function()
    local repo = project.new()
    local input = { file_path = "old", old_string = "first", new_string = "second", instruction = "Replace it." }
    run.whole("gemini-cli", repo, { { "tool", "replace", input } })
    assert.same({ "gemini-cli: src/old" }, project.work(repo))
  end)

  it("commits its record if it runs attach, as it is told to", function()
    local repo = project.new()
    local session = run.whole("gemini-cli", repo, {
      { "create", "src/created", "new" },
      { "shell", "git add src && mjchanged attach && git commit --quiet -m agent" },
    })
    expect.contains(session.requests[1], "run `mjchanged attach`")
    local blamed = project.clone(repo):json("blame src/created").sessions[1]
    assert.same({ "gemini-cli", "gemini-2.5-flash" }, { blamed.worker, blamed.model })
  end)

  it("shows the person that git does not run attach", function()
    local repo = project.new()
    repo:sh("rm .git/hooks/pre-commit")
    expect.contains(run.whole("gemini-cli", repo, {}).output, "Run `mjchanged init`")
  end)
end)
