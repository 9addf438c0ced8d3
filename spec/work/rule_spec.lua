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
  local now = state.take(snapshot, { settles = not before })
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
    assert.same({ "n q r", "n p q r" }, { names(step.paths), names(step.stashed) })
    assert.equal("100644 " .. repo:sh("git rev-parse stash:q"):sub(1, 40), step.paths.q.after)
  end)

  it("goes by the stashes' times from a state that the release stored", function()
    local repo = day.play(day.clone(), "tail_of s; GIT_COMMITTER_DATE=2001-01-01T00:00 git stash -q")
    local before = look(repo)
    before.stashes, before.clock = nil, nil
    assert.equal("p", names(look(day.play(repo, "tail_of p; git stash -q"), before).stashed))
  end)
end)

describe("a change in what is ignored", function()
  -- Three files are ignored: at the root, beside tracked files, and in a directory of their own.
  local IGNORED = [[
    fill src/a ../old/x ../old/deep/y; record src; git branch open
    printf '%s\r\n' '# ours' '*.env' '/build/ ' '/moved' >.gitignore; mine src/a .gitignore
    fill .env src/a.env build/deep/o; ]]

  for name, case in pairs {
    ["by a checkout"] = { "git checkout -q open", "" },
    ["by an edit"] = { ": >.gitignore", ".gitignore" },
    ["by a removal"] = { "git rm -q .gitignore; git commit -qm x", ".gitignore" },
    ["by a nested file"] = { "echo '!*.env' >src/.gitignore", "src/.gitignore" },
    ["by a stash"] = {
      "git stash -q",
      "",
      "cp .gitignore ..; : >.gitignore; record .gitignore; cp ../.gitignore .",
    },
    ["by the repository's own file"] = { ": >.git/info/exclude", "", "echo z >.git/info/exclude; fill z" },
    ["beside a new file and an edit"] = { "git checkout -q open; fill n.env; tail_of .env", ".env n.env" },
    ["beside a file that is staged"] = { "git checkout -q open; git add .env", ".env" },
    ["beside a file that is no longer tracked"] = {
      "git checkout -q open; git rm -q --cached p; git commit -qm x",
      "p",
    },
    ["beside an old file that is moved in"] = { "git checkout -q open; mv ../old/x x.env", "x.env" },
    ["beside an old directory that is moved in"] = { "mv ../old moved; git checkout -q open", "moved/deep/y moved/x" },
    ["beside one that is moved in and added to"] = {
      "mv ../old moved; fill moved/n; git checkout -q open",
      "moved/deep/y moved/n moved/x",
    },
    ["beside one that replaces a tracked directory"] = {
      "rm -r src; mv ../old src; fill src/n; : >.gitignore",
      ".gitignore src/a src/deep/y src/n src/x",
    },
  } do
    it("is no work " .. name, function()
      assert.equal(case[2], names(step_of(IGNORED .. (case[3] or ""), case[1]).paths))
    end)
  end

  it("is no work there and back, in one step or in several", function()
    local repo = day.play(day.clone(), IGNORED)
    local first = look(repo)
    local before = first
    for _, script in ipairs { "git checkout -q open", "git checkout -q main", "git checkout -q open" } do
      local step, now = look(day.play(repo, script), before)
      assert.same({ "", "" }, { names(step.paths), names(look(repo, first).paths) }, script)
      before = now
    end
  end)

  it("is told from work that is done within a millisecond of the state", function()
    local repo = day.play(day.clone(), "echo '*.env' >.gitignore; record .gitignore")
    for round = 1, 20 do
      repo:write { "old.env", "new.env", [".gitignore"] = "*.env\n" }
      local before = look(repo)
      repo:write { "new.env", [".gitignore"] = "" }
      assert.equal(".gitignore new.env", names(look(repo, before).paths), round)
    end
  end)

  it("hides nothing after a state with no clock", function()
    local repo = day.play(day.clone(), IGNORED)
    local before = look(repo)
    before.clock = nil
    assert.equal(".env build/deep/o src/a.env", names(look(day.play(repo, "git checkout -q open"), before).paths))
  end)
end)
