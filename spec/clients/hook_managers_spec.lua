-- A commit under each real hook manager takes the agent's record, whether `init` or the manager came first.
local Agent = require("spec.support.agent")
local Repo = require("spec.support.repo")
local expect = require("spec.support.expect")
local records = require("spec.support.records")

local INIT, OWN = "mjchanged init --agent claude-code", "touch .git/own-step-ran"
local START = '{ "hook_event_name": "SessionStart", "session_id": "start" }'
local GEMINI_SHELL = { GIT_CONFIG_COUNT = 1, GIT_CONFIG_KEY_0 = "core.hooksPath", GIT_CONFIG_VALUE_0 = "" }

-- By its file: the manager's command to install itself, and a step of the project's own.
local MANAGERS = {
  [".husky/pre-commit"] = { "husky", "%s\n" },
  ["lefthook.yml"] = { "lefthook install", "pre-commit:\n  jobs:\n    - run: %s\n" },
  [".config/lefthook.toml"] = { "lefthook install", '[pre-commit.commands.own]\nrun = "%s"\n' },
  [".lefthook.jsonc"] = { "lefthook install", '// ours\n{ "pre-commit": { "commands": { "own": { "run": "%s" } } } }' },
  [".pre-commit-config.yaml"] = {
    "pre-commit install",
    "repos:\n- repo: local\n  hooks:\n  - { id: own, name: own, language: system, pass_filenames: false, entry: %s }\n",
  },
}

local function warning(repo)
  return repo:json("hook --agent claude-code", { stdin = START }).systemMessage
end

-- Gives how many records the commit adds.
local function commit_work(repo)
  Agent.start(repo, "A"):edit("a")
  repo:sh("rm -f .git/own-step-ran; git commit --quiet --all -m work; test -e .git/own-step-ran")
  return tonumber(repo:sh("git show --name-only --format= -- " .. records.SESSIONS .. " | wc -l"))
end

for file, manager in pairs(MANAGERS) do
  describe("a commit under the manager of " .. file, function()
    local install, text, repo = manager[1], manager[2]:format(OWN), nil
    before_each(function()
      repo = Repo.new { "a", [file] = text, [".gitignore"] = ".ai/local/\n" }
    end)

    it("takes the record where it was installed before init, and none after --remove", function()
      repo:sh(install)
      expect.contains(warning(repo), "mjchanged init")
      expect.lacks(repo:sh(INIT, { env = GEMINI_SHELL }), install .. "`")
      assert.is_nil(warning(repo))
      assert.equal(1, commit_work(repo:commit()))
      repo:sh("mjchanged init --remove")
      assert.equal(text, repo:read(file))
      assert.equal(0, commit_work(repo:commit()))
    end)

    it("takes the record where it is installed after init, which asks for that", function()
      expect.contains(repo:sh(INIT), install .. "` in this clone")
      expect.contains(warning(repo), "mjchanged init")
      repo:commit():sh(install)
      assert.is_nil(warning(repo))
      assert.equal(1, commit_work(repo))
    end)
  end)
end

describe("init", function()
  it("finds husky in a subdirectory once it is installed", function()
    local repo = Repo.new { "a", ["web/.husky/pre-commit"] = OWN .. "\n" }
    expect.contains(repo:sh("husky web/.husky; " .. INIT), "changed web/.husky/pre-commit")
    assert.equal(1, commit_work(repo:commit()))
  end)

  it("knows its line in a hook that pre-commit has moved aside, and takes it out", function()
    local repo, file = Repo.new { "a" }, ".pre-commit-config.yaml"
    repo:sh(INIT)
    repo:write({ [file] = MANAGERS[file][2]:format(OWN) }):commit():sh("pre-commit install")
    assert.is_nil(warning(repo))
    assert.equal(1, commit_work(repo))
    repo:sh("mjchanged init --remove")
    assert.equal(0, commit_work(repo:commit()))
  end)
end)
