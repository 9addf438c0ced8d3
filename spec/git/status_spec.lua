local Repo = require("spec.support.repo")
local expect = require("spec.support.expect")
local mj = require("mjchanged")
local random = require("spec.support.random")
local shell = require("spec.support.shell")
local states = require("spec.support.states")

local function start(script)
  local repo = Repo.new()
  repo:sh(states.PRELUDE .. states.START .. "\n" .. script)
  return repo
end

local function fingerprint(repo)
  return repo:sh("find .git -type f ! -name 'sharedindex.*' -printf '%p %s %T@ %C@\\n' | sort")
end

local function values(repo, backend)
  local opened <close> = assert(mj.open(repo.root, { backend = backend }))
  local snapshot <close> = assert(mj._internal.snapshot(opened))
  local changes = assert(snapshot:status { untracked = "normal" })
  for _, change in ipairs(changes) do
    change.after = nil -- only the native back end knows the id of a file that it had to hash
  end
  return changes, assert(opened:changed { staged = true }).changes
end

-- Both back ends give the same changes, which start from what HEAD has.
local function check_values(repo, context)
  local committed = {}
  for mode, id, path in repo:sh("git ls-tree -rz HEAD || :"):gmatch("(%d+) %l+ (%x+)\t([^\0]+)\0") do
    committed[path] = mode .. " " .. id
  end
  local changes, staged = values(repo, "auto")
  assert.same({ values(repo, "command") }, { changes, staged }, context)
  for i, change in ipairs(changes) do
    assert.is_true(i == 1 or changes[i - 1].path < change.path, context)
    assert.equal(change.status ~= "untracked" and committed[change.from or change.path] or nil, change.before, context)
  end
end

