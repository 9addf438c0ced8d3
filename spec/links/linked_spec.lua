local Repo = require("spec.support.repo")
local emit = require("mjchanged.records.emit")
local expect = require("spec.support.expect")
local records = require("spec.support.records")
local shell = require("spec.support.shell")
local time = require("mjchanged.util.time")

local WAITING = ".git/mjchanged/waiting"

local written = 0

-- Writes the record of a followed session that has no conversation, and left `files` as they are now.
local function record(repo, name, files, options)
  options, written = options or {}, written + 1
  local words = {}
  for i, path in ipairs(files) do
    words[i] = repo:sh(("[ -e %s ] && git hash-object %s || echo -"):format(path, path)):match("[^\n]*"):sub(1, 10)
  end
  local text = emit.record({
    { "created_at", time.format(1.7e9 + written), style = "plain" },
    { "branch", options.branch or "main" },
  }, { files = files, counts = {} }, {
    { "worker", name },
    { "start_head", options.start_head },
    { "commits", options.commits or {}, style = "quoted" },
  }, "")
  local comments = options.unfollowed and "" or "# followed\n# left: " .. table.concat(words, " ") .. "\n"
  text = text:gsub("excluded=0\n", "%0" .. comments)
  return repo:write { [(options.store or records.SESSIONS) .. "/" .. name .. ".md"] = text }
end

local function new_repo()
  local repo = Repo.new { "a", "b", "c" }
  repo:sh("git branch -M main")
  return repo
end

