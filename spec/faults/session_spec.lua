-- strace kills a start or a close, with a baseline and beside another session, at each system call
-- that can change a file. To die at any other is the same as to die at the next of those.
local Repo = require("spec.support.repo")
local records = require("spec.support.records")
local shell = require("spec.support.shell")
local trace = require("spec.support.trace")

local WRITES = "--trace=/^(flock|mkdir|open|write|fsync|fchmod|link|symlink|rename|unlink|exit)"

describe("a session is whole or absent #unsanitized", function()
  for _, action in ipairs { "start --baseline", "close" } do
    it("wherever its " .. action .. " is killed", function()
      local repo = Repo.new { "a", [".gitignore"] = ".ai/local/\n" }
      local ws, log = repo:workspace(), shell.directory() .. "/log"
      local function run(options)
        repo:write({ "before" }):sh("rm -rf .ai work")
        assert(ws:start_session { session_key = "other", baseline = true })
        assert(action ~= "close" or ws:start_session { session_key = "own", baseline = true })
        local command = "exec strace -o %s '%s' %s mjchanged session %s --key own"
        return shell.run(command:format(log, WRITES, options, action), { cwd = repo.root })
      end

      assert.equal(0, run("").code)
      local outcomes = { [true] = 0, [false] = 0 }
      local calls = {}
      for _, call in ipairs(trace.calls(log, "^flock")) do
        if not call.line:find("O_RDONLY") then
          calls[#calls + 1] = call
        end
      end
      for _, call in ipairs(calls) do
        run(trace.kill_at(call))
        local is_open = #ws:sessions() == 2
        outcomes[is_open] = outcomes[is_open] + 1
        local recorded = #records.all(ws)
        assert.equal(action == "close" and not is_open and 1 or 0, recorded, call.line)

        assert(ws:start_session { session_key = "own", baseline = true, if_open = "keep" })
        repo:write { "work" }
        for _, key in ipairs { "own", "other" } do
          assert.same({ "work" }, assert(ws:write("session", { session_key = key })).changed.files, call.line)
        end
        for _, path in ipairs(repo:files_in(".ai/local")) do
          assert.matches("/%.tmp%.", path, call.line)
        end
      end
      assert.is_true(outcomes[true] > 3 and outcomes[false] > 3)
      trace.figure(("%s: killed %d times with it open, %d without"):format(action, outcomes[true], outcomes[false]))
    end)
  end
end)
