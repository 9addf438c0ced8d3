-- No agent runs here: these are sample events, in the shapes that the agents' references give.
local Repo = require("spec.support.repo")
local dkjson = require("dkjson")
local expect = require("spec.support.expect")
local internal = require("mjchanged")._internal
local records = require("spec.support.records")
local shell = require("spec.support.shell")

local PRIVATE = "/home/someone/private"

local function new_repo()
  return Repo.new { "a.c", "b.c", "mine.c", "src/c.c", [".gitignore"] = ".ai/local/\n" }
end

local function event(name, key, cwd, more)
  local fields = { hook_event_name = name, session_id = key, cwd = cwd, transcript_path = PRIVATE .. "/chat.jsonl" }
  for field, value in pairs(more or {}) do
    fields[field] = value
  end
  return dkjson.encode(fields)
end

-- Gives a function that runs the command which a settings file has for an event, from outside the
-- repository. For a start, that gives what the agent is told.
local function agent(settings, repo, key)
  local hooks = dkjson.decode(shell.read("fixtures/settings/" .. settings .. ".json")).hooks
  return function(name, more)
    local stdin = event(name, key, repo.root .. "/src", more)
    local out = shell.must(hooks[name][1].hooks[1].command, { cwd = shell.directory(), stdin = stdin })
    if name ~= "SessionStart" then
      return assert.equal("", out)
    end
    local answer, after = dkjson.decode(out)
    local context = answer.hookSpecificOutput.additionalContext
    assert.same({ hookSpecificOutput = { hookEventName = name, additionalContext = context } }, answer)
    assert.equal("\n", out:sub(after))
    return context
  end
end

local function story(repo)
  local lines = {}
  for _, record in ipairs((repo:json("log"))) do
    table.insert(lines, 1, ("%s %s: %s"):format(record.worker, record.kind, table.concat(record.changed_files, " ")))
  end
  return lines
end