for _, backend in ipairs { "native", "command" } do
  local function found(repo, query)
    local ws <close> = repo:workspace { backend = backend }
    local names = {}
    for each in assert(ws:records(query)) do
      names[#names + 1] = each.worker
    end
    return table.concat(names, " ")
  end

  describe("on the " .. backend .. " back end, a commit is linked to a record with no conversation", function()
    it("that has it among its own commits", function()
      local repo = new_repo():write({ "a" }):commit()
      local head = repo:head()
      record(repo, "own", {}, { commits = { head:sub(1, 7) } })
      record(repo, "longer", {}, { commits = { "1234567", head:sub(1, 12) }, store = WAITING })
      record(repo, "alike", {}, { commits = { head:sub(1, 7) .. "00000" } })
      record(repo, "unfollowed", {}, { commits = { head:sub(1, 7) }, unfollowed = true })
      assert.same({ "own longer", "" }, { found(repo, { commit = "HEAD" }), found(repo, { commit = "HEAD~" }) })
    end)

    it("whose content or deletion it commits", function()
      local repo = new_repo()
      repo:write({ "a", "b" }):sh("rm c")
      record(repo, "edit", { "a" }, { store = WAITING })
      record(repo, "overwritten", { "b" }, { store = WAITING })
      record(repo, "deletion", { "c" }, { store = WAITING })
      repo:write({ "b" }):commit():write({ "a", "c" }):commit()
      assert.same({ "edit deletion", "" }, { found(repo, { commit = "HEAD~" }), found(repo, { commit = "HEAD" }) })
    end)

    it("but not if the session only put back what the commit had brought", function()
      local repo = new_repo():write({ a = "old" }):commit():write({ a = "new" }):commit()
      record(repo:write { a = "old" }, "revert", { "a" }, { start_head = repo:head(), store = WAITING }):commit()
      assert.same({ "revert", "" }, { found(repo, { commit = "HEAD" }), found(repo, { commit = "HEAD~2" }) })
    end)

    it("that it adds, with a listed path if the session was followed", function()
      local repo = new_repo():write { "a" }
      record(repo, "edited-on-top", { "a" })
      record(repo, "elsewhere", { "b" })
      record(repo, "unfollowed", { "c" }, { unfollowed = true })
      repo:write({ "a" }):commit()
      assert.equal("edited-on-top unfollowed", found(repo, { commit = "HEAD" }))
      assert.equal("edited-on-top elsewhere unfollowed", found(repo, { since = "HEAD~" }))
      assert.equal("unfollowed elsewhere", found(repo, { since = "HEAD~", newest_first = true, limit = 2 }))
      assert.equal("elsewhere", found(repo, { since = "HEAD~", paths = { "b" } }))
      assert.equal("", found(repo, { since = "HEAD~", kind = "handover" }))
    end)
  end)

  describe("on the " .. backend .. " back end, the records of a branch", function()
    local repo
    before_each(function()
      repo = new_repo()
      repo:sh("git checkout -qb topic")
      record(repo:write { "a", "b" }, "topic", { "a", "b" }):sh(
        "git add a .ai && git commit -qm a && git commit -qam b"
      )
      repo:sh("git checkout -q main")
      record(repo:write { "c" }, "main", { "c" }):commit()
    end)

    it("are found from another branch", function()
      assert.equal("topic", found(repo, { since = "main", to = "topic" }))
      assert.same({ "topic", "topic" }, { found(repo, { commit = "topic~" }), found(repo, { commit = "topic" }) })
    end)

    it("include those that wait on it, unless the range has an end", function()
      record(repo, "here", {}, { store = WAITING })
      record(repo, "there", {}, { store = WAITING, branch = "topic" })
      assert.equal("main here", found(repo, { since = "topic" }))
      assert.equal("main", found(repo, { since = "topic", to = "HEAD" }))
    end)

    it("include those that are new in the store, staged or not", function()
      record(repo, "staged", {}):sh("git add -A")
      record(repo, "untracked", {}, { unfollowed = true })
      assert.equal("main staged untracked", found(repo, { since = "topic" }))
      assert.equal("main", found(repo, { since = "topic", to = "HEAD" }))
    end)

    it("do not include what a merge brought in", function()
      repo:sh("git checkout -q topic && git merge -q --no-edit main")
      assert.same({ "topic", "" }, { found(repo, { since = "main" }), found(repo, { commit = "HEAD" }) })
      assert.equal("main", found(repo, { since = "HEAD^" }))
    end)

    it("survive a rebase, a squash and a shallow clone", function()
      repo:sh("git rebase -q main topic")
      assert.same({ "topic", "topic" }, { found(repo, { commit = "HEAD~" }), found(repo, { commit = "HEAD" }) })
      repo:sh("git checkout -q main && git merge -q --squash topic")
      repo:write({ "a", "b" }):commit()
      local clone = Repo.at(shell.directory())
      clone:sh(("git clone -q --depth 2 --no-single-branch file://%s ."):format(repo.root))
      assert.equal("topic", found(clone, { commit = "HEAD" }))

      local at_edge = clone:mj("log --commit HEAD~ --backend " .. backend)
      assert.same({ "", 0 }, { at_edge.out, at_edge.code })
      expect.contains(at_edge.err, "this shallow clone ends at")
      local ws <close> = clone:workspace { backend = backend }
      expect.failure("bad-revision", "git fetch --unshallow", ws:records { since = "origin/topic" })
    end)
  end)
end

describe("log", function()
  it("warns of a revision in place of a path", function()
    local repo = new_repo():write({ "dir/x", "v1" }):commit()
    repo:sh("git tag v1")
    for _, word in ipairs { "HEAD~1..HEAD", "main...HEAD", "main..", "main", repo:head():sub(1, 8), "HEAD -- a" } do
      expect.contains(repo:mj("log --json " .. word).err, "use --since REV [--to REV] or --commit REV")
    end
    for _, word in ipairs { "a", "v1", "gone.c", "dir/../gone", "two..dots" } do
      assert.equal("", repo:mj("log --json " .. word).err, word)
    end
  end)

  it("refuses revisions that do not go together, or name nothing", function()
    local repo = new_repo()
    for arguments, cause in pairs {
      ["--commit HEAD --since HEAD"] = "cannot be used with",
      ["--to HEAD"] = "needs",
      ["--commit nothing"] = "nothing",
    } do
      local result = repo:mj("log " .. arguments)
      assert.not_equal(0, result.code)
      expect.contains(result.err, cause)
    end
  end)
end)

describe("show --commit", function()
  it("gives the newest linked record of any branch, or the newest that lists a path", function()
    local repo = new_repo():write { "a", "b" }
    record(repo, "first", { "a" }, { branch = "topic" })
    record(repo, "second", { "b" }, { branch = "topic" }):commit()
    record(repo:write { "c" }, "later", { "c" }):commit()
    assert.equal("second", repo:json("show --commit HEAD~").worker)
    assert.equal("first", repo:json("show --commit HEAD~ a").worker)
    expect.exit(12, "no record linked to HEAD~ that lists c", repo:mj("show --commit HEAD~ c"))
    expect.exit(2, "bad revision", repo:mj("show --commit nothing"))
  end)
end)
