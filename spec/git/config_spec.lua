-- The native back end's reading of git's config files.
local Repo = require("spec.support.repo")
local expect = require("spec.support.expect")
local installed_git = require("spec.support.installed_git")
local mj = require("mjchanged")
local random = require("spec.support.random")
local shell = require("spec.support.shell")

-- The value of remote.origin.url, or false where git would be asked.
local function origin(repo)
  local opened <close> = assert(mj.open(repo.root, { backend = "native" }))
  local snapshot <close> = assert(mj._internal.snapshot(opened))
  local facts, message, code = snapshot:facts()
  assert(facts or code == "unsupported", message)
  return facts and (facts.origin or "") or false
end

local function origin_by_git(repo)
  local result = shell.run("git config -z remote.origin.url", { cwd = repo.root })
  return result.code <= 1 and result.out:sub(1, -2)
end

describe("a config file", function()
  it("is read as git reads it, or left to git if git refuses it", function()
    local HEADINGS =
      { '[remote "origin"]\n', '[REMOTE\t"ori\\gin"] ', "[remote.ORIGIN]", '[remote "Origin"]\r\n', "[x]" }
    local FAULTS =
      { "[]", '[remote "origin" ]', "[remote origin]", "1url = a\n", "url a\n", 'url = "\n', "url = \\q\n" }
    local PARTS =
      { "a", "b", " ", "  ", '" # "', '""', "\\\n", "\\\r\n", "\\\n# c", "\\n", '\\"', "\\\\", " ; c\\", "=", "[é]" }
    local function line()
      local setting = random.pick { "url=", "  URL\t= ", "url = ", "other-1 = " } .. random.text(0, 5, PARTS)
      return math.random(30) == 1 and random.pick(FAULTS)
        or math.random(4) == 1 and random.pick(HEADINGS)
        or setting .. random.pick { "\n", "\n", "\r\n", "\n\n", "\n# c \\\n" }
    end
    local repo, seen = Repo.new(), {}
    repo:sh("git config include.path more")
    for seed = 1, 120 do
      random.seed(seed)
      local text = random.pick { "", "\u{feff}" } .. HEADINGS[1] .. random.text(1, 4, line)
      repo:write { [".git/more"] = text:sub(1, random.pick { -1, -2 }) }
      local expected = origin_by_git(repo)
      assert.equal(expected, origin(repo), text)
      seen[expected and expected ~= "" and "value" or expected] = true
    end
    assert.same({ value = true, [""] = true, [false] = true }, seen)
  end)

  it("is left to git where a path has a tab outside quotes, which versions of git read differently", function()
    local repo = Repo.new():write { "a", "b", [".git/x y"] = "a", [".git/x\ty"] = "b" }
    local config = repo:read(".git/config") .. "[alias]\nx = a\tb\n[core]\nexcludesFile ="
    for value, backend in pairs { [".git/x\ty"] = "command", ['\t".git/x\ty"\t# c'] = "native" } do
      local result = assert(repo:write({ [".git/config"] = config .. value }):changed())
      assert.same({ repo:git_status(), backend }, { result.files, result.backend })
    end
  end)

  it("has git's booleans, and git's error for any other word", function()
    local repo = Repo.new { "a" }
    repo:sh("chmod +x a")
    local config = repo:read(".git/config")
    local function with(value)
      return repo:write { [".git/config"] = config .. "[core]\nfileMode" .. value .. "\n" }
    end
    for _, value in ipairs { "", "=", "=On", "=NO", "=0x0", "=0k", "=-0", "=00", "=+0G", "=0x10", "=-1", "=1g", '=" 0"' } do
      assert.same(with(value):git_status(), assert(repo:changed(nil, "native")).files, value)
    end
    for _, value in ipairs { "=maybe", "=08", "=0x", "=2g", "=0kb", "=k" } do
      expect.failure("io", "bad boolean", with(value):changed())
    end
  end)

  it("needs no git for a word in capitals, or for the null device", function()
    for _, setting in ipairs { "core.autocrlf Input", "diff.renames Copies", "include.path /dev/null" } do
      local repo = Repo.new({ "a" }):write { "a" }
      repo:sh("git config " .. setting)
      assert.same(repo:git_status(), assert(repo:changed(nil, "native")).files, setting)
    end
  end)

  it("may include itself only as deep as git allows", function()
    local repo = Repo.new()
    repo:sh("git config include.path config")
    expect.failure("io", "include", repo:changed())
  end)
end)