describe("the hook with no --agent", function()
  it("closes a session whose directory has been removed", function()
    local repo = new_repo()
    repo:sh("mjchanged hook --worker w", { stdin = event("SessionStart", "key", repo.root .. "/src") })
    repo:sh("rm -r src; mjchanged hook", { stdin = event("SessionEnd", "key", repo.root .. "/src") })
    assert.same({ "w session: src/c.c" }, story(repo))
  end)

  it("calls a malformed event invalid", function()
    assert.equal("invalid", new_repo():json("hook", { stdin = "{" }).code)
  end)

  it("keeps two agents' days in one tree, through a resume, a compaction and a crash", function()
    local repo = new_repo():write { "mine.c" }
    local claude = agent("claude-code", repo, "00893aaf-19fa-41d2-8238-13269b9b3ca0")
    local greeting = claude("SessionStart", { source = "startup", model = "a-model" })
    repo:write({ "a.c" }):sh("git commit -qm a a.c")
    claude("PreCompact", { trigger = "manual", custom_instructions = PRIVATE })
    assert.equal(greeting, claude("SessionStart", { source = "compact" }))
    repo:write { "b.c" }
    repo:sh(greeting:match("run: (mjchanged handover [^\n]*) TEXT") .. " 'Discounts are next.'")

    -- The first agent crashes here, so no SessionEnd comes.
    local gemini = agent("gemini-cli", repo, "d07240c5-766d-4090-ae4c-55a4b1d261dc")
    local told = gemini("SessionStart", { source = "startup", timestamp = "2026-12-01T09:00:00.000Z" })
    expect.contains(told, "by claude-code; HEAD has not moved since. It says:\n\nDiscounts are next.\n")
    assert.equal(2, #repo:workspace():sessions())
    repo:write { "src/c.c" }
    gemini("PreCompress", { trigger = "auto" }) -- sent before each call of the model, so it writes nothing
    gemini("PreCompress", { trigger = "manual" })
    gemini("SessionEnd", { reason = "exit" })
    gemini("SessionEnd", { reason = "exit" })
    local status = repo:mj("session status").out
    expect.contains(status, "00893aaf-19fa-41d2-8238-13269b9b3ca0")
    expect.lacks(status, "d07240c5")

    local id = greeting:match("s%-%d+%-%x+")
    expect.contains(claude("SessionStart", { source = "resume" }), id)
    repo:sh("git checkout -q src/c.c")
    claude("SessionEnd", { reason = "prompt_input_exit" })
    assert.same({
      "claude-code checkpoint: a.c",
      "claude-code handover: a.c b.c",
      "gemini-cli checkpoint: src/c.c",
      "gemini-cli session: src/c.c",
      "claude-code session: a.c b.c",
    }, story(repo))
    assert.equal(0, #repo:workspace():sessions())
    assert.equal(2, #repo:json("log -- src"))

    repo:commit()
    local shown = repo:json("show")
    assert.same({ id, "session", "advanced" }, { shown.session_id, shown.kind, shown.relation })
    assert.equal("Discounts are next.\n", repo:json("show --kind handover " .. id).body)
    assert.equal(
      1,
      shell.run("grep -rE 'someone|00893aaf|d07240c5|a-model' .ai/repo .ai/local/state/checkpoints", {
        cwd = repo.root,
      }).code
    )
  end)

  it("leaves no record of a session with no work", function()
    local repo = new_repo():write { "mine.c" }
    local claude = agent("claude-code", repo, "idle")
    claude("SessionStart")
    claude("SessionEnd")
    assert.same({}, repo:files_in(".ai"))
  end)

  it("cuts a long handover to 4 KiB of whole characters", function()
    for _, start in ipairs { "\27[2J\xff\n", "\27[2J\xff\n.", "\27[2J\xff\n.." } do
      local repo = new_repo()
      assert(repo:workspace():write("handover", { body = start .. ("語"):rep(3000) }))
      local told = agent("claude-code", repo, "key")("SessionStart")
      assert.is_true(#told > 4090 and #told <= 4096 and utf8.len(told) ~= nil, #told)
      expect.contains(told, "\\033[2J\\377\n")
      expect.contains(told, "語\n[Cut here.")
    end
  end)

  it("does nothing for another event, another session, or outside a repository", function()
    local repo, outside = new_repo(), shell.directory()
    repo:write({ "a.c" }):mj("session start")
    local before = repo:files_in(".ai")
    for _, stdin in ipairs {
      event("Stop", "key", repo.root),
      event("PostToolUse", nil, 7, { tool_response = ("}\n"):rep(100000) }),
      event("PreCompact", "key", repo.root),
      event("SessionEnd", "key", repo.root),
      event("SessionStart", "key", outside),
      event("SessionStart", "key", outside .. "/gone"),
    } do
      assert.same({ code = 0, out = "", err = "" }, repo:mj("hook", { stdin = stdin }), stdin:sub(1, 200))
    end
    assert.same(before, repo:files_in(".ai"))
    assert.equal("", shell.must("ls -A " .. outside))
  end)

  it("fails with exit 1 and writes nothing, whatever is wrong with an event", function()
    local repo = new_repo()
    local whole = event("SessionStart", "key", repo.root)
    for stdin, words in pairs {
      [""] = "it is empty",
      ["[]"] = "does not start with '{'",
      ["\0\1\2"] = "binary data",
      [whole:sub(1, -2)] = "not one JSON object",
      [whole .. whole] = "more follows",
      ['{"a":' .. ("["):rep(500000)] = "not one JSON object",
      ['{"a":"' .. ("x"):rep(64 << 20)] = "limit of 64 MiB",
      ["{}"] = "no 'hook_event_name'",
      [event("SessionStart", "key", {})] = "'cwd' is not a path",
      [event("SessionStart", "key", repo.root .. "\0")] = "'cwd' is not a path",
      [event("SessionStart", nil, repo.root)] = "no 'session_id'",
      [event("SessionEnd", 7, repo.root)] = "no 'session_id'",
      [event("SessionStart", "", repo.root)] = "no 'session_id'",
      [event("SessionStart", "../key", repo.root)] = "no 'session_id'",
      [event("SessionStart", ("k"):rep(129), repo.root)] = "no 'session_id'",
      [event("PreCompact", "a b\0", repo.root)] = "no 'session_id'",
    } do
      local result = repo:mj("hook", { stdin = stdin })
      expect.exit(1, words, result)
      assert.equal("", result.out)
    end
    assert.same({}, repo:files_in(".ai"))
  end)

  it("fails with exit 1 for wrong usage too", function()
    local repo = new_repo()
    for _, arguments in ipairs { "hook --bogus", "--workr x hook", "hook word", "hook --worker", "hook --timeout 0" } do
      local result = repo:mj(arguments, { stdin = event("SessionStart", "key", repo.root) })
      assert.same({ 1, "" }, { result.code, result.out }, arguments)
    end
    expect.exit(1, "standard input", repo:mj("hook <&-"))
  end)

  it("waits for no terminal, no input that stays open, and no lock", function()
    local repo = new_repo()
    local start = event("SessionStart", "key", repo.root)
    local typed = shell.run("script -qec 'mjchanged hook' /dev/null", { cwd = repo.root })
    assert.equal(1, typed.code)
    expect.contains(typed.out, "not from a terminal")

    local function with_input_open(stdin)
      local script = "mkfifo in; exec 3<>in; cat >&3; timeout 20 mjchanged hook --timeout 1 <in"
      return shell.run(script, { cwd = shell.directory(), stdin = stdin })
    end
    expect.exit(1, "no whole event", with_input_open(start:sub(1, -2)))
    expect.contains(with_input_open(start).out, "additionalContext")

    local _ <close> = assert(internal.files.lock(repo.root .. "/.ai/local/state"))
    local stdin = event("SessionEnd", "key", repo.root)
    assert.equal(1, shell.run("timeout 20 mjchanged hook --timeout 1", { stdin = stdin }).code)
    assert.equal(1, #repo:workspace():sessions())
  end)

  it("leaves no torn record on a full disk, and can be run again #unsanitized", function()
    local repo = new_repo()
    local full = "strace -f -o /dev/null -e inject=fsync,fdatasync:error=ENOSPC mjchanged hook"
    for _, name in ipairs { "SessionStart", "PreCompact", "SessionEnd" } do
      local options, before = { stdin = event(name, "key", repo.root) }, repo:files_in(".ai")
      local result = shell.run(full, options)
      expect.exit(1, "No space left", result)
      assert.same({ "", before }, { result.out, repo:files_in(".ai") })
      shell.must("mjchanged hook", options)
      repo:write { "a.c" }
    end
    assert.equal(2, #records.all(repo:workspace()))
  end)
end)
