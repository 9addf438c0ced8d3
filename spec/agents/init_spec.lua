-- `init`, and the doctor's check of what it sets up. No agent runs here.
local Repo = require("spec.support.repo")
local agents = require("mjchanged.agents.list")
local dkjson = require("dkjson")
local expect = require("spec.support.expect")
local lists = require("mjchanged.util.lists")
local shell = require("spec.support.shell")

local CLAUDE, HOOK = ".claude/settings.json", ".git/hooks/pre-commit"
local ALL = "init --agent " .. table.concat(lists.pluck(agents, "name"), " --agent ")

local function state_of(repo)
  return repo:sh("find . .git/hooks -name .git -prune -o -type f -exec cksum {} + -o -print | sort")
end

local function changes_of(result)
  local changes = {}
  for _, change in ipairs(result.changes) do
    changes[change.path] = change.action
  end
  return changes
end

local function with_hook(script, path)
  local repo = Repo.new { "a", [".gitignore"] = ".ai/local/\n" }
  repo:write({ [path or HOOK] = script }):sh("chmod +x " .. (path or HOOK))
  return repo
end

-- Commits with a mjchanged that only says how it was called. Gives the output of git's hooks, and its exit code.
local function commit(repo)
  local bin = shell.directory()
  shell.write(bin .. "/mjchanged", '#!/bin/sh\necho "ran $*"; exit 1\n')
  local script = "chmod +x %s/mjchanged; PATH=%s:$PATH git commit -q --allow-empty -m m"
  local result = shell.run(script:format(bin, bin), { cwd = repo.root })
  return { result.err, result.code }
end

