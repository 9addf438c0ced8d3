local Repo = require("spec.support.repo")
local expect = require("spec.support.expect")
local internal = require("mjchanged")._internal
local mj = require("mjchanged")
local random = require("spec.support.random")
local shell = require("spec.support.shell")

local function commits(repo, start)
  local snapshot <close> = internal.snapshot(repo)
  local ids, message = snapshot:commits(start)
  assert.is_nil(message)
  return ids or false
end

for _, backend in ipairs { "native", "command" } do
  describe("history, through the " .. backend .. " back end,", function()
    local function since(repo, revision)
      local result = assert(repo:changed({ since = revision }, backend))
      assert.equal(backend, result.backend)
      return result.files
    end

    it("adds what differs from the merge base, and both names of a rename", function()
      local repo = Repo.new { "old", "kept", "file", "dir/in" }
      repo:sh("git branch base; git mv old new; git rm -qr file dir; chmod +x kept")
      repo:write({ "file/in", "dir" }):commit():sh("git tag -am tag v1; git checkout -q base")
      repo:write({ "only-on-base" }):commit():sh("git checkout -q main")
      repo:write { "loose" }
      assert.same({ "dir", "dir/in", "file", "file/in", "kept", "loose", "new", "old" }, since(repo, "base"))
      assert.same({ "loose" }, since(repo, "v1"))
    end)

    it("compares with the revision itself where there is no merge base", function()
      local repo = Repo.new { "theirs", both = "same" }
      repo:sh("git checkout -q --orphan fresh; git rm -qf theirs")
      assert.same({ "both", "theirs" }, since(repo, "main"))
      assert.same({ "ours", "theirs" }, since(repo:write({ "ours" }):commit(), "main"))
    end)

    it("takes NONE for the empty tree", function()
      assert.same({ "a", "b/c" }, since(Repo.new { "a", "b/c" }, "NONE"))
      assert.same({}, since(Repo.new(), "NONE"))
    end)

    it("reaches to the edge of a shallow clone", function()
      local origin = Repo.new({ "1" }):write({ "2" }):commit():write({ "3" }):commit():write({ "4" }):commit()
      local clone = Repo.at(shell.directory())
      clone:sh("git clone -q --depth 3 file://" .. origin.root .. " .")
      assert.same({ "3", "4" }, since(clone, "HEAD~2"))
      assert.equal(3, #assert(commits(mj.open(clone.root, { backend = backend }))))
      expect.failure("bad-revision", "HEAD~3", clone:changed({ since = "HEAD~3" }, backend))
    end)

    it("refuses what names no commit", function()
      local repo = Repo.new { "a" }
      for _, revision in ipairs {
        "nothing",
        "",
        "--all",
        "HEAD:a",
        "HEAD^{tree}",
        "HEAD~9",
        "a b",
        "^HEAD",
        "HEAD^@",
        "main..main",
        ("0"):rep(40),
      } do
        expect.failure("bad-revision", "bad revision", repo:changed({ since = revision }, backend))
      end
      expect.failure("bad-revision", "HEAD", Repo.new():changed({ since = "HEAD" }, backend))
    end)
  end)
end

describe("a revision", function()
  it("may have any form that git knows", function()
    local repo = Repo.new { "a" }
    repo:sh("git commit -q --amend -m first; git update-ref refs/worktree/w HEAD")
    repo:write({ "b" }):commit()
    for _, revision in ipairs { "@~", "@^", "@{1}", ":/first", "HEAD^{/first}", "main-worktree/HEAD~", "refs/worktree/w" } do
      assert.same({ "b" }, assert(repo:changed { since = revision }).files, revision)
    end
    expect.failure("bad-revision", "@{u}", repo:changed { since = "@{u}" })
  end)
end)

-- Commit n is the branch cn. Its date is equal to all others, roughly in order, or in no order.
local function random_history(last, spread)
  local repo, stream = Repo.new(), {}
  for n = 1, last do
    local date = 1700000000 + (spread == 0 and 0 or n * 10 + math.random(0, spread))
    local parents = n > 1 and "from :" .. math.random(math.max(1, n - 3), n - 1) .. "\n" or ""
    parents = parents .. (n > 4 and math.random(3) == 1 and "merge :" .. math.random(1, n - 4) .. "\n" or "")
    parents = parents .. (n % 11 == 0 and "merge :2\nmerge :3\n" or "")
    stream[n] = ("commit refs/heads/c%d\nmark :%d\ncommitter a <a@b> %d +0000\n"):format(n, n, date)
      .. ("data 0\n%sM 644 inline f%d\ndata 0\n\n"):format(parents, n)
  end
  repo:sh("git fast-import --quiet && git checkout -q c" .. last, { stdin = table.concat(stream) })
  return repo
end

describe("the native walks", function()
  it("agree with git on random histories, with equal and disordered dates", function()
    for seed = 1, 6 do
      random.seed(seed)
      local repo = random_history(24, seed % 2 * 12)
      local auto, command = mj.open(repo.root), mj.open(repo.root, { backend = "command" })
      for n = 1, 24, 2 do
        local start = "c" .. n
        local listed =
          repo:sh(("! git merge-base --is-ancestor %s @ || git rev-list --reverse %s.."):format(start, start))
        local expected = listed ~= "" and shell.split(listed, "\n")
        assert.same({ expected, expected }, { commits(command, start), (commits(auto, start)) }, seed .. start)
        assert.same(command:changed({ since = start }).files, auto:changed({ since = start }).files, seed .. start)
      end
    end
  end)

  it("leave a long walk to git only where it has a commit-graph, and can be asked", function()
    local repo = Repo.new { "a" }
    local commit = "commit refs/heads/main\ncommitter a <a@b> %d +0000\ndata 0\n%s\n"
    local stream = { commit:format(os.time(), "from refs/heads/start\n") }
    for n = 2, 4100 do -- more than one handle of libgit2's is used for
      stream[n] = commit:format(os.time() + n, "M 644 inline b\ndata 0\n")
    end
    repo:sh("git branch start; git fast-import --quiet; git reset -q --hard", { stdin = table.concat(stream) })
    local function walker(since, backend)
      local result = assert(repo:changed({ since = since }, backend))
      assert.same(since == "start" and { "b" } or {}, result.files)
      return result.backend
    end
    assert.equal("native", walker("start"))
    for _, option in ipairs { "", "--split=replace" } do
      repo:sh("git commit-graph write --reachable " .. option)
      assert.same({ "command", "native", "native" }, { walker("start"), walker("start", "native"), walker("@~99") })
    end
  end)
end)

describe("an odd commit", function()
  it("has the time and the parents that git gives it, on both back ends", function()
    local repo = Repo.new { "a" }
    local parent, tree = repo:head(), repo:sh("git rev-parse HEAD^{tree}"):sub(1, -2)
    for committer, time in pairs { ["a> <a@b> 77 +0000"] = 77, ["a <a@b>  78 +0000"] = 78, ["a <a@b>"] = 0 } do
      local text = ("tree %s\nparent %s\nauthor a <a@b> 1 +0000\ncommitter %s\n\n5\n"):format(
        tree:upper(),
        parent:upper(),
        committer
      )
      repo:sh("git reset -q $(git hash-object -t commit -w --literally --stdin)", { stdin = text })
      assert.equal(time, tonumber(repo:sh("git log -1 --format=%ct")) or 0)
      for _, backend in ipairs { "native", "command" } do
        local opened <close> = mj.open(repo.root, { backend = backend })
        local snapshot <close> = internal.snapshot(opened)
        assert.equal(time, snapshot:commit_time(repo:head()))
        assert.same({ parent }, snapshot:parents(repo:head()))
        assert.same({ repo:head() }, commits(opened, parent))
      end
    end
  end)
end)

describe("objects that only git finds", function()
  for name, alternate in pairs {
    ["nested and relative"] = "echo ../../../first/.git/objects >middle/.git/objects/info/alternates",
    ["quoted"] = [[echo "\"$PWD/\146irst/.git/objects\"" >last/.git/objects/info/alternates]],
  } do
    it("are read by git, where an alternate is " .. name, function()
      local top = shell.directory()
      local script = [[git init -q first; cd first; touch a; git add a; git commit -qm 1; git tag -am t t
        touch b; git add b; git commit -qm 2; cd ..; git clone -qs first middle; git clone -qs middle last; ]]
      shell.must(script .. alternate, { cwd = top })
      local repo = Repo.at(top .. "/last"):write { "a" }
      local ids = shell.split(repo:sh("git rev-list HEAD"), "\n")
      assert.same({ "a" }, assert(repo:changed()).files)
      for _, since in ipairs { "t", "HEAD~", ids[2], ids[2]:sub(1, 9) } do
        assert.same({ "a", "b" }, assert(repo:changed { since = since }).files, since)
      end
      assert.same({ ids[1] }, commits(mj.open(repo.root), ids[2]))
    end)
  end
end)
