local Agent = require("spec.support.agent")
local Repo = require("spec.support.repo")
local expect = require("spec.support.expect")

local ENV = { TZ = "UTC", GIT_AUTHOR_NAME = "Žofie", GIT_AUTHOR_DATE = "2026-01-02T03:04:05Z" }

local function commit(repo)
  repo:sh("git add -A && mjchanged -q attach && git commit -qm work", { env = ENV })
  return repo:head():sub(1, 8)
end

-- One turn of an agent, which runs a command and ends with a note.
local function turn(agent, script, note)
  agent:run(script)
  agent:send("idle", { note = note, model = "m1" })
end

describe("mjchanged blame", function()
  local repo, base

  local function blame(arguments)
    return repo:mj("blame " .. arguments, { env = ENV })
  end

  before_each(function()
    repo = Repo.new():write { ["src/a"] = "one\n\ttwo\n", [".gitignore"] = ".ai/local/\n" }
    base = commit(repo)
  end)

  it("marks a session's lines, and gives each note once", function()
    turn(Agent.start(repo, "ann"), "sed -i -e '1i top' -e '$a end' src/a", "Why:\n\n- cents")
    local made = commit(repo)
    turn(Agent.start(repo, "robert"), "echo later >>src/a")
    repo:sh("echo mine >>src/a")
    local sessions = repo:json("blame src/a").sessions
    assert.same({
      out = table.concat({
        made .. " [1]  (ann               2026-01-02 1) top",
        base .. "      (Žofie             2026-01-02 2) one",
        base .. "      (Žofie             2026-01-02 3) \ttwo",
        made .. " [1]  (ann               2026-01-02 4) end",
        "00000000 [2]  (robert                       5) later",
        "00000000      (Not Committed Yet            6) mine",
        "",
        ("[1] ann (m1), %s, %s"):format(sessions[1].closed_at, sessions[1].record),
        "    Why:",
        "",
        "    - cents",
        "",
        "[2] robert (m1), ",
      }, "\n"),
    }, { out = blame("src/a").out:match("^.*robert %(m1%), ") })
  end)

  it("does not repeat a note that two records hold", function()
    turn(Agent.start(repo, "ann"), "sed -i '1i top' src/a; git add src/a; echo end >>src/a", "In cents.")
    repo:sh("mjchanged -q attach && git commit -qm part")
    commit(repo)
    assert.matches("\n%[1%] [^\n]*\n    In cents.\n\n%[2%] [^\n]*\n    The same note as %[1%].\n$", blame("src/a").out)
  end)

  it("marks a line that either of two sessions may have written", function()
    local ann, bob = Agent.start(repo, "ann"), Agent.start(repo, "bob")
    local finish_ann, finish_bob = ann:begin(), bob:begin()
    repo:sh("echo whose >>src/a")
    finish_ann()
    finish_bob()
    assert.matches("^00000000 %[1%]%? %(%l+ +3%) whose\n", blame("-L 3,3 src/a").out)
  end)

  it("takes a range, a revision, and a path from the current directory", function()
    repo:write { ["src/a"] = "new\n", ["src/-L"] = "dash\n" }
    commit(repo)
    local function lines(arguments)
      return (repo:mj("-C src blame " .. arguments).out:gsub("[^\n]* (%d+%))", "%1"))
    end
    assert.equal("1) new\n", lines("a"))
    assert.equal("1) dash\n", lines("-- -L"))
    assert.equal("1) one\n2) \ttwo\n", lines("HEAD~ -- a"))
    assert.equal("1) one\n", lines("-L ,1 HEAD~ ../src/a"))
    assert.equal("2) \ttwo\n", lines("-L2 HEAD~ a"))
  end)

  it("prints the Lua method's result as JSON", function()
    turn(Agent.start(repo, "ann"), "echo end >>src/a", "In cents.")
    commit(repo)
    local ws <close> = repo:workspace()
    local result = repo:json("blame -L 2,3 src/a")
    assert.same(assert(ws:blame { path = "src/a", first = 2, last = 3 }), result)
    assert.same({ 1, "In cents." }, { result.hunks[2].session, result.sessions[1].note })
  end)

  it("prints nothing for an empty file, and no CR for one with CRLF", function()
    repo:write { empty = "", windows = "a\r\nb" }
    commit(repo)
    assert.same({ out = "", err = "", code = 0 }, blame("empty"))
    assert.matches("1%) a\n[^\n]* 2%) b\n$", blame("windows").out)
  end)

  it("shows content, names and notes as text", function()
    turn(Agent.start(repo, "ann"), [[printf '\033[2J\r##[x]\xff\n' >>src/a]], "::stop\nNOTE")
    repo:sh([[git add -A; mjchanged -q attach; sed -i 's/NOTE/\x1b[2J/' .ai/repo/sessions/*.md]])
    repo:sh([[echo mine >>src/a; git commit -qam work --author=$'x\e[2J <a@b>' --date='@99999999999999999 +0000']])
    local out = blame("src/a").out
    expect.contains(out, [[3) \033[2J\r##\133x]\377]])
    expect.contains(out, [[(x\033[2J ]])
    expect.contains(out, "\n    \\072:stop\n    \\033[2J\n")
  end)

  it("has colour and git's pager on a terminal, and neither elsewhere", function()
    turn(Agent.start(repo, "ann"), "echo end >>src/a", "In cents.")
    repo:sh("git config core.pager 'sed s/^/paged:/'")
    local script = "unset GIT_PAGER; script -qec 'mjchanged blame src/a' /dev/null"
    local out = repo:sh(script, { env = { TERM = "xterm", NO_COLOR = "" } })
    expect.contains(out, "paged:00000000 \27[32m[1]  (ann\27[0m")
    expect.contains(out, "paged:    In cents.")
    assert.is_nil(repo:sh(script, { env = { NO_COLOR = "1" } }):find("\27"))
    assert.is_nil(blame("src/a").out:find("paged"))
  end)

  it("says what is wrong", function()
    repo:write { binary = "a\0b" }
    commit(repo)
    expect.exit(2, "one path", blame(""))
    expect.exit(2, "one path", blame("-- src/a binary"))
    expect.exit(2, "not in the work tree", blame("../a"))
    expect.exit(2, "bad revision 'nothing'", blame("nothing src/a"))
    for _, range in ipairs { "''", "a,b", "1,2,3", "1,+2", "99999999999999999999" } do
      expect.exit(2, "-L takes FIRST,LAST", blame("-L " .. range .. " src/a"))
    end
    expect.exit(10, "past the end", blame("-L 1,3 src/a"))
    expect.exit(10, "directory", blame("src"))
    expect.exit(10, "binary", blame("binary"))
    expect.exit(12, "nothing", blame("nothing"))
  end)
end)
