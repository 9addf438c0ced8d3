local Repo = require("spec.support.repo")
local expect = require("spec.support.expect")
local shell = require("spec.support.shell")

local STATE = ".ai/local/state/"
local LINK = STATE .. "session-current.yaml"

describe("with several sessions in a work tree,", function()
  local repo, ws
  before_each(function()
    repo = Repo.new { "a", [".gitignore"] = ".ai/local/\n" }
    ws = repo:workspace()
  end)

  local function start(key, options)
    return assert(ws:start_session { session_key = key, baseline = (options or {}).baseline }).session_id
  end

  local function keys()
    return (repo:sh("mjchanged -q session status | cut -f 1"):gsub("\n", " "))
  end

  it("each has its file, and the link follows them", function()
    start("one", { baseline = true })
    start("two")
    assert.equal("sessions-open/two.yaml\n", repo:sh("readlink " .. LINK))
    expect.contains(repo:read(STATE .. "sessions-open/one.yaml"), "\nprovider_session: one\n")
    expect.exit(0, "another session is open in this work tree (one)", repo:mj("session close --provider-session two"))
    assert.equal("sessions-open/one.yaml\n", repo:sh("readlink " .. LINK))
    assert.same({}, ws:write("session").warnings)
    assert.same({}, repo:files_in(STATE))
  end)

  it("a command means its key, then the environment's, then hand, then the only one", function()
    local ids = { hand = start(), one = start("one"), two = start("two"), three = start("three") }
    local function meant(arguments, env)
      return repo:read(repo:mj("checkpoint -m a " .. arguments, { env = env }).out:sub(1, -2)):match("# session: (%S+)")
    end
    assert.equal(ids.one, meant("--key one", { MJCHANGED_SESSION = "two" }))
    assert.equal(ids.two, meant("", { MJCHANGED_SESSION = "two", MAJORDOMUS_PROVIDER_SESSION = "three" }))
    assert.equal(ids.three, meant("", { MJCHANGED_SESSION = "", MAJORDOMUS_PROVIDER_SESSION = "three" }))
    assert.equal(ids.hand, meant(""))
    repo:sh("mjchanged session close; mjchanged session close --key one")
    assert.is_nil(meant(""))
    expect.exit(0, "belongs to no session: several sessions are open (three, two)", repo:mj("checkpoint -m a"))
    expect.exit(15, "several sessions are open (three, two)", repo:mj("session close"))
    repo:sh("mjchanged session close --key two")
    assert.equal(ids.three, meant(""))
  end)

  it("a key that is not open never means another session", function()
    start()
    expect.exit(12, "with the key 'gone'; the open ones are hand", repo:mj("session close --key gone"))
    expect.exit(12, "with the key 'gone'", repo:mj("session close", { env = { MJCHANGED_SESSION = "gone" } }))
    expect.exit(0, "belongs to no session", repo:mj("checkpoint -m a --key gone"))
    assert.same({ code = 0, out = "", err = "" }, repo:mj("session close --key gone --if-none ignore"))
    assert.equal("hand ", keys())
  end)

  it("a second start of a key is refused, or keeps the first", function()
    local id = start("one")
    expect.exit(15, "close it with 'mjchanged session close --key one'", repo:mj("session start --key one"))
    assert.equal(id .. "\n", repo:sh("mjchanged session start --key one --if-open keep"))
    expect.failure("invalid", "if_open", ws:start_session { if_open = "replace" })
  end)

  it("a key cannot name another place", function()
    for _, key in ipairs { "", "../up", ".hidden", "-dash", "a b", ("k"):rep(129) } do
      expect.failure("invalid", "is no session key", ws:start_session { session_key = key })
      assert.equal(2, repo:mj("session start --key=" .. shell.quote(key)).code)
    end
    repo:sh("mkdir -p " .. STATE .. "; ln -s " .. shell.directory() .. " " .. STATE .. "sessions-open")
    expect.exit(15, "outside the work tree", repo:mj("session start"))
  end)

  it("a link that dangles, or leads to a closed session, blocks nothing", function()
    start()
    local open = repo:read(LINK)
    ws:write("session")
    repo:write({ [STATE .. "sessions-open/hand.yaml"] = open }):sh("ln -s sessions-open/hand.yaml " .. LINK)
    assert.same({ "", 0 }, { keys(), repo:mj("session start").code })
    repo:sh("rm " .. STATE .. "sessions-open/hand.yaml")
    assert.same({ "", 0, "hand " }, { keys(), repo:mj("session start").code, keys() })
  end)

  it("a copy in the link's place is the same session", function()
    start("one")
    repo:sh(("cp --remove-destination %ssessions-open/one.yaml %s"):format(STATE, LINK))
    assert.equal("one ", keys())
    ws:write("session")
    assert.same({}, repo:files_in(STATE))
  end)

  it("one that came in a copy of the checkout is not closed there, but a moved one is", function()
    start()
    local copy = Repo.at(shell.directory() .. "/copy")
    repo:sh("cp -a . " .. copy.root)
    expect.exit(15, "belongs to the checkout " .. repo.root, copy:mj("session close"))
    expect.exit(0, "this checkout gets its own", copy:mj("session start"))
    assert.same({ 0, "hand " }, { copy:mj("session close").code, keys() })
    repo:sh('mv "$PWD" "$PWD.moved"')
    assert.equal(0, Repo.at(repo.root .. ".moved"):mj("session close").code)
  end)

  it("a file that cannot be read is shown, and stops no other session", function()
    repo:write { [STATE .. "sessions-open/bad.yaml"] = "worker: [\n" }
    start("good")
    expect.exit(0, "bad.yaml:1: not valid YAML", repo:mj("session status"))
    assert.same({ 0, 10 }, { repo:mj("session close --key good").code, repo:mj("session close").code })
  end)

  it("a close by another worker is warned of", function()
    repo:sh("mjchanged session start --worker first")
    expect.exit(0, "started by the worker 'first', but is closed by 'second'", repo:mj("session close --worker second"))
  end)

  it("a close that has to wait says so, and one interrupt ends it #unsanitized", function()
    start()
    -- strace sends the interrupt as the wait begins, which is the second try for the lock.
    local script = [[exec 9<%s; flock 9
      strace -o .git/log -e inject=flock:signal=INT:when=2 env --default-signal=INT mjchanged session close 9<&- 2>.git/said
      echo $?; cat .git/said]]
    local result = shell.run("timeout 60 bash -c " .. shell.quote(script:format(STATE)), { cwd = repo.root })
    assert.matches("^130\nmjchanged: waiting for another start or close", result.out)
    assert.equal("hand ", keys())
  end)

  it("a wait can have a limit", function()
    start()
    local _ <close> = require("mjchanged")._internal.files.lock(repo.root .. "/" .. STATE)
    expect.failure("refused", "holds the lock", ws:write("session", { lock_timeout = 0.05 }))
  end)
end)

