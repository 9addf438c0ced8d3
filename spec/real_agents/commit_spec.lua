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
      -- Gemini CLI's shell turns git's hooks off, and has no variable that names the session.
      local is_gemini, work = agent == "gemini-cli", { agent .. ": by-shell src/created" }
      assert.same(is_gemini and {} or work, project.work(project.clone(repo), "--commit " .. commit))

      -- What came after the commit goes with the next one.
      local blamed = project.clone(repo:commit()):json("blame src/created")
      assert.same({ 1, commit, agent }, { #blamed.sessions, blamed.hunks[1].commit, blamed.sessions[1].worker })
      local handover = is_gemini and "" or "With no key.\n\n"
      assert.equal(handover .. "That is all.", (blamed.sessions[1].note:gsub("\n$", "")))
    end)
  end
end)
