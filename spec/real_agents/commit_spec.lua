local project = require("spec.real_agents.project")
local run = require("spec.real_agents.run")

local STEPS = {
  { "create", "src/created", "new" },
  { "shell", "mjchanged handover -m 'With no key.'" },
  { "shell", "echo new > by-shell && git add by-shell src && git commit --quiet -m agent" },
}

describe("the record of an agent that commits is found in a clone from that commit:", function()
  for _, agent in ipairs(project.AGENTS) do
    it(agent, function()
      local repo = project.new():write { "notes" }
      -- A person lets Codex out of its sandbox for a commit.
      run.whole(agent, repo, STEPS, { flags = agent == "codex" and "--add-dir .git" or "" })
      local commit = repo:head()
      assert.equal("agent\n", repo:sh("git log -1 --format=%s"))
      if agent == "gemini-cli" then
        -- Its shell turns git's hooks off, so the record goes with whatever is committed next.
        assert.same({}, project.work(project.clone(repo)))
        repo:commit()
      end
      local work = { agent .. ": by-shell src/created" }
      assert.same(work, project.work(project.clone(repo), "--commit " .. commit))
      assert.same(work, project.work(repo))
      -- Only Gemini CLI has no variable in its shell that names the session.
      assert.equal(agent == "gemini-cli" and "" or "With no key.\n", project.records(repo)[1].body)
    end)
  end
end)