describe("a start", function()
  it("takes a baseline unless it is told not to, and the last flag wins", function()
    local repo = Repo.new():write { "a" }
    for flags, has_baseline in pairs {
      [""] = true,
      ["--no-baseline"] = false,
      ["--no-baseline --baseline"] = true,
      ["--baseline --no-baseline"] = false,
    } do
      assert.equal(has_baseline, repo:json("session start " .. flags).baseline, flags)
      assert.same(has_baseline and {} or { "a" }, repo:json("session close").changed.files, flags)
    end
    assert.is_true(repo:workspace():start_session().baseline)
    assert.is_false(repo:workspace():start_session({ session_key = "k", baseline = false }).baseline)
  end)
end)

describe("a writer", function()
  it("warns when git would stage its local records", function()
    for script, is_staged in pairs {
      [":"] = true,
      ["echo .ai/ >.gitignore"] = false,
      ["mkdir .ai; echo local >.ai/.gitignore"] = false,
      ["echo '*.md' >.git/mine; git config core.excludesFile .git/mine"] = false,
      ["printf '.ai/local/state/*\\n!checkpoints\\n' >.gitignore"] = true,
    } do
      local repo = Repo.new()
      repo:sh(script)
      for _, backend in ipairs { "native", "command" } do
        local written = repo:workspace({ backend = backend }):write("checkpoint")
        assert.equal(is_staged, shell.run("git check-ignore " .. written.path, { cwd = repo.root }).code == 1)
        assert.same(
          { is_staged and "git would stage the local records in .ai/local/: add that directory to .gitignore" or nil },
          { (written.warnings[1] or {}).message }
        )
      end
    end
  end)

  it("warns of an option that a built-in kind ignores", function()
    local repo = Repo.new { [".gitignore"] = ".ai/local/\n" }
    expect.exit(
      0,
      "the kind 'checkpoint' ignores the option 'outcome'",
      repo:mj("write checkpoint --set outcome=closed -m a")
    )
    assert.equal(
      "",
      repo:sh("mjchanged session start >/dev/null; mjchanged write session --set outcome=closed 2>&1 >/dev/null")
    )
  end)
end)