describe("init", function()
  it("sets up all five agents, says so, and commits nothing", function()
    local repo = Repo.new { "a" }
    local head, out = repo:head(), repo:sh("mjchanged " .. ALL)
    for _, agent in ipairs(agents) do
      expect.contains(out, "created " .. agent.settings.file .. "\n")
      local settings = require("cjson").decode(repo:read(agent.settings.file))
      assert.same({ agent.settings.version, lists.count_keys(agent.events) }, {
        settings.version,
        lists.count_keys(settings.hooks),
      })
      for event in pairs(agent.events) do
        expect.contains(dkjson.encode(settings.hooks[event]), "mjchanged hook --agent " .. agent.name .. " ")
      end
    end
    expect.contains(out, "closing message will be committed")
    expect.contains(out, "- in Codex, trust this project, and approve the hooks in /hooks\n")
    expect.contains(out, "- commit .gitignore, .claude/settings.json, .codex/hooks.json, ")
    expect.lacks(out:match("%- commit .*"), "pre-commit")
    repo:sh("git check-ignore -q .ai/local/state/x && git diff --cached --quiet")
    assert.equal(head, repo:head())
    assert.same({ "ran attach\n", 0 }, commit(repo))
  end)

  it("changes nothing in a dry run or a second run, and --remove undoes it", function()
    local repo =
      Repo.new { [".gitignore"] = ".ai/local/\n", [".github/workflows/a"] = "", [".ai/repo/sessions/r"] = "" }
    local before, planned = state_of(repo), repo:json(ALL .. " --dry-run")
    expect.contains(repo:mj(ALL .. " --dry-run").out, "would create .claude/settings.json\n")
    assert.equal(before, state_of(repo))
    assert.same(planned, (repo:json(ALL)))
    local after = state_of(repo)
    assert.same({ code = 0, out = "nothing to change\n", err = "" }, repo:mj(ALL))
    assert.equal("remove", changes_of(repo:json("init --remove --dry-run"))[HOOK])
    assert.equal(after, state_of(repo))
    assert.same({ [".codex/hooks.json"] = "remove" }, changes_of(repo:json("init --remove --agent codex")))
    repo:sh("mjchanged init --remove")
    assert.equal(before, state_of(repo))
  end)

  it("takes the agents that have a folder or a command", function()
    local repo, env = Repo.new { ".gemini/x" }, { PATH = shell.path_with("bash", "git", "lua5.4", "mjchanged") }
    assert.same({ "gemini-cli" }, repo:json("init --dry-run", { env = env }).agents)
    shell.must("ln -s /bin/true " .. env.PATH .. "/codex; rm -r .gemini", { cwd = repo.root })
    assert.same({ "codex" }, repo:json("init --dry-run", { env = env }).agents)
    os.remove(env.PATH .. "/codex")
    expect.contains(repo:mj("init", { env = env }).out, "name your agent with --agent")
    expect.exit(2, "claude-code", repo:mj("init --agent claude"))
    expect.failure("invalid", "unknown agent 'claude'", repo:workspace():init { agents = { "claude" } })
  end)

  it("writes hooks that do nothing, in silence, where there is no mjchanged", function()
    local repo = Repo.new()
    repo:mj(ALL)
    for _, agent in ipairs(agents) do
      local command = repo:read(agent.settings.file):match('"(command %-v[^"]*)"')
      local result = shell.run("PATH=/nowhere /bin/sh -c " .. shell.quote(command))
      assert.same({ code = 0, out = "{}\n", err = "" }, result)
    end
    assert.same({ code = 0, out = "", err = "" }, shell.run("PATH=/nowhere " .. HOOK, { cwd = repo.root }))
  end)

  it("keeps notes unless it is told not to, and a teammate's plain init leaves that choice", function()
    local repo = Repo.new()
    local function flags(arguments)
      local result = repo:json("init " .. arguments)
      local found = repo:sh("cat .claude/* .codex/* | grep -oE -- '--(no-)?notes' | sort | uniq -c | xargs")
      return { found, result.notes }
    end
    assert.same({ "7 --no-notes\n", false }, flags("--agent claude-code --no-notes"))
    assert.same({ "13 --no-notes\n", false }, flags("--agent claude-code --agent codex"))
    assert.same({ "13 --notes\n", true }, flags("--agent claude-code --agent codex --notes"))
    assert(repo:workspace():init { agents = { "codex" }, notes = false })
    assert.equal("6 --no-notes 7 --notes\n", flags("--agent claude-code --agent codex")[1])
    expect.lacks(repo:sh("mjchanged init --no-notes; mjchanged init --remove"), "will be committed")
    assert.same({ "13 --notes\n", true }, flags("--agent claude-code --agent codex"))
  end)

  it("writes the rules with --suggest", function()
    local repo = Repo.new { "a.go", ["a.pb.go"] = "// Code generated by protoc. DO NOT EDIT.\n" }
    assert.is_string(changes_of(repo:json("init --agent codex --suggest --dry-run"))[Repo.SCOPE])
    expect.verdicts(repo, { ["a.pb.go"] = "work" })
    expect.contains(repo:mj("init --agent codex --suggest").out, "check the rules in " .. Repo.SCOPE)
    assert.not_equal("work", repo:verdicts({ "a.pb.go" })["a.pb.go"])
  end)

  it("adds to .gitignore in its own line ends, and once", function()
    for old, new in pairs { ["a"] = "a\n.ai/local/\n", ["a\r\n"] = "a\r\n.ai/local/\r\n", [".ai\n"] = ".ai\n" } do
      local repo = Repo.new():write { [".gitignore"] = old }
      repo:sh("mjchanged init --agent codex; mjchanged init --agent codex; git check-ignore -q .ai/local/x")
      assert.equal(new, repo:read(".gitignore"))
    end
    local repo = Repo.new():write { [".gitignore"] = ".ai/local/\n", [".ai/.gitignore"] = "!local/\n" }
    expect.exit(15, "a rule further down the tree undoes it", repo:mj("init --agent codex"))
  end)

  it("leaves alone what it cannot edit, gives the lines, and does the rest", function()
    local repo = Repo.new():write { [CLAUDE] = '{"hooks": ', [".gitignore"] = "\xff\xfea\0\n\0" }
    local result = repo:mj("init --agent claude-code --agent codex")
    expect.exit(15, CLAUDE .. " is left alone: it is not valid JSON: a value was expected at its end", result)
    expect.contains(result.err, ".gitignore is left alone: it is UTF-16")
    expect.contains(result.out, "mjchanged hook --agent claude-code")
    expect.contains(result.out, "created .codex/hooks.json")
    assert.equal('{"hooks": ', repo:read(CLAUDE))
  end)

  it("edits through a link inside the repository, and keeps the link and the mode", function()
    local repo = Repo.new():write { ["shared.json"] = "{}\n" }
    repo:sh("chmod 640 shared.json; mkdir .claude; ln -s ../shared.json " .. CLAUDE)
    expect.contains(repo:sh("mjchanged init --agent claude-code"), "commit .gitignore, shared.json")
    expect.contains(repo:read("shared.json"), "--agent claude-code")
    assert.equal("{}\n", repo:sh("mjchanged init --remove >&2; test -L " .. CLAUDE .. "; cat " .. CLAUDE))
    assert.equal("640\n", repo:sh("stat -c %a shared.json"))
  end)

  it("writes nothing outside the repository", function()
    for _, script in ipairs {
      "ln -s $OUT .claude",
      "mkdir .claude; ln -s $OUT/kept " .. CLAUDE,
      "mkdir .claude; ln -s $OUT/absent " .. CLAUDE,
      "ln -s $OUT/kept .gitignore",
      "git config core.hooksPath $OUT",
      "rm -r .git/hooks; ln -s $OUT .git/hooks",
    } do
      local repo, outside = Repo.new(), shell.directory()
      shell.write(outside .. "/kept", "{}\n")
      repo:sh(script, { env = { OUT = outside } })
      expect.exit(15, "is left alone", repo:mj("init --agent claude-code"))
      assert.equal("kept\n{}\n", shell.must("ls -A; cat kept", { cwd = outside }), script)
    end
  end)
end)

