local Repo = require("spec.support.repo")
local expect = require("spec.support.expect")
local installed_git = require("spec.support.installed_git")
local shell = require("spec.support.shell")

describe("the environment", function()
  local repo
  setup(function()
    repo = Repo.new({ "a" }):write { "a" }
  end)

  it("of a CI system or a hook starts no git", function()
    local git = installed_git()
    for name in
      ([[COMMIT PREVIOUS_COMMIT BRANCH URL DEPTH STRATEGY CLONE_PATH CONFIG_FILE SSH_COMMAND AUTHOR_NAME EDITOR
      PAGER PREFIX EXEC_PATH REFLOG_ACTION NAMESPACE DEFAULT_HASH INDEX_VERSION TRACE]]):gmatch("%S+")
    do
      git.env["GIT_" .. name] = "1"
    end
    git.env.GIT_DIR, git.env.GIT_INDEX_FILE = ".git", ".git/index"
    local result = repo:mj("list --since main", git)
    assert.same({ "a\n", "", false }, { result.out, result.err, git.was_started() })
  end)

  it("is left to git where a variable that only git follows is set", function()
    for name, value in pairs {
      GIT_REFERENCE_BACKEND = "files",
      GIT_ATTR_SOURCE = "HEAD",
      GIT_REPLACE_REF_BASE = "refs/other/",
      GIT_CONFIG_GLOBAL = "relative",
      GIT_CONFIG_PARAMETERS = "'a.b=c'",
      GIT_COMMON_DIR = repo.root .. "/.git",
      GIT_IMPLICIT_WORK_TREE = "1",
    } do
      local result = repo:json("", { env = { [name] = value } })
      assert.same({ "a" }, result.files, name)
      expect.contains(result.backend_reason, name)
    end
  end)

  it("may give settings, or name their files, as coding agents' shells do", function()
    local own, home = Repo.new():write { "a", "b", "c", "d" }, shell.directory()
    for _, name in ipairs { "a", "b", "c" } do
      shell.write(("%s/%s.ignore"):format(home, name), name)
      shell.write(("%s/%s"):format(home, name), ("[core]\nexcludesFile = %s/%s.ignore\n"):format(home, name))
    end
    shell.write(home .. "/.gitconfig", shell.read(home .. "/c"))
    local function counted(key, count)
      return { COUNT = count or "1", KEY_0 = key, VALUE_0 = home .. "/a.ignore" }
    end
    for _, case in ipairs {
      { "abd", {} },
      { "abcd", { GLOBAL = "/dev/null", SYSTEM = "/dev/null" } },
      { "acd", { GLOBAL = home .. "/b", SYSTEM = home .. "/a" } },
      { "bcd", { GLOBAL = "", SYSTEM = home .. "/a", NOSYSTEM = "0" } },
      { "abcd", { GLOBAL = home .. "/none", SYSTEM = home .. "/a", NOSYSTEM = "1" } },
      { "bcd", counted("CORE.excludesFile") },
      { "abd", counted("core.Sub section.1.excludesFile") },
      { "abd", counted("core.excludesFile", "") },
      { "abd", counted("core.excludesFile", "0") },
      { "refused", counted("core.excludesFile", "2") },
      { "refused", counted("core.excludesFile", "1x") },
      { "refused", counted("core") },
      { "refused", counted("core.") },
      { "refused", counted("co re.a") },
      { "refused", counted("core.1a") },
      { "refused", counted("core.a_b") },
      { "refused", { NOSYSTEM = "maybe" } },
    } do
      local env = { HOME = home }
      for name, value in pairs(case[2]) do
        env["GIT_CONFIG_" .. name] = value
      end
      for _, backend in ipairs { "native", "command" } do
        local result = own:mj("--backend " .. backend, { env = env })
        assert.same(case, { result.code == 0 and result.out:gsub("\n", "") or "refused", case[2] }, backend)
      end
    end
  end)

  it("names no part of a repository that is opened by its path", function()
    local env = { GIT_OBJECT_DIRECTORY = "/none", GIT_COMMON_DIR = "/none" }
    for _, backend in ipairs { "native", "command" } do
      assert.equal("a\n", repo:mj(("--backend %s -C %s"):format(backend, repo.root), { env = env }).out)
    end
  end)

  it("may ask for traces, which reach a file but give no warning", function()
    local home = shell.directory()
    shell.write(home .. "/.gitconfig", "[trace2]\neventTarget = 2\n")
    local env = {
      HOME = home,
      GIT_TRACE = "1",
      GIT_TRACE_SETUP = "/dev/stdout",
      GIT_TRACE_PERFORMANCE = "/dev/fd/2",
      GIT_TRACE2_PERF = "true",
      GIT_TRACE2 = home .. "/trace",
    }
    local result = repo:json("--backend command", { env = env })
    assert.same({ { "a" }, {} }, { result.files, result.warnings })
    expect.contains(shell.read(home .. "/trace"), "status")
  end)
end)
