-- The workflow for a pull request, in checkouts such as actions/checkout makes.
-- spec/clients/workflow_spec.lua lints it, and runs the step that installs.
local Repo = require("spec.support.repo")
local expect = require("spec.support.expect")
local records = require("spec.support.records")
local review = require("spec.support.review")
local shell = require("spec.support.shell")
local workflow = require("spec.support.workflow")

local WHOLE = "git fetch -q origin '+refs/heads/*:refs/remotes/origin/*' +refs/pull/1/head:refs/pull"
local SHALLOW = "git fetch -q --depth 1 origin +refs/pull/1/head:refs/pull"

describe("the workflow for a pull request", function()
  local origin

  setup(function()
    origin = review.branch { "edited", "theirs", "a.gen", [".gitattributes"] = "*.gen merge=derived\n" }
    origin:write { "edited", "a.gen", ["tables.c"] = "// @generated\n" }
    review.commit_session(origin, { worker = "codex", note = "Tried backoff.", files = { "edited" } })
    origin:sh("git update-ref refs/pull/1/head HEAD; git switch -q main; git branch -qD topic")
    origin:write({ "theirs" }):commit()
  end)

  local function checkout(fetch)
    local clone = Repo.at(shell.directory())
    clone:sh(("git init -q; git remote add origin file://%s; %s; git checkout -q refs/pull"):format(origin.root, fetch))
    return clone
  end

  local function run(step, clone)
    local summary = shell.directory() .. "/summary"
    shell.write(summary, "")
    return workflow.run(step, clone.root, { BASE = "origin/main", GITHUB_STEP_SUMMARY = summary }), shell.read(summary)
  end

  it("puts the report of its work alone in the job's summary", function()
    local result, summary = run("Report", checkout(WHOLE):write { "left-by-a-build" })
    assert.same({ code = 0, out = "", err = "" }, result)
    assert.matches("^## 2 files to review, 2 left out, including 1 record\n\n1 commit since `origin/main`", summary)
    expect.contains(summary, "Tried backoff.")
  end)

  it("annotates a file of the branch, and fails only on a regression", function()
    local clone = checkout(WHOLE)
    local result = run("Doctor", clone)
    assert.equal(0, result.code)
    expect.contains(result.out, "::warning file=tables.c,title=mjchanged undeclared::")
    local record = records.SESSIONS .. "/a.md"
    clone:write { [record] = records.text { head = clone:head(), files = { "a.gen" }, stamped = true } }
    result = run("Doctor", clone:commit())
    assert.equal(10, result.code)
    expect.contains(result.out, "::error file=" .. record .. ",title=mjchanged records::")
  end)

  it("fails, and names the cause, without 'fetch-depth: 0'", function()
    for _, step in ipairs { "Report", "Doctor" } do
      local result, summary = run(step, checkout(SHALLOW))
      expect.exit(2, "shallow", result)
      assert.equal("", summary)
    end
  end)
end)