describe("init, with git's hook", function()
  it("keeps a shell script's effect and its exit status, and --remove gives it back", function()
    for script, code in pairs {
      ["#!/bin/sh\necho ours\nexit 0\n"] = 0,
      ["#!/usr/bin/env bash\nset -euo pipefail\nexec echo ours"] = 0,
      ["#!/bin/sh -e\necho ours; false\n"] = 1,
      ["echo ours\n"] = 0,
    } do
      local repo = with_hook(script)
      repo:sh("mjchanged init --agent codex; mjchanged init --agent codex")
      assert.same({ "ran attach\nours\n", code }, commit(repo))
      repo:sh("mjchanged init --remove")
      assert.equal(script, repo:read(HOOK))
    end
  end)

  it("follows core.hooksPath, and serves every work tree from any", function()
    local repo = Repo.new { "src/a" }
    repo:sh("git config core.hooksPath .githooks")
    expect.contains(repo:sh("cd src; mjchanged init --agent codex"):match("commit .*"), ".githooks/pre-commit")
    assert.same({ "ran attach\n", 0 }, commit(repo))

    local linked = Repo.at(shell.directory())
    repo:sh("git config --unset core.hooksPath; git worktree add -q " .. linked.root)
    linked:sh("mjchanged init --agent codex")
    assert.same({ "ran attach\n", 0 }, commit(repo))
  end)

  it("adds nothing with --no-git-hook, or to a hook that runs attach", function()
    assert.is_nil(changes_of(Repo.new():json("init --agent codex --no-git-hook"))[HOOK])
    assert.is_nil(changes_of(with_hook("#!/bin/sh\nmjchanged -q attach\n"):json("init --agent codex"))[HOOK])
    assert.equal("change", changes_of(with_hook("#!/bin/sh\n# mjchanged attach\n"):json("init --agent codex"))[HOOK])
  end)

  it("leaves alone a hook that it could break or wake", function()
    for cause, script in pairs {
      ["not a shell script"] = "printf '#!/usr/bin/env python3\\n' >pre-commit",
      ["CRLF"] = "printf '#!/bin/sh\\r\\n' >pre-commit",
      ["binary data"] = "cp /bin/true pre-commit",
      ["not executable"] = "chmod -x pre-commit",
      ["other hooks may share"] = "mv pre-commit all; ln -s all pre-commit",
    } do
      local repo = with_hook("#!/bin/sh\ntrue\n")
      repo:sh("cd .git/hooks; " .. script)
      local before, result = repo:read(HOOK), repo:mj("init --agent codex")
      expect.exit(15, cause, result)
      expect.contains(result.out, "mjchanged attach")
      assert.equal(before, repo:read(HOOK))
    end
  end)
end)

