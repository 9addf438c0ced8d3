local Repo = require("spec.support.repo")
local expect = require("spec.support.expect")
local installed_git = require("spec.support.installed_git")
local mj = require("mjchanged")
local shell = require("spec.support.shell")

for _, backend in ipairs { "native", "command" } do
  describe("finding a repository, through the " .. backend .. " back end,", function()
    local flag = "--backend " .. backend

    it("starts from any directory, and through a link", function()
      local repo = Repo.new({ "a/b/c" }):write { "top", "a/b/d" }
      local link = shell.directory() .. "/link"
      repo:sh("ln -s $PWD/a " .. link)
      local opened = assert(mj.open(link .. "/b", { backend = backend }))
      assert.equal(repo.root, opened:root())
      assert.same({ "a/b/d", "top" }, opened:changed().files)
    end)

    it("gives a linked work tree its own changes and the common attributes", function()
      local main, linked = Repo.new { "a" }, Repo.at(shell.directory())
      main
        :write({ "in-main", [".git/info/attributes"] = "*.gen merge=derived\n" })
        :sh("git worktree add -q " .. linked.root)
      local result = assert(linked:write({ "a", "b.gen" }):changed(nil, backend))
      assert.same({ { "a" }, "b.gen" }, { result.files, result.excluded[1].path })
    end)

    it("stays in a linked work tree that has been copied", function()
      local main, base = Repo.new { "a" }, shell.directory()
      main:sh(("git worktree add -q %s/first; cp -a %s/first %s/copy"):format(base, base, base))
      assert.same({ "a", "new" }, Repo.at(base .. "/copy"):write({ "a", "new" }):changed(nil, backend).files)
    end)

    it("follows core.worktree", function()
      local repo, elsewhere = Repo.new { "a" }, Repo.at(shell.directory()):write { "b" }
      repo:sh("git config core.worktree " .. elsewhere.root)
      assert.same({ "a", "b" }, repo:changed(nil, backend).files)
    end)

    it("passes over what only looks like a git directory", function()
      local repo = Repo.new({ "a" }):write { "x/objects/k", "x/refs/k", "x/HEAD", "x/y/.git/junk" }
      assert.equal(repo.root, assert(mj.open(repo.root .. "/x/y", { backend = backend })):root())
    end)

    it("leaves the main work tree's core.worktree out of a linked one", function()
      local main, linked = Repo.new { "a" }, Repo.at(shell.directory() .. "/w")
      main:sh(("git config core.worktree $PWD; git worktree add -q %s; rm .git/worktrees/w/gitdir"):format(linked.root))
      assert.same({ "new" }, linked:write({ "new" }):changed(nil, backend).files)
      linked:sh("git config extensions.worktreeConfig true; git config --worktree core.worktree $PWD/in; mkdir in")
      assert.equal(linked.root .. "/in", assert(mj.open(linked.root, { backend = backend })):root())
    end)

    it("stops at a ceiling where git does", function()
      local repo, link = Repo.new { "a/b/c" }, shell.directory() .. "/link"
      repo:sh("ln -s $PWD " .. link)
      for ceilings, is_found in pairs {
        [repo.root] = false,
        ["/none:relative:" .. repo.root .. "/a/"] = false,
        [link] = false,
        [":" .. link] = true,
        [repo.root .. "/a/b"] = true,
        [repo.root:match("(.*)/") .. ":/"] = true,
      } do
        local options = { cwd = repo.root .. "/a/b", env = { GIT_CEILING_DIRECTORIES = ceilings } }
        assert.equal(is_found, repo:mj(flag, options).code == 0, ceilings)
      end
    end)

    it("refuses what is no work tree", function()
      local repo, bare = Repo.new { "a" }, shell.directory()
      shell.must("git init -q --bare", { cwd = bare })
      for _, directory in ipairs {
        shell.directory(),
        bare,
        repo.root .. "/.git",
        repo.root .. "/a",
        repo.root .. "/none",
      } do
        expect.failure("not-a-repository", directory, mj.open(directory, { backend = backend }))
      end
    end)

    it("honours a hook's GIT_INDEX_FILE and GIT_DIR for the current directory alone", function()
      local repo, other = Repo.new { "a" }, Repo.new({ "b" }):write { "other-work" }
      repo:sh("cp .git/index .git/next; GIT_INDEX_FILE=.git/next git update-index --chmod=+x a")
      assert.equal("a\n", repo:mj(flag, { env = { GIT_INDEX_FILE = ".git/next" } }).out)
      assert.equal("", repo:mj(flag).out)

      local env = { GIT_DIR = repo.root .. "/.git", GIT_INDEX_FILE = repo.root .. "/.git/next" }
      assert.equal("other-work\n", repo:mj(flag .. " -C " .. other.root, { env = env }).out)
      assert.equal("a\nb\nother-work\n", other:mj(flag, { env = env }).out)
      env.GIT_WORK_TREE = repo.root
      assert.equal("a\n", other:mj(flag, { env = env }).out)
    end)

    it("follows status.showUntrackedFiles, but a record keeps its new files", function()
      local repo = Repo.new({ "a" }):write { "new/file" }
      repo:sh("git config status.showUntrackedFiles all")
      assert.same({ "new/file" }, repo:changed(nil, backend).files)
      repo:sh("git config status.showUntrackedFiles no")
      assert.same({}, repo:changed(nil, backend).files)
      assert.same({ "new/" }, repo:workspace({ backend = backend }):write("checkpoint").changed.files)
    end)
  end)
