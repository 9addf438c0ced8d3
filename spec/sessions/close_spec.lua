local Repo = require("spec.support.repo")
local expect = require("spec.support.expect")
local identity = require("mjchanged.records.identity")
local records = require("spec.support.records")
local shell = require("spec.support.shell")

local LINK = ".ai/local/state/session-current.yaml"
local OPEN = ".ai/local/state/sessions-open/hand.yaml"

for _, backend in ipairs { "native", "command" } do
  describe("a session, through the " .. backend .. " back end,", function()
    local repo, ws
    before_each(function()
      repo = Repo.new { "before" }
      ws = repo:workspace { backend = backend }
    end)

    local function close(options)
      local written = assert(ws:write("session", options))
      return records.load(repo:read(written.path)), written
    end

    it("names the work committed on the way, but neither its records nor itself", function()
      local start = repo:head()
      local session = assert(ws:start_session { worker = "ci" })
      local first = repo:write({ "one" }):sh("git add one; git commit -qm one; git rev-parse --short=7 HEAD")
      assert(ws:write("checkpoint", { body = "half" }))
      assert(ws:write("handover", { body = "rest" }))
      repo:write({ "two" }):commit():write { "three" }

      local fields, written = close { outcome = "interrupted" }
      assert.same({ "one", "three", "two" }, fields.changed_files)
      assert.same({ first:sub(1, 7), repo:head():sub(1, 7) }, fields.commits)
      assert.same(
        { session.session_id, "interrupted", "ci", start, "clean" },
        { fields.session_id, fields.outcome, fields.worker, fields.start_head, fields.start_working_tree }
      )
      assert.equal(("Session %s on main"):format(session.session_id), fields.title)
      assert.matches("^s%-" .. ("%d"):rep(14) .. "%-%x%x%x%x$", session.session_id)
      expect.contains(written.path, "Z--" .. session.session_id .. "--main--")
      assert.equal(
        "schema kind created_at task_id profile repository_id worktree_id branch head working_tree changed_files "
          .. "session_id started_at closed_at outcome title worker start_head start_working_tree commits",
        table.concat(records.keys(repo:read(written.path)), " ")
      )
      expect.failure("missing", "no session is open", ws:write("session"))
    end)

    it("may start before the first commit", function()
      repo:sh("git checkout -q --orphan fresh")
      ws:start_session { baseline = false }
      local fields = close(repo:commit() and {})
      assert.same({ "NONE", { "before" }, 1 }, { fields.start_head, fields.changed_files, #fields.commits })
      assert.is_nil(fields.worker)
    end)

    it("closes on a topic branch with no warning", function()
      ws:start_session()
      repo:sh("git checkout -qb topic")
      repo:write({ "a" }):commit()
      local fields, written = close()
      assert.same({ 1, {} }, { #fields.commits, written.warnings })
    end)

    it("closes, with a warning, on another branch or when its start has gone", function()
      repo:write({ "a" }):commit()
      ws:start_session()
      repo:sh("git checkout -qb other HEAD~")
      local fields, written = close()
      assert.same({ "diverged" }, fields.commits)
      assert.same({ {}, 1 }, { fields.changed_files, written.changed.counts["merged-in"] })
      expect.warning(written.warnings, nil, nil, "started on the branch main, but closes on other")

      ws:start_session()
      repo:write { "work", [OPEN] = repo:read(OPEN):gsub("start_head: [^\n]*", "start_head: " .. ("a"):rep(40)) }
      fields, written = close()
      assert.same({ { "work" }, { "diverged" } }, { fields.changed_files, fields.commits })
      expect.warning(written.warnings, nil, nil, "is no commit here")
    end)
  end)
end

describe("a session", function()
  local repo
  before_each(function()
    repo = Repo.new { "a" }
  end)

  it("is the only one open with its key", function()
    local id = repo:mj("session start").out:sub(1, -2)
    expect.exit(15, "session " .. id .. " is already open", repo:mj("session start"))
    assert.equal(
      "session_id started_at owner worker repository_id worktree branch start_head start_working_tree ",
      (repo:read(LINK):gsub("#[^\n]*\n", ""):gsub(":[^\n]*\n", " "))
    )
    assert.equal(0, repo:mj("session close <&-").code)
    expect.exit(12, "no session is open", repo:mj("session close"))
  end)

  it("starts once and closes to one record when twenty try at once", function()
    local function race(command)
      local codes = repo:sh(
        ("for i in {1..20}; do (mjchanged %s >/dev/null 2>&1 && echo 0 || echo $?) & done; wait"):format(command)
      )
      return select(2, ("\n" .. codes):gsub("\n0", "")), codes
    end
    assert.equal(1, (race("session start")))
    local closed, codes = race("session close -m done")
    assert.is_true(closed >= 1)
    assert.equal("", (codes:gsub("0\n", ""):gsub("12\n", "")))
    assert.same({ 1, 1 }, { #repo:files_in(".ai"), #repo:files_in(records.SESSIONS) })
  end)

  it("closes though another process makes the store just as it finds none", function()
    local files = require("mjchanged")._internal.files
    local list, store = files.list, repo.root .. "/" .. records.SESSIONS
    finally(function()
      files.list = list
    end)
    repo:mj("session start")
    files.list = function(directory)
      local names, cause, code = list(directory)
      if directory == store then
        repo:sh("mkdir -p " .. records.SESSIONS)
      end
      return names, cause, code
    end
    expect.contains(assert(repo:workspace():write("session")).path, records.SESSIONS)
  end)

  it("keeps its one record, and leaves an open file that Majordomus owns", function()
    repo:write {
      [".ai/local/theirs.yaml"] = "session_id: s-20260101000000-abcd\r\nstarted_at: '2026-01-01 01:00:00+01:00'\r\n",
    }
    repo:sh("mkdir .ai/local/state; ln -s ../theirs.yaml " .. LINK)
    local first = assert(repo:workspace():write("session", { body = "first" }))
    local second = assert(repo:workspace():write("session", { body = "second" }))
    assert.same({ first.path, true }, { second.path, second.existing })
    assert.is_nil(first.existing)
    expect.contains(second.warnings[1].message, "was not recorded")
    expect.contains(repo:read(first.path), "started_at: 2026-01-01T00:00:00Z")
    assert.equal("third", shell.read(repo:mj("session close", { stdin = "third" }).err:match("kept in (.-):")))
    local id = repo:sh("mjchanged session start")
    assert.same({ id, "s-20260101000000-abcd" }, {
      repo:read(LINK):match("session_id: ([^\n]*\n)"),
      repo:read(".ai/local/theirs.yaml"):match("session_id: (%S*)"),
    })
  end)

  it("stays open when its close is rejected", function()
    repo:mj("session start --no-baseline")
    expect.exit(10, "computed key", repo:mj("session close -m 'branch: x'"))
    expect.failure("invalid", "outcome", repo:workspace():write("session", { outcome = "won" }))
    expect.exit(2, "bad revision", repo:mj("session close --since nothing"))
    assert.same({ LINK, OPEN }, repo:files_in(".ai"))
  end)

  it("is not closed from a file that cannot be trusted, and the body is kept", function()
    local result = repo:write({ [OPEN] = "session_id: ../../x\n" }):mj("session close", { stdin = "precious" })
    expect.exit(10, "no usable 'session_id'", result)
    assert.equal("precious", shell.read(result.err:match("kept in (.-):")))
  end)

  it("is published with no local path and no credential", function()
    repo:write({ [".ai/local/state/current.yaml"] = "owner: somebody\ntitle: The cart\n" }):commit()
    repo:sh("git remote add origin https://bot:secret@example.com/shop.git; mjchanged session start")
    local text = repo:read(repo:workspace():write("session").path)
    for _, private in ipairs { repo.root, "secret", "bot", "somebody" } do
      expect.lacks(text, private)
    end
    local id = repo:sh('printf %s "$PWD" | sha256sum'):sub(1, 16)
    local fields = records.load(text)
    assert.same(
      { "https://example.com/shop.git", id, "The cart" },
      { fields.repository_id, fields.worktree_id, fields.title }
    )
  end)
end)

describe("a repository's id", function()
  local LOCAL = "local:" .. identity.worktree_id("/w")
  for url, id in pairs {
    ["https://token@example.com/r.git?key=k"] = "https://example.com/r.git",
    ["https://u:p@ss/word@example.com/r"] = "https://example.com/r",
    ["https://first.last:1234/ab@example.com/r"] = "https://example.com/r",
    ["https://to/ken@example.com/r"] = "https://example.com/r",
    ["https://example.com/r@v1"] = "https://example.com/r@v1",
    ["http://u:p@[::1]:8080/r"] = "http://[::1]:8080/r",
    ["ssh://git:p@example.com:22/r"] = "ssh://git@example.com:22/r",
    ["git@example.com:shop/r.git"] = "git@example.com:shop/r.git",
    ["git:p/w@example.com:r"] = "git@example.com:r",
    ["hg::https://u:p@example.com/r"] = "hg::https://example.com/r",
    ["ext::ssh -i /key example.com"] = LOCAL,
    ["file:///srv/r"] = LOCAL,
    ["/srv/a:b"] = LOCAL,
    ["../r"] = LOCAL,
  } do
    it("is " .. id .. " for " .. url, function()
      assert.equal(id, identity.repository_id(url, "/w"))
    end)
  end

  it("hashes a path of any length as sha256sum does", function()
    for _, length in ipairs { 0, 1, 55, 56, 63, 64, 65, 200 } do
      local path = ("\xe9"):rep(length)
      assert.equal(shell.must("sha256sum", { stdin = path }):sub(1, 16), identity.worktree_id(path))
    end
  end)
end)
