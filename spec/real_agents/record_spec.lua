-- One session of each agent, in a tree where a person works too, and who then commits.
local expect = require("spec.support.expect")
local project = require("spec.real_agents.project")
local run = require("spec.real_agents.run")

local STEPS = {
  { "create", "src/created", "new" },
  { "read", "src/old" },
  { "edit", "src/old", "first", "second" },
  { "meanwhile", "echo mine > persons-later" },
  { "shell", "echo new > by-shell; echo new > gen/by-generator" },
  { "shell", "echo new > by-failure; exit 3" },
  { "read", "gen/table" },
  { "edit", "gen/table", "first", "second" },
  {
    "shell",
    "test -w .git || echo no > .ai/local/git-is-writable; mjchanged handover --key {KEY} -m 'The parser is next.'",
  },
}
local WORK = { "by-failure", "by-shell", "src/created", "src/old" }

local function count(text, pattern)
  return select(2, text:gsub(pattern, ""))
end

for _, agent in ipairs(project.AGENTS) do
  describe(agent, function()
    local repo, session, records

    setup(function()
      repo = project.new()
      repo:sh("mjchanged handover -m 'Mind the lexer.'")
      repo:write { "notes", "persons-new" }
      session = run.whole(agent, repo, STEPS)
      records = project.records(repo)
    end)

    it("leaves one record, under its own name, and no open session", function()
      assert.equal(1, #records)
      assert.equal(agent, records[1].worker)
      assert.same({}, (repo:json("session status")))
    end)

    it("has the edits of its tools and its shell, of a command that failed too, and none of the person's", function()
      assert.same(WORK, records[1].changed_files)
      assert.same({}, records[1].uncertain)
    end)

    it("has the generated file that it edited by hand, and not the one that a command wrote", function()
      assert.equal("new\n", repo:read("gen/by-generator"))
      assert.same({ "gen/table" }, records[1].hand_edited)
    end)

    it("passes the last handover to the model, once, before the first call", function()
      assert.equal(1, count(session.requests[1], "Mind the lexer%."))
    end)

    it("passes the notice of the hand edit to the model, once, right after that call", function()
      local last = #session.requests
      expect.lacks(session.requests[last - 2], "mjchanged: you edited")
      expect.contains(session.requests[last - 1], "you edited gen/table by hand, but .gitattributes:1 declares")
      assert.equal(1, count(session.requests[last], "mjchanged: you edited"))
    end)

    it("has the handover from its shell, and then its closing message, as the record's body", function()
      assert.equal("The parser is next.\n\nThat is all.\n", records[1].body)
      if agent == "codex" then
        assert.equal("no\n", repo:read(".ai/local/git-is-writable"), "its sandbox was off")
      end
    end)

    it("is found in a clone from the commit that the person makes", function()
      repo:commit()
      local clone = project.clone(repo)
      assert.same({ agent .. ": " .. table.concat(WORK, " ") }, project.work(clone, "--commit HEAD"))
      assert.same({}, project.work(clone, "--commit HEAD~"))
      assert.same({}, repo:git_status())
    end)
  end)
end