describe("an include's condition", function()
  local repo, config
  setup(function()
    repo = Repo.at(shell.directory() .. "/Work/repo"):write { [".git/more"] = '[remote "origin"]\nurl = applies\n' }
    repo:sh("git init -q; git commit -qm c --allow-empty; git checkout -qb topic/a")
    config = repo:read(".git/config")
  end)
  local function with(condition)
    return repo:write { [".git/config"] = config .. ('[includeIf "%s"]\npath = more\n'):format(condition) }
  end

  it("on the git directory or the branch is decided as git decides it", function()
    for condition, holds in pairs {
      ["gitdir:" .. repo.root .. "/"] = true,
      ["gitdir:" .. repo.root] = false,
      ["gitdir:" .. repo.root .. "/.git"] = true,
      ["gitdir:" .. repo.root .. "/.git/"] = false,
      ["gitdir:" .. repo.root:sub(2) .. "/"] = true,
      ["gitdir:*" .. repo.root .. "/"] = true,
      ["gitdir:/"] = true,
      ["gitdir:/Work/"] = false,
      ["gitdir:W*/r[a-f]po/.git"] = true,
      ["gitdir:work/"] = false,
      ["gitdir/i:work/**/.GIT"] = true,
      ["gitdir:~/"] = false,
      ["onbranch:topic/"] = true,
      ["onbranch:topic"] = false,
      ["onbranch:*"] = false,
      ["onbranch:**/a"] = true,
      ["onbranch:"] = false,
    } do
      local expected = holds and "applies" or ""
      assert.same({ expected, expected }, { origin_by_git(with(condition)), origin(repo) }, condition)
    end
  end)

  it("of any other kind is left to git", function()
    for _, condition in ipairs { "worktree:/", "worktree/i:/", "GITDIR:/", "gitdir:%(prefix)/", "of-a-later-git:x" } do
      local result = assert(with(condition):changed())
      assert.equal("command", result.backend)
      expect.contains(result.backend_reason, condition)
    end
  end)

  it("on a branch does not hold when HEAD is detached", function()
    with("onbranch:**"):sh("git checkout -q --detach")
    assert.same({ "", "" }, { origin_by_git(repo), origin(repo) })
  end)
end)

describe("with a git outside /usr/bin", function()
  it("a system config that bears on the list is left to that git, also through a link to it", function()
    local git, linked, repo = installed_git(), shell.directory(), Repo.new():write { "new" }
    shell.write(git.prefix .. "/etc/gitconfig", "[include]\npath = more\n")
    shell.write(git.prefix .. "/etc/more", "[status]\nshowUntrackedFiles = no\n")
    shell.must(("mkdir bin; ln -s %s/bin/git bin"):format(git.prefix), { cwd = linked })
    for _, env in ipairs { git.env, { PATH = linked .. "/bin:" .. os.getenv("PATH") } } do
      local result = repo:json("", { env = env })
      assert.same({}, result.files)
      expect.contains(result.backend_reason, git.prefix .. "/etc/gitconfig")
    end
  end)

  it("any other system config starts no git", function()
    local git, repo = installed_git(), Repo.new():write { "new" }
    shell.write(git.prefix .. "/etc/gitconfig", "[credential]\nhelper = store\n[http]\nsslVerify\n")
    assert.same({ "new\n", false }, { repo:mj("", git).out, git.was_started() })
  end)

  it("system attributes are left to that git, unless they are turned off", function()
    local git, repo = installed_git(), Repo.new { "a" }
    shell.write(git.prefix .. "/etc/gitattributes", "* text\n")
    repo:sh("touch -t 202001010000 a")
    git.env.GIT_ATTR_NOSYSTEM = "0"
    expect.contains(repo:json("", git).backend_reason, git.prefix .. "/etc/gitattributes")
    git.env.GIT_ATTR_NOSYSTEM = "yes"
    assert.equal("native", repo:json("", git).backend)
  end)
end)

describe("a file of 4 GiB", function()
  it("matches the size that git 2.43 stores for it", function()
    local repo = Repo.new { "big" }
    repo:sh([[git config core.checkStat minimal; touch -t 202001010000 big; git add big
      truncate -s 4G big; touch -t 202001010000 big]])
    -- Written by hand, because git would hash the file. A checksum of zeros is not verified.
    local index, size_at = repo:read(".git/index"), 12 + 9 * 4
    local function with_size(size)
      local changed = index:sub(1, size_at) .. (">I4"):pack(size) .. index:sub(size_at + 5, -21) .. ("\0"):rep(20)
      return assert(repo:write({ [".git/index"] = changed }):changed(nil, "native")).files
    end
    assert.same({ {}, { "big" } }, { with_size(0x80000000), with_size(1) })
  end)
end)
