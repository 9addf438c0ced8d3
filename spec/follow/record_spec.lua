local Agent = require("spec.support.agent")
local expect = require("spec.support.expect")
local records = require("spec.support.records")
local shell = require("spec.support.shell")

describe("a followed session", function()
  local repo, agent
  before_each(function()
    repo = Agent.repository()
    agent = Agent.start(repo, "one")
  end)

  it("leaves a record that waits, has no local path, and dirties nothing", function()
    agent:edit("a")
    local text = shell.read(agent:send("end").record)
    expect.lacks(text, repo.root)
    assert.same({ "a" }, records.load(text).changed_files)
    assert.same({ { "a" }, true }, { repo:git_status(), agent:records()[1].waiting })
  end)

  it("is forgotten once a person deletes that record", function()
    agent:edit("a")
    os.remove(agent:send("end").record)
    assert.equal("", repo:sh("git add a; mjchanged attach"))
    assert.same({}, repo:files_in(".git/mjchanged"))
  end)

  it("leaves none if it changed nothing, or only wrote a checkpoint", function()
    agent:run("mjchanged checkpoint --key one -m note")
    assert.is_nil(agent:send("end").record)
    assert.is_nil(agent:send("end").session_id)
    assert.same({}, agent:records())
  end)

  it("leaves one for a generated file alone, and says which were edited by hand", function()
    local told = agent:edit("gen/x").hand_edited
    assert.same({ "gen/x", ".gitattributes", 1 }, { told[1].path, told[1].rule.file, told[1].rule.line })
    assert.same({}, agent:edit("gen/x").hand_edited)
    assert.same({}, agent:run("echo 1 >gen/y").hand_edited)
    assert.equal("", agent:finish())
    assert.same({ "gen/x" }, agent:records()[1].hand_edited)
  end)

  it("is judged by the declarations as they are at its end", function()
    agent:edit("gen/x")
    agent:edit("a")
    repo:write { [".gitattributes"] = "a merge=derived\n" }
    assert.equal("gen/x", agent:finish())
  end)

  it("is told once of a file that another open session has changed too", function()
    local other = Agent.start(repo, "two")
    agent:edit("a")
    assert.same({ { path = "a", key = "one", worker = "one" } }, other:edit("a").shared)
    assert.same({ { path = "a", key = "two", worker = "two" } }, agent:run("true").shared)
    assert.same({}, other:edit("a").shared)
  end)

  it("stores nothing of a file's content", function()
    agent:run("echo a-secret >a; echo a-secret >new")
    assert.equal(1, shell.run("grep -r a-secret .git/mjchanged", { cwd = repo.root }).code)
    assert.equal(0, shell.run("grep -r new .git/mjchanged", { cwd = repo.root }).code)
  end)

  it("has its handovers as its body, even from a shell that cannot write to the journal", function()
    agent:run("echo 1 >>a; mjchanged handover --key one -m first")
    local finish = agent:begin()
    local before = repo:sh("grep -r . .git/mjchanged")
    repo:write { "b" }
    assert.same({ "a", "b" }, repo:json("handover --key one -m second").changed.files)
    assert.equal(before, repo:sh("grep -r . .git/mjchanged"))
    finish()
    repo:sh("git clean -qfdx")
    agent:send("end")
    assert.equal("first\n\nsecond\n", agent:records()[1].body)
  end)

  it("is what a command means by its key or its agent's variable, and never otherwise", function()
    repo:write { "e" }
    agent:run("echo 1 >>a; echo 1 >new")
    assert.equal("a\nnew\n", repo:mj("list --session --key one").out)
    for _, name in ipairs { "MJCHANGED_SESSION", "CLAUDE_CODE_SESSION_ID", "CODEX_SESSION_ID" } do
      assert.same({ "a", "new" }, repo:json("checkpoint -m note", { env = { [name] = "one" } }).changed.files)
    end
    assert.equal("1\t0\ta\n1\t0\tnew\n", repo:mj("diff --session --key one --numstat").out)
    assert.same({ "a", "e", "new" }, repo:json("handover -m mine").changed.files)
    expect.exit(12, "no session is open", repo:mj("session close -m mine"))
    assert.matches("^one\ts%-%S+\t%S+\tmain\tone\tfollowed\n$", repo:mj("session status").out)
  end)

  it("takes pathspecs and --relative", function()
    agent:run("mkdir lib; echo 1 >lib/one; echo 1 >>a")
    assert.equal("a\n", repo:mj("list --session --key one -- a").out)
    assert.equal("one\n", repo:mj("-C lib list --session --key one --relative").out)
  end)

  it("does not take the place of a session that a script starts in its shell", function()
    local env = { env = { CLAUDE_CODE_SESSION_ID = "one" } }
    local id = repo:json("session start", env).session_id
    expect.contains(repo:json("session close -m done", env).path, id)
    assert.equal("one", repo:json("session status")[1].key)
  end)

  it("is closed by a person with its key", function()
    agent:edit("a")
    repo:write { "b" }
    assert.equal(0, repo:mj("session close --key one --outcome interrupted -m 'it crashed'").code)
    local record = agent:records()[1]
    assert.same({ "a", "interrupted", "it crashed\n" }, { agent:named(), record.fields.outcome, record.body })
    assert.same({}, repo:json("session status"))
  end)

  it("refuses a key that is no safe file name, and an unknown event", function()
    for _, key in ipairs { "../up", "", "a b", ("k"):rep(129) } do
      expect.failure("invalid", "is no session key", Agent.new(repo, key):try("start"))
    end
    expect.failure("invalid", "the event must be", agent:try("finish"))
    assert.error_matches(function()
      agent:try("before", { paths = "a" })
    end, "'paths' must be a list of strings")
  end)

  it("is reported by the doctor once its record has waited for a week", function()
    agent:edit("a")
    agent:send("end")
    local function findings(days)
      local found
      Agent.later(days * 24 * 60 * 60 + 60, function()
        found = records.findings(repo:workspace():doctor(), "records")
      end)
      return found
    end
    assert.same({}, findings(6))
    expect.contains(findings(7)[1].remedy, "attach --all")
  end)
end)
