-- What mjchanged writes in a project must not fail the project's own check with prettier.
local Agent = require("spec.support.agent")
local Repo = require("spec.support.repo")
local expect = require("spec.support.expect")

local ALL = "mjchanged init --agent claude-code --agent codex --agent gemini-cli --agent copilot-cli --agent cursor"
local CLAUDE = [[
{
  "permissions": { "allow": ["Bash(make)"] },
  "hooks": {
    "Stop": [
      { "matcher": "", "hooks": [{ "type": "command", "command": "make lint" }] },
      { "matcher": "", "hooks": [{ "type": "command", "command": "make test" }] }
    ]
  }
}
]]

describe("prettier has nothing to change", function()
  it("in new settings", function()
    expect.contains(Repo.new():sh(ALL .. "; prettier --check ."), "All matched files use Prettier code style")
  end)

  for name, note in pairs { ["no note"] = false, ["a note"] = "Totals are in cents.\n\n- `a` has the sum." } do
    it("in the committed record of a followed session with " .. name, function()
      local repo = Agent.repository()
      repo:sh("mjchanged init --agent codex; git add --all; git commit --quiet -m init")
      local agent = Agent.start(repo, "codex")
      agent:edit("a")
      agent:run("echo new >'new file'; echo new >gen/x")
      agent:send("idle", { note = note or nil, model = "gpt-5.5" })
      local record = repo:commit():files_in(".ai/repo/sessions")[1]
      assert.equal(repo:sh("prettier " .. record), repo:read(record))
    end)
  end

  for file, text in pairs {
    [".claude/settings.json"] = CLAUDE,
    ["lefthook.yml"] = "pre-push:\n  commands:\n    test:\n      run: make test\n",
    ["lefthook.json"] = '{\n  "colors": false\n}\n',
    [".pre-commit-config.yaml"] = "repos:\n  - repo: meta\n    hooks:\n      - id: identity\n",
  } do
    it("in " .. file .. ", if it had nothing before", function()
      for _, options in ipairs { "", "--tab-width 4", "--use-tabs" } do
        local repo, prettier = Repo.new { [file] = text }, ("prettier %s %s "):format(options, file)
        repo:sh(prettier .. "--write")
        expect.contains(repo:sh(ALL), "changed " .. file)
        assert.equal(repo:sh(prettier), repo:read(file))
      end
    end)
  end
end)