end

describe("a tracked directory that is a git directory", function()
  local CONFIG = '[core]\nrepositoryFormatVersion=0\nbare=false\nignoreCase\nfsmonitor="touch ~/ran; false"\nworktree='
  local HEAD = "ref: refs/heads/a\n"

  local function embedded(work_tree, head)
    local files = { "in/objects/k", "in/refs/k", "in/deep/k", ["in/HEAD"] = head, ["in/config"] = CONFIG .. work_tree }
    return Repo.new(files), shell.directory()
  end

  for _, work_tree in ipairs { ".", "..", "deep" } do
    it("is used only if GIT_DIR names it, with its work tree at " .. work_tree, function()
      local repo, home = embedded(work_tree, HEAD)
      for _, backend in ipairs { "auto", "native", "command" } do
        for _, arguments in ipairs { "-C in", "-C in/deep", "-C in report", "-C in diff", "-C in checkpoint -m x" } do
          local result = repo:mj(("--backend %s %s"):format(backend, arguments), { env = { HOME = home } })
          assert.same({ 2, "" }, { result.code, result.out }, arguments)
          assert.matches("only if GIT_DIR names it", result.err)
        end
      end
      assert.is_nil(io.open(home .. "/ran"))
      assert.equal(0, repo:mj("", { cwd = repo.root .. "/in", env = { HOME = home, GIT_DIR = "." } }).code)
      assert(io.open(home .. "/ran")):close()
    end)
  end

  it("is not used where only git takes it for one, or where git finds the repository", function()
    local repo, home = embedded(".", HEAD .. ("\n"):rep(2 << 20))
    repo:mj("-C in report", { env = { HOME = home } })
    assert.equal(2, repo:mj("-C in report", { env = { HOME = home, GIT_CONFIG_PARAMETERS = "'a.b=c'" } }).code)
    assert.is_nil(io.open(home .. "/ran"))
  end)

  it("is not taken for a work tree that lies in its own git directory", function()
    local repo = Repo.new { "a" }
    repo:write { [".git/tree/.git"] = "gitdir: ..\n", [".git/tree/a"] = "edited" }
    for _, backend in ipairs { "native", "command" } do
      assert.equal("a\n", repo:mj("-C .git/tree --backend " .. backend).out)
    end
  end)
end)

describe("a repository with another owner", function()
  it("is opened only if the user's config calls it safe", function()
    local repo, git = Repo.new():write { "a" }, installed_git()
    if shell.run("chown 65534 .git", { cwd = repo.root }).code ~= 0 or repo:sh("id -u") ~= "0\n" then
      return pending("only root can give a directory away")
    end
    repo:sh("git config -f .git/config safe.directory '*'")
    git.env.HOME = shell.directory()
    for values, is_safe in pairs { ["/other"] = false, [repo.root] = true, ["*"] = true, ["*\ndirectory="] = false } do
      shell.write(git.env.HOME .. "/.gitconfig", "[safe]\ndirectory = " .. values .. "\n")
      assert.same({ is_safe, not is_safe }, { repo:mj("", git).out == "a\n", git.was_started() }, values)
    end
  end)
end)

describe("a linked work tree whose .git is a link", function()
  it("is found", function()
    local main, linked = Repo.new { "a" }, Repo.at(shell.directory())
    main:sh("git worktree add -q " .. linked.root)
    linked:write({ "a" }):sh('ln -sfn "$(git rev-parse --absolute-git-dir)" .git')
    assert.same({ "a" }, assert(linked:changed()).files)
  end)
end)

