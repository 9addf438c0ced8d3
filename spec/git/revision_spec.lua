-- The native back end's refs and revisions, against git rev-parse.
local Repo = require("spec.support.repo")
local expect = require("spec.support.expect")
local mj = require("mjchanged")
local random = require("spec.support.random")
local shell = require("spec.support.shell")

local function words(text)
  return shell.split(text:gsub("%s+", " ") .. " ", " ")
end

local function resolve(opened, revision)
  local snapshot <close> = assert(mj._internal.snapshot(opened))
  local commit, _, code = snapshot:resolve(revision)
  return commit or code
end

-- With `is_native`, git must not be needed. Gives how many of the revisions name a commit.
local function agree(repo, revisions, is_native)
  local script = [[while read -r r; do
    c=$(git rev-parse -q --verify "$r") && git rev-parse -q --verify "$c^{commit}" || echo bad-revision; done]]
  local expected = shell.split(repo:sh(script, { stdin = table.concat(revisions, "\n") .. "\n" }), "\n")
  local opened <close> = assert(mj.open(repo.root, { backend = is_native and "native" or "auto" }))
  local found = 0
  for i, revision in ipairs(revisions) do
    assert.equal(expected[i], resolve(opened, revision), revision)
    found = found + (expected[i] == "bad-revision" and 0 or 1)
  end
  return found
end

local function history()
  local repo = Repo.new()
  repo:sh([[
    c() { git commit -q --allow-empty -m "$1"; }
    c first; git tag wip@; git update-ref base HEAD; git branch config; git branch both; git branch cafe
    c second; git tag -am t v1; git tag -am t nested v1 2>/dev/null; git tag both; git branch base
    git checkout -qb side main~; c side; git update-ref refs/remotes/o/main HEAD; git update-ref refs/far/x HEAD~
    git symbolic-ref refs/remotes/o/HEAD refs/remotes/o/main; git update-ref refs/worktree/w HEAD
    git checkout -q main; git merge -q --no-edit side; c last; git checkout -q --detach main~2; git checkout -q main
    git tag tree HEAD^{tree}; git fetch -q . side
    printf '%s\n' '[remote "o"]' 'fetch = refs/heads/only:refs/far/x' 'fetch = +refs/heads/*:refs/remotes/o/*' \
      '[branch "main"]' 'remote = o' 'merge = refs/heads/main' 'merge = refs/heads/only' \
      '[branch "side"]' 'remote = o' 'remote = .' 'merge = refs/heads/cafe' \
      '[branch "both"]' 'remote = o' 'merge = refs/heads/only' >>.git/config]])
  return repo
end

