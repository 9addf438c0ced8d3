-- `init` in the files of husky, lefthook and pre-commit. spec/clients runs the real ones.
local Repo = require("spec.support.repo")
local cjson = require("cjson")
local expect = require("spec.support.expect")
local lyaml = require("lyaml")
local saved = require("spec.support.saved")

local COMMAND = "command -v mjchanged >/dev/null && mjchanged attach || true"
local INIT, PRE_COMMIT = "init --agent codex", ".pre-commit-config.yaml"

local function new_repo(files)
  files[".gitignore"] = ".ai/local/\n"
  return Repo.new(files)
end

-- The step goes in once, git's own hook is not written, and --remove gives the text back. Gives the text with the step.
local function with_step(file, text)
  local repo = new_repo { [file] = text }
  expect.contains(repo:sh("mjchanged " .. INIT), "changed " .. file)
  local edited = repo:read(file)
  expect.contains(repo:sh("mjchanged " .. INIT), "nothing to change")
  repo:sh("test ! -e .git/hooks/pre-commit; mjchanged init --remove")
  assert.equal(text, repo:read(file))
  return edited
end

describe("init, under a hook manager that is not yet installed", function()
  it("adds a line to husky's script, which need not be executable or exist", function()
    assert.matches("^command %-v mjchanged [^\n]*\nnpm test\n$", with_step(".husky/pre-commit", "npm test\n"))
    local repo = new_repo { ".husky/commit-msg" }
    expect.contains(repo:sh("mjchanged " .. INIT), "- run `npx husky` in this clone, so that git runs husky\n")
    expect.contains(repo:read(".husky/pre-commit"), COMMAND)
    repo:sh("mjchanged init --remove")
    assert.same({}, repo:git_status())
  end)

  it("adds a command to lefthook's YAML, in any layout", function()
    for _, text in ipairs {
      "# ours\npre-commit:\n  commands:\n    lint:\n      run: make lint # all\n\n# next\npre-push:\n  jobs: []\n",
      "---\npre-commit:\n    parallel: true\n    commands:\n        lint:\n            run: |\n                a\n                b\n",
      "pre-commit:\n  jobs:\n  - run: lint\ncolors: false",
      "pre-commit:\n  commands:\n    lint: { run: lint }\n",
      "pre-push:\n  commands:\n    test:\n      run: >-\n        make\n        test\n",
      "# Nothing yet.\n",
    } do
      local expected = lyaml.load(text)
      expected = type(expected) == "table" and expected ~= lyaml.null and expected or {}
      expected["pre-commit"] = expected["pre-commit"] or {}
      expected["pre-commit"].commands = expected["pre-commit"].commands or {}
      expected["pre-commit"].commands.mjchanged = { run = COMMAND }
      assert.same(expected, lyaml.load(with_step("lefthook.yml", text)), text)
    end
  end)

  it("finds lefthook's file by each of its names, and edits JSON and TOML too", function()
    for _, file in ipairs { "lefthook.yaml", ".lefthook.yml", ".config/lefthook.yml" } do
      expect.contains(with_step(file, "colors: false\n"), "\n      run: " .. COMMAND .. "\n")
    end
    local json = with_step("lefthook.json", '{\n  "pre-commit": {\n    "parallel": true\n  }\n}\n')
    assert.same({ parallel = true, commands = { mjchanged = { run = COMMAND } } }, cjson.decode(json)["pre-commit"])
    expect.contains(with_step("lefthook.jsonc", '// ours\n{ "colors": false }\n'), "// ours\n")
    local toml = with_step("lefthook.toml", '[pre-commit.commands.lint]\r\nrun = "lint"')
    expect.contains(toml, '"lint"\r\n[pre-commit.commands.mjchanged]\r\nrun = "' .. COMMAND .. '"\r\n')
  end)

  it("adds a local hook to pre-commit's list, wherever it starts and however the file was saved", function()
    local texts = saved("repos:\n  - repo: meta # ours\n    hooks:\n      - id: identity\nfail_fast: true\n")
    texts.at_column_0 = "repos:\n-   repo: meta\n    hooks:\n    -   {id: identity}\n\n# the end\n"
    for name, text in pairs(texts) do
      if not name:find("UTF") then
        local edited = with_step(PRE_COMMIT, text)
        local repos = lyaml.load(edited).repos
        assert.same({ 2, "identity", { "pre-commit" } }, { #repos, repos[1].hooks[1].id, repos[2].hooks[1].stages })
        assert.equal(text:find("\r") ~= nil, not edited:find("[^\r]\n"), name)
      end
    end
  end)

  it("leaves alone, with the cause and the step, a file that it cannot edit safely", function()
    for _, case in ipairs {
      { "lefthook.yml", "pre-commit: [\n", "cannot be read as YAML" },
      { "lefthook.yml", "pre-commit: { commands: { lint: { run: lint } } }\n", "by hand" },
      { "lefthook.yml", "pre-push: &all\n  commands:\n    a:\n      run: a\npre-commit: *all\n", "by hand" },
      { "lefthook.yml", "x: &all\n  commands:\n    a:\n      run: a\npre-commit:\n  <<: *all\n", "by hand" },
      { "lefthook.yml", "pre-commit:\n  commands:\n    mjchanged:\n      run: mjchanged doctor\n", "by hand" },
      { "lefthook.yml", "pre-commit:\n  commands:\n    - run: a\n", "by hand" },
      { "lefthook.json", '{ "pre-commit": [] }', "its 'pre-commit' must be an object" },
      { "lefthook.toml", "[pre-commit]\ncommands = { a = { run = 'a' } }\n", "inline table" },
      { PRE_COMMIT, "repos: []\n", "by hand" },
      { PRE_COMMIT, "- repo: meta\n", "by hand" },
    } do
      local file, text, cause = table.unpack(case)
      local repo = new_repo { [file] = text }
      local result = repo:mj(INIT)
      expect.exit(15, cause, result)
      expect.contains(result.out, COMMAND)
      assert.equal(text, repo:read(file))
    end
  end)

  it("takes out no more than its own step", function()
    local repo = new_repo { ["lefthook.yml"] = "colors: false\n" }
    repo:sh("mjchanged " .. INIT .. "; printf '    lint:\\n      run: lint\\n' >>lefthook.yml; mjchanged init --remove")
    assert.equal("colors: false\npre-commit:\n  commands:\n    lint:\n      run: lint\n", repo:read("lefthook.yml"))
    repo:sh("mjchanged " .. INIT .. "; echo '      priority: 1' >>lefthook.yml")
    expect.exit(15, "take it out by hand", repo:mj("init --remove"))
  end)

  it("uses git's own hook where the hooks are kept elsewhere, even from a shell that turns them off", function()
    local repo = new_repo { [PRE_COMMIT] = "repos: []\n" }
    local env = { GIT_CONFIG_COUNT = 1, GIT_CONFIG_KEY_0 = "core.hooksPath", GIT_CONFIG_VALUE_0 = "" }
    repo:sh("git config core.hooksPath .githooks")
    expect.contains(repo:sh("mjchanged " .. INIT, { env = env }), "created .githooks/pre-commit")
  end)
end)
