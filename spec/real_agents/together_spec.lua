local expect = require("spec.support.expect")
local project = require("spec.real_agents.project")
local run = require("spec.real_agents.run")

-- The agents keep in step through files that git ignores.
local function signal(name)
  return ("mkdir -p .ai/local; touch .ai/local/%s"):format(name)
end

local function await(name)
  return ("timeout 120 sh -c 'until [ -e .ai/local/%s ]; do sleep 0.05; done'"):format(name)
end

local function in_order(...)
  return table.concat({ ... }, " && ")
end

describe("two agents at once in one tree", function()
  for _, pair in ipairs { { "claude-code", "codex" }, { "copilot-cli", "gemini-cli" } } do
    it(("keep their work apart: %s and %s"):format(pair[1], pair[2]), function()
      local repo = project.new()
      local first = run.start(pair[1], repo, {
        { "meanwhile", await("second-is-open") },
        { "shell", "echo first > first-shell; echo first > common" },
        { "meanwhile", in_order(signal("first-is-done"), await("second-is-done")) },
        { "shell", in_order(signal("first-is-running"), await("second-has-written")) },
        { "meanwhile", signal("first-has-stopped") },
      })
      local second = run.start(pair[2], repo, {
        { "meanwhile", in_order(signal("second-is-open"), await("first-is-done")) },
        { "shell", "echo second > second-shell; echo second >> common" },
        { "meanwhile", in_order(signal("second-is-done"), await("first-is-running")) },
        { "create", "second-tool", "new" },
        { "shell", "echo second > overlap" },
        { "meanwhile", in_order(signal("second-has-written"), await("first-has-stopped")) },
      })
      first()
      local told = second().requests[2]
      expect.contains(told, ("another open session, of %s, has also changed common"):format(pair[1]))

      local expected =
        { pair[1] .. ": common first-shell overlap", pair[2] .. ": common overlap second-shell second-tool" }
      assert.same(expected, project.work(repo))
      for _, record in ipairs(project.records(repo)) do
        assert.same({ "overlap" }, record.uncertain, record.worker)
      end
      assert.same(expected, project.work(project.clone(repo:commit()), "--commit HEAD"))
    end)
  end
end)