describe("a revision", function()
  local repo
  setup(function()
    repo = history()
  end)

  it("of a usual form needs no git, whether refs are loose or packed", function()
    local head = repo:head()
    local revisions = words([[HEAD @ main heads/main refs/heads/main wip@ base heads/base config both cafe v1 nested
      o o/main far/x FETCH_HEAD ORIG_HEAD refs/worktree/w v1^{} nested^{tag} v1^{commit}~ @^{object} @~^2 @^0
      @{0} @{1} main@{2}~ HEAD@{1} @@{2} @{-1} @{-2} @{u} HEAD@{upstream}^ @@{u} side@{u} both@{u}]])
    for _, id in ipairs { head, head:upper(), head:sub(1, 7), "v1-3-g" .. head:sub(1, 9), "v1-3-g" .. head } do
      revisions[#revisions + 1] = id
    end
    assert.equal(#revisions, agree(repo, revisions, true))
    repo:sh("git pack-refs --all; git update-ref refs/heads/cafe v1^0")
    assert.equal(#revisions, agree(repo, revisions, true))
  end)

  it("has the parents and ancestors that git finds", function()
    random.seed(1)
    local revisions = random.list(60, 60, function()
      local suffixes = { "~", "^", "~2", "^2", "^3", "~0", "^0", "^01", "^{}", "^{commit}", "x" }
      return random.pick { "main", "main~", "nested", "tree" } .. random.text(1, 3, suffixes)
    end)
    assert.is_true(agree(repo, revisions, true) > 10)
  end)

  it("with a date is git's to read, and is still read where git cannot be asked", function()
    local dated = Repo.new()
    dated:sh([[for days in 9 6 3 0; do
      GIT_COMMITTER_DATE="$(($(date +%s) - days * 86400 - 60)) +0000" git commit -q --allow-empty -m $days; done]])
    local revisions = { "main@{now}", "main@{yesterday}", "@{4 days ago}~", "main@{1.week.ago}", "main@{1979-02-26}" }
    assert.equal(#revisions, agree(dated, revisions, true))
    assert.equal("command", dated:changed({ since = "main@{yesterday}" }).backend)
  end)

  it("of another form is left to git", function()
    local revisions =
      words([[:/second HEAD^{/first} HEAD@{now} HEAD@{1979-02-26} main@{junk} @{U} @{push} @{-2}@{u} @{99} v1@{1}
      @{-99} cafe@{u} main-worktree/HEAD name-g]] .. repo:head():sub(1, 9))
    local opened <close> = assert(mj.open(repo.root, { backend = "native" }))
    for _, revision in ipairs(revisions) do
      assert.equal("unsupported", resolve(opened, revision), revision)
    end
    assert.is_true(agree(repo, revisions) >= 7)
  end)

  it("that names nothing is a bad revision even with no git to ask", function()
    local no_git = { env = { PATH = shell.path_with("mjchanged", "lua5.4", "bash") } }
    local result = repo:json("--since nothing", no_git)
    assert.equal("bad-revision", result.code)
    assert.equal(0, agree(repo, { "nothing", "../HEAD", "index", "objects", "main.lock", ("x"):rep(300) }, true))
  end)

  it("is of this work tree, in a linked one", function()
    local linked = Repo.at(shell.directory())
    repo:sh(("git worktree add -q %s side; git -C %s reset -q HEAD~"):format(linked.root, linked.root))
    assert.equal(6, agree(linked, words("HEAD HEAD@{1} @{1} ORIG_HEAD base main refs/worktree/w"), true))
  end)

  it("is fetched by git if a partial clone lacks its commit", function()
    local origin, clone = Repo.new { "a" }, Repo.at(shell.directory())
    origin:sh("git config uploadpack.allowFilter true; git config uploadpack.allowAnySHA1InWant true")
    clone:sh("git clone -q --filter=blob:none file://" .. origin.root .. " .")
    local later = origin:write({ "b" }):commit():head()
    expect.failure("unsupported", later, clone:changed({ since = later }, "native"))
    assert.same({}, assert(clone:changed { since = later }).files)
  end)
end)

describe("packed-refs", function()
  it("gives each ref and no other, sorted or not", function()
    local repo, names, by_name = history(), {}, {}
    local ids = shell.split(repo:sh("git rev-parse main side v1 nested"), "\n")
    random.seed(2)
    for i = 1, 60 do
      names[i] = random.text(1, 4, { "a", "b", "-", "é" }):gsub("^%-", "_") .. random.pick { "", "", "x/y" }
      by_name[names[i]] = i % 3 > 0 and ("%s refs/tags/%s\n"):format(random.pick(ids), names[i]) or nil
    end
    local records = {}
    for _, record in pairs(by_name) do
      records[#records + 1] = record
    end
    repo:write { [".git/packed-refs"] = table.concat(records) }
    assert.is_true(agree(repo, names, true) > 20)
    repo:sh("git pack-refs --all")
    expect.contains(repo:read(".git/packed-refs"), " sorted ")
    assert.is_true(agree(repo, names, true) > 20)
  end)

  it("is left to git if it is damaged, or holds a replacement", function()
    local repo = Repo.new({ "a" }):write({ "a" }):commit()
    repo:sh("git replace HEAD HEAD~; git pack-refs --all")
    expect.contains(repo:changed().backend_reason, "refs/replace/")
    local packed = repo:sh("git replace -d HEAD >/dev/null; cat .git/packed-refs")
    assert.equal("native", repo:changed().backend)
    for _, damaged in ipairs { packed:sub(1, -2), packed:gsub("\n%x", "\nx"), (packed:gsub("\n", "\r\n")) } do
      expect.failure(
        "unsupported",
        "packed-refs",
        repo:write({ [".git/packed-refs"] = damaged }):changed(nil, "native")
      )
    end
  end)
end)