describe("with nothing declared, the list is git's", function()
  for _, state in ipairs(states.list) do
    local name, script, reason = table.unpack(state)
    it("for " .. name, function()
      local repo = start(script)
      local before = fingerprint(repo)
      for _, untracked in ipairs { "normal", "all", "no" } do
        local expected = repo:git_status(untracked)
        local auto = assert(repo:changed { untracked = untracked })
        assert.same(expected, auto.files, untracked)
        assert.same(expected, assert(repo:changed({ untracked = untracked }, "command")).files, untracked)
        assert.equal(reason and "command" or "native", auto.backend, auto.backend_reason)
        assert.equal(#expected > 0, auto.dirty)
        if reason then
          expect.contains(auto.backend_reason, reason)
        else
          assert.is_nil(auto.backend_reason)
        end
      end
      check_values(repo)
      assert.equal(before, fingerprint(repo))
      if reason then
        local forced = repo:mj("--backend native")
        assert.same({ 12, "" }, { forced.code, forced.out })
      end
    end)
  end

  it("after random operations under random ignore files", function()
    local NAMES = { "a", "b", "a.o", "b.c", "lib", "tmp" }
    local function path()
      return random.text(1, 3, NAMES, "/")
    end
    local function ignore_line()
      local body = random.text(1, 2, { "a", "b", "lib", "tmp", "*", "*.o", "**", "[ab]*", "?.c" }, "/")
      return random.pick { "", "", "!" } .. random.pick { "", "", "/" } .. body .. random.pick { "", "", "/" }
    end
    local OPERATIONS = {
      "put $p",
      "put $p",
      "put $p $q",
      "echo more >>$p",
      ": >$p",
      "rm -rf $p",
      "mv -T $p $q",
      "git mv $p $q",
      "ln -s $q $p",
      "chmod +x $p",
      "touch -c $p",
      "git add $p",
      "git add -f $p",
      "git add -N $p",
      "git rm -r --cached $p",
      "git add -A",
      "git commit -m c",
      "git reset --soft HEAD~",
      'echo "$rules" >.gitignore',
      'echo "$rules" >$(dirname $p)/.gitignore',
    }
    local native = 0
    for seed = 1, 25 do
      random.seed(seed)
      local repo = start(":")
      for _ = 1, 6 do
        local script = random.text(10, 10, function()
          local rules = shell.quote(random.text(1, 4, ignore_line, "\n"))
          return ("p=%s q=%s rules=%s; %s || :"):format(path(), path(), rules, random.pick(OPERATIONS))
        end, "\n")
        repo:sh(states.PRELUDE .. script)
        check_values(repo, ("seed %d, after:\n%s"):format(seed, script))
        for _, untracked in ipairs { "normal", "all" } do
          local result = assert(repo:changed { untracked = untracked })
          assert.same(repo:git_status(untracked), result.files, ("seed %d, after:\n%s"):format(seed, script))
          native = native + (result.backend == "native" and 1 or 0)
        end
      end
    end
    assert.is_true(native > 200, native)
  end)

  it("in a tree large enough for #threads", function()
    local repo = Repo.new()
    repo:sh([[
      mkdir flat; (cd flat; seq 4500 | xargs touch)
      for d in {1..40}; do mkdir -p d$d/e; touch d$d/{1..20} d$d/e/{1..20}; echo '*.o' >d$d/.gitignore; done
      git add -A; git commit -qm c
      for d in {1..40..3}; do echo x >d$d/e/7; rm d$d/3; mkdir d$d/new; touch d$d/new/{a,b.o} d$d/e/c.o; done
      echo x >flat/999; rm flat/4499; touch flat/new]])
    for _, untracked in ipairs { "normal", "all", "no" } do
      assert.same(repo:git_status(untracked), assert(repo:changed({ untracked = untracked }, "native")).files)
    end
  end)
end)

describe("a status", function()
  local function expect_statuses(expected, script)
    local repo = start(script)
    for _, backend in ipairs { "native", "command" } do
      local found = {}
      for _, change in ipairs(assert(repo:changed(nil, backend)).changes) do
        found[change.path] = change.status .. (change.from and " from " .. change.from or "")
      end
      assert.same(expected, found, backend)
    end
  end

  it("is the net change from HEAD", function()
    expect_statuses(
      { added = "added", gone = "deleted", edit = "typechange", drop = "deleted", keep = "typechange" },
      [[git config diff.renames false; put added gone; git add added gone; echo x >>added; rm gone
        ln -sf added edit; git rm -q --cached drop; rm keep; git init -q keep; git -C keep commit -q --allow-empty -m c]]
    )
  end)

  it("follows a rename through what comes after it", function()
    expect_statuses(
      { moved = "renamed from keep", lost = "deleted from drop", edit = "deleted", intended = "added" },
      [[git mv keep moved; echo x >>moved; git mv drop lost; rm lost
        echo x >>edit; git add edit; mv edit intended; git add -N intended]]
    )
  end)

  it("shows a directory in place of its files whatever its letter case, as git does", function()
    local repo =
      start("git config core.ignoreCase true; put LIB/new LIB/Deep/new LIB/other/new; git rm -rq --cached drop")
    assert.same({ "LIB/Deep/new", "LIB/new", "LIB/other/", "drop" }, repo:git_status())
    assert.same(repo:git_status(), assert(repo:changed()).files)
  end)
end)

describe("the native scan", function()
  it("gives an error for an index that is cut short or has any byte changed", function()
    local repo = start("git update-index --index-version 4; put new; git add -N new")
    local index = repo:read(".git/index")
    for at = 1, #index do
      local flipped = index:sub(1, at - 1) .. string.char(index:byte(at) ~ 0x10) .. index:sub(at + 1)
      for _, corrupt in ipairs { index:sub(1, at - 1), at % 3 == 0 and flipped or nil } do
        expect.failure("io", "index is corrupt", repo:write({ [".git/index"] = corrupt }):changed())
      end
    end
    expect.exit(13, "index is corrupt", repo:mj("list"))
  end)

  it("reads an index whose checksum was skipped", function()
    local repo = start("echo x >>edit")
    repo:write { [".git/index"] = repo:read(".git/index"):sub(1, -21) .. ("\0"):rep(20) }
    assert.same({ "edit" }, assert(repo:changed(nil, "native")).files)
  end)

  it("gives an error for a missing object", function()
    local repo = start("git rm -q lib/one; t=$(git rev-parse HEAD:lib); rm -f .git/objects/${t:0:2}/${t:2}")
    expect.failure("io", "cannot read the repository", repo:changed(nil, "native"))
    expect.failure("io", "is missing", repo:changed())
    expect.failure("io", "git status failed", repo:changed(nil, "command"))
  end)

  it("warns of a directory that it cannot read, as the command back end does", function()
    local repo = start("put new secret/a; echo x >>lib/one; chmod 0 secret; chmod 111 lib")
    local unprivileged = [[$([ "$(id -u)" != 0 ] || echo setpriv --bounding-set=-dac_override,-dac_read_search)]]
    for _, backend in ipairs { "native", "command" } do
      local result = shell.run(unprivileged .. " mjchanged --backend " .. backend, { cwd = repo.root })
      assert.same({ 0, "lib/one\nnew\n" }, { result.code, result.out }, result.err)
      expect.contains(result.err, "secret/")
      expect.contains(result.err, "Permission denied")
    end
  end)

  it("takes files that come and go during it in its stride #threads", function()
    local repo = start("echo x >>edit")
    local churn =
      "while [ ! -e .git/stop ]; do mkdir -p c/{1..9}; touch c/{1..9}/{a,b}; rm -rf c lib; git checkout-index -f lib/one lib/deep/two; done"
    local background <close> = assert(io.popen(("cd %s && bash -c %s"):format(repo.root, shell.quote(churn)))) -- luacheck: no unused
    local stop <close> = setmetatable({}, { -- luacheck: no unused
      __close = function()
        repo:write { ".git/stop" }
      end,
    })
    for _ = 1, 150 do
      local result = assert(repo:changed(nil, "native"))
      expect.contains(table.concat(result.files, " "), "edit")
      assert.same({}, result.warnings)
    end
  end)
end)