describe("the doctor's check of the set-up", function()
  local function findings(repo, env)
    return lists.filter(repo:json("doctor", { env = env or { CI = "" } }).findings, function(finding)
      return finding.check == "setup"
    end)
  end

  it("says nothing where no agent runs the hook", function()
    assert.same({}, findings(Repo.new { [CLAUDE] = "{ broken" }))
  end)

  it("finds each thing that is amiss, with a remedy that mends it", function()
    for words, script in pairs {
      ["with no --agent"] = "cp $RELEASE " .. CLAUDE,
      ["lacks --notes"] = "sed -i 's/ --notes//' " .. CLAUDE,
      ["does not run at PreToolUse"] = "sed -i s/PreToolUse/Other/ " .. CLAUDE,
      ["does not run `mjchanged attach` in this clone"] = "rm " .. HOOK,
      ["does not ignore .ai/local/"] = "rm .gitignore",
    } do
      local repo = Repo.new { "a" }
      local release = require("lfs").currentdir() .. "/fixtures/settings/claude-code.json"
      repo:sh("mjchanged init --agent claude-code; " .. script, { env = { RELEASE = release } })
      local found = findings(repo)
      assert.same({ 1, "warn" }, { #found, found[1].level }, words)
      expect.contains(found[1].message, words)
      repo:sh(found[1].remedy:match("`(.*)`"))
      assert.equal("set up for claude-code", findings(repo)[1].message)
    end
  end)

  it("says where the journal cannot be written", function()
    local unprivileged = '$([ "$(id -u)" != 0 ] || echo setpriv --bounding-set=-dac_override) mjchanged doctor || :'
    for script, place in pairs {
      ["mkdir -p .git/mjchanged/journal; chmod a-w .git/mjchanged/journal"] = ".git/mjchanged/journal;",
      ["touch .git/mjchanged"] = ".git/mjchanged;",
      ["chmod a-w .git"] = ".git;",
    } do
      local repo = Repo.new { "a" }
      expect.lacks(repo:sh("mjchanged init --agent codex; " .. unprivileged), "the journal cannot be written")
      local out = repo:sh(script .. "; " .. unprivileged)
      expect.contains(out, "the journal cannot be written")
      expect.contains(out, "let this user write to " .. place)
    end
  end)

  it("names a hook manager that is not installed", function()
    local repo = Repo.new { ["lefthook.yml"] = "colors: false\n" }
    repo:sh("mjchanged init --agent codex")
    local found = findings(repo)
    assert.same({ 1, "warn" }, { #found, found[1].level })
    expect.contains(found[1].remedy, "run `lefthook install`")
  end)

  it("names settings that cannot be read, and expects no git hook in CI", function()
    local repo = Repo.new { "a" }
    repo:sh("mjchanged init --agent claude-code --no-git-hook")
    assert.equal("info", findings(repo, { CI = "true" })[1].level)
    repo:sh("mjchanged init --agent claude-code; echo , >>" .. CLAUDE)
    expect.contains(findings(repo)[1].message, "not valid JSON")
  end)
end)