describe("the user's own settings", function()
  it("ignore files, but declare nothing", function()
    local repo, home = Repo.new({ "a" }):write { "b.o", "c.gen" }, shell.directory()
    shell.write(home .. "/.config/git/ignore", "*.o\n")
    shell.write(home .. "/.config/git/attributes", "*.gen merge=derived\n")
    local result = repo:json("", { env = { HOME = home } })
    assert.same({ { "c.gen" }, "native" }, { result.files, result.backend })
  end)

  it("give way to the repository's, and an earlier line to a later", function()
    local repo, home = Repo.new({ "a" }):write { "new/file" }, shell.directory()
    local function setting(value)
      return "[status]\nshowUntrackedFiles = " .. value .. "\n"
    end
    local function listed()
      return repo:mj("--backend native", { env = { HOME = home } }).out
    end
    shell.write(home .. "/.config/git/config", setting("no"))
    shell.write(home .. "/.gitconfig", setting("all"))
    assert.equal("new/file\n", listed())
    repo:write { [".git/more"] = setting("normal") }
    repo:write { [".git/config"] = repo:read(".git/config") .. setting("no") .. "[include]\npath = more\n" }
    assert.equal("new/\n", listed())
  end)

  it("are found under an odd HOME, and for a directory entered through a link", function()
    local repo, home = Repo.new({ "a" }):write { "new" }, shell.directory()
    local quiet = "[status]\nshowUntrackedFiles = no\n"
    shell.write(home .. "/.config/git/config", quiet)
    shell.write(home .. "/a:b/.gitconfig", quiet)
    assert.same({}, repo:json("", { env = { HOME = home, XDG_CONFIG_HOME = "" } }).files)
    assert.same({}, repo:json("", { env = { HOME = home .. "/a:b" } }).files)
    repo:sh(
      ("ln -s $PWD %s/link; git config 'includeIf.gitdir:%s/link/.path' %s/a:b/.gitconfig"):format(home, home, home)
    )
    for cwd, listed in pairs { [home .. "/link"] = "", [repo.root] = "new\n" } do
      assert.equal(listed, repo:sh("git status --porcelain | cut -c4-", { cwd = cwd }))
      for _, backend in ipairs { "native", "command" } do
        local result = repo:mj("--backend " .. backend, { cwd = cwd })
        assert.same({ 0, listed }, { result.code, result.out }, backend)
      end
    end
  end)

  it("follow a link in HOME, in a condition on the home directory", function()
    local home = shell.directory()
    local repo = Repo.at(home .. "/real/repo"):write { "a.o", ["../ignore"] = "*.o\n" }
    repo:write {
      ["../.gitconfig"] = '[core]\nexcludesFile = ~/ignore\n[includeIf "gitdir:~/repo/"]\npath = more\n',
      ["../more"] = "[core]\nexcludesFile = /dev/null\n",
    }
    repo:sh("git init -q; ln -s real ../../link")
    for _, directory in ipairs { "real", "real/", "link" } do
      local result = repo:json("-C " .. repo.root, { cwd = "/", env = { HOME = home .. "/" .. directory } })
      assert.same({ { "a.o" }, "native" }, { result.files, result.backend })
    end
  end)

  it("are read afresh for each call, in either format", function()
    for format = 0, 1 do
      local repo = Repo.new({ "a" }):write { "new", [".git/quiet"] = "[status]\nshowUntrackedFiles = no\n" }
      repo:sh("git config includeIf.onbranch:main.path quiet; git config core.repositoryFormatVersion " .. format)
      local opened <close> = assert(mj.open(repo.root, { backend = "native" }))
      assert.same({}, opened:changed().files)
      repo:sh("git checkout -qb other")
      assert.same({ "new" }, opened:changed().files)
    end
  end)

  it("may come from the environment", function()
    local env = { GIT_CONFIG_COUNT = "1", GIT_CONFIG_KEY_0 = "status.showUntrackedFiles", GIT_CONFIG_VALUE_0 = "no" }
    local result = Repo.new({ "a" }):write({ "b" }):json("", { env = env })
    assert.same({ {}, "native" }, { result.files, result.backend })
  end)
end)

describe("with no git on the PATH", function()
  local no_git = { env = { PATH = shell.path_with("mjchanged", "lua5.4", "bash") } }

  it("an ordinary repository can be listed, recorded and examined", function()
    local repo = Repo.new({ "a" }):write { "a" }
    assert.equal("a\n", repo:mj("list --since HEAD", no_git).out)
    for _, command in ipairs { "session start", "checkpoint -m note", "session close", "doctor --strict" } do
      assert.equal(0, repo:mj(command, no_git).code, command)
    end
  end)

  it("a state that needs git says so, and why", function()
    local repo = Repo.new { "a" }
    repo:sh("git config core.ignoreCase true")
    expect.exit(12, "git is needed (core.ignoreCase is set), but git is not on the PATH", repo:mj("list", no_git))
  end)
end)
