-- strace kills the hook and `attach`, or fills the disk, at each system call that can change a file.
-- To die at any other is the same as to die at the next of those.
local Agent = require("spec.support.agent")
local Repo = require("spec.support.repo")
local dkjson = require("dkjson")
local expect = require("spec.support.expect")
local records = require("spec.support.records")
local shell = require("spec.support.shell")
local trace = require("spec.support.trace")

local WRITES = "--trace=/^(flock|mkdir|open|write|fsync|fchmod|link|rename|unlink|wait|exit)"

local FAULTS = {
  ["is killed"] = trace.kill_at,
  ["finds the disk full"] = function(call)
    local is_to_a_file = call[1] == "write" and not call.line:find("^write%([12],")
    return is_to_a_file and ("-e inject=%s:error=ENOSPC:when=%d"):format(call[1], call[2])
  end,
}

describe("no work and no record is lost or doubled #unsanitized", function()
  local template, log
  setup(function()
    template, log = Agent.repository(), shell.directory() .. "/log"
  end)

  -- In each repository, "one" has edited a, its shell has changed b, and "two" has edited c.
  local function sweep(fault, command, prepare, check)
    local repo = Repo.at(shell.directory())
    local function run(options)
      repo:sh(("find . -mindepth 1 -delete; cp -a %s/. ."):format(template.root))
      local one, two = Agent.start(repo, "one"), Agent.start(repo, "two")
      one:edit("a")
      two:edit("c")
      one:begin()
      repo:write { "b" }
      local script = ("exec strace -o %s '%s' %s mjchanged %s"):format(log, WRITES, options, command)
      return shell.run(script, { cwd = repo.root, stdin = prepare(repo, one) }), one, two
    end

    assert.equal("", run("").err)
    local tried = 0
    for _, call in ipairs(trace.calls(log, "^flock")) do
      local option = not call.line:find("O_RDONLY") and FAULTS[fault](call)
      if option then
        local result, one, two = run(option)
        if fault ~= "is killed" then
          expect.exit(0, "mjchanged: ", result)
        end
        check(repo, one, call.line)
        assert.equal("c", two:finish(), call.line)
        assert.equal(0, repo:workspace():doctor().records.unreadable, call.line)
        tried = tried + 1
      end
    end
    assert.is_true(tried >= 4)
    trace.figure(("%s %s at %d calls"):format(command, fault, tried))
  end

  for fault in pairs(FAULTS) do
    for _, name in ipairs { "PostToolUse", "SessionEnd" } do
      it(("wherever the hook of %s %s"):format(name, fault), function()
        sweep(fault, "hook --agent claude-code", function(repo, one)
          local event = { session_id = "one", hook_event_name = name, cwd = repo.root, tool_name = "Bash" }
          event.tool_use_id, event.tool_input = "call " .. one.calls, { command = "make" }
          return dkjson.encode(event)
        end, function(_, one, context)
          assert.matches("^a b%??$", one:finish(), context)
        end)
      end)
    end

    it("wherever attach " .. fault, function()
      sweep(fault, "attach", function(repo)
        repo:sh("git add a b")
      end, function(repo, one, context)
        repo:sh("while [ -e .git/index.lock ]; do sleep 0.1; done; mjchanged attach; git commit -qm work")
        assert.equal(1, #shell.split(repo:sh("git ls-files " .. records.SESSIONS), "\n"), context)
        assert.equal("a b", one:finish(), context)
      end)
    end)
  end
end)
