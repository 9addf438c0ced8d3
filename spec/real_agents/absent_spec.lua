local expect = require("spec.support.expect")
local project = require("spec.real_agents.project")
local run = require("spec.real_agents.run")
local shell = require("spec.support.shell")

local STEPS = { { "create", "src/created", "new" }, { "shell", "echo new > by-shell" } }

describe("with no mjchanged on the PATH, the hooks do nothing and say nothing to", function()
  for _, agent in ipairs(project.AGENTS) do
    it(agent, function()
      local repo = project.new()
      local session = run.whole(agent, repo, STEPS, { path = shell.path_without("mjchanged") })
      assert.same({ "by-shell", "src/created" }, repo:git_status())
      assert.same({}, repo:files_in(".git/mjchanged"))
      assert.same({}, repo:files_in(".ai"))
      -- Gemini CLI shows its model the names of the files, and Copilot's settings have ours.
      expect.lacks(session.requests[#session.requests]:gsub("mjchanged%.json", ""), "mjchanged")
      for _, complaint in ipairs { "not found", "fail", "error", "block" } do
        expect.lacks(session.output:lower(), complaint)
      end
    end)
  end
end)
