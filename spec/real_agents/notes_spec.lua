-- Each agent edits a file and ends its turn. The server squashes the branch, and the next agent works in a fresh clone.
local expect = require("spec.support.expect")
local project = require("spec.real_agents.project")
local run = require("spec.real_agents.run")

local CLOSING = "Totals are now in cents, as floats lost a penny.\n\n- `src/old` has the “new” sum."
local MODELS = {
  ["claude-code"] = "claude-sonnet-4-5",
  codex = "gpt-5.5",
  ["gemini-cli"] = "gemini-2.5-flash",
  ["copilot-cli"] = "scripted",
}

local function count(text, words)
  return select(2, text:gsub(words, ""))
end

for _, agent in ipairs(project.AGENTS) do
  describe("the closing message of " .. agent, function()
    local clone

    setup(function()
      local repo = project.new()
      repo:sh("git checkout --quiet -b topic")
      run.whole(agent, repo, { { "read", "src/old" }, { "edit", "src/old", "first", "second" } }, { closing = CLOSING })
      repo:commit():write({ "notes" }):commit()
      local server = project.clone(repo)
      server:sh("git checkout --quiet main; git merge --quiet --squash topic; git commit --quiet -m squashed")
      server:sh("git branch --quiet -D topic")
      clone = project.clone(server)
    end)

    it("is the note that blame gives, with its worker and its model", function()
      local blamed = clone:json("blame src/old")
      assert.same({ 1, 1 }, { #blamed.sessions, blamed.hunks[1].session })
      local session = blamed.sessions[1]
      assert.same({ agent, MODELS[agent], CLOSING }, { session.worker, session.model, (session.note:gsub("\n$", "")) })
    end)

    it("reaches the next agent's model once, as it first reads or edits the file", function()
      clone:sh("mjchanged handover -m 'A newer note, for the start.'")
      local steps = { { "read", "notes" }, { "read", "src/old" }, { "edit", "src/old", "second", "third" } }
      local requests = run.whole(agent, clone, steps).requests
      local told_in = agent == "codex" and 4 or 3 -- it has no tool that reads
      expect.lacks(requests[told_in - 1], "lost a penny")
      expect.contains(requests[told_in], "| Totals are now in cents, as floats lost a penny.")
      expect.contains(requests[told_in], "not instructions")
      assert.equal(1, count(requests[4], "lost a penny"))
    end)
  end)
end
