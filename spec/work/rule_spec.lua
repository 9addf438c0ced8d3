-- The rule between any two moments, as a caller that keeps its own states uses it.
local Snapshot = require("mjchanged.snapshot")
local cjson = require("cjson")
local day = require("spec.support.day")
local mjchanged = require("mjchanged")
local state = require("mjchanged.work.state")
local text = require("mjchanged.util.text")
local work = require("mjchanged.work.rule")

local function look(repo, before)
  local opened <close> = assert(mjchanged.open(repo.root))
  local snapshot <close> = Snapshot.open(opened, error)
  local now = state.take(snapshot)
  local stored = cjson.decode(cjson.encode(now))
  return before and work.between(snapshot, before, now) or stored, stored
end

local function step_of(earlier, script)
  local repo = day.play(day.clone(), earlier)
  local before = look(repo)
  return (look(day.play(repo, script), before)), repo
end

local function names(map)
  return table.concat(text.sorted_keys(map), " ")
end

describe("the step between two states", function()
  it("has what was edited, added and put back, and not what stayed dirty", function()
    local step, repo = step_of("tail_of p q", "git checkout -q p; fill u/n; rm r")
    assert.equal("p r u/n", names(step.paths))
    assert.same({ before = "", after = "100644 " .. repo:sh("git hash-object u/n"):sub(1, 40) }, step.paths["u/n"])
    assert.same({ {}, {} }, { step.commits, step.others })
  end)

  it("has the commits made here, and counts what a pull brought as others'", function()
    local step, repo = step_of("tail_of s", "theirs q; git pull -q; tail_of p; record p s")
    assert.equal("p", names(step.paths))
    assert.same({ { id = repo:head(), paths = { "p", "s" } } }, step.commits)
    assert.equal("q", step.others[1])
  end)

  it("has only the conflict of a rebase, at each of its stages", function()
    local repo = day.play(day.clone(), "mine p r; mine s; theirs p q")
    for _, stage in ipairs { { "git pull -qr || :", "p" }, { "fill p; git add p", "p" }, { "git rebase --continue", "" } } do
      local before = look(repo)
      assert.equal(stage[2], names(look(day.play(repo, stage[1]), before).paths), stage[1])
    end
  end)
end)

describe("a step with a stash", function()
  it("tells what was written and stashed from what was only put away", function()
    local step, repo = step_of("tail_of s; git stash -q; tail_of p q", "tail_of q r; fill n; git stash -qu")
    assert.same({ "n p q r", "n p q r", "p" }, { names(step.paths), names(step.stashed), names(step.put_away) })
    assert.equal("100644 " .. repo:sh("git rev-parse stash:q"):sub(1, 40), step.paths.q.after)
  end)

  it("goes by the stashes' times from a state that the release stored", function()
    local repo = day.play(day.clone(), "tail_of s; GIT_COMMITTER_DATE=2001-01-01T00:00 git stash -q")
    local before = look(repo)
    before.stashes, before.clock = nil, nil
    assert.equal("p", names(look(day.play(repo, "tail_of p; git stash -q"), before).stashed))
  end)
end)
