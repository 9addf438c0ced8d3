-- What a snapshot tells the sessions about commits, the reflog and the work tree.
local Repo = require("spec.support.repo")
local expect = require("spec.support.expect")
local mj = require("mjchanged")
local random = require("spec.support.random")
local shell = require("spec.support.shell")
local states = require("spec.support.states")

local function ask(repo, backend, question, ...)
  local opened <close> = assert(mj.open(repo.root, { backend = backend }))
  local snapshot <close> = assert(mj._internal.snapshot(opened))
  return snapshot[question](snapshot, ...)
end

local function lines(repo, script)
  return shell.split(repo:sh(script), "\n")
end

-- What `git add` stores, through an index of its own.
local function added(repo)
  local script = "cp .git/index .git/other; export GIT_INDEX_FILE=.git/other; git add -A 2>/dev/null; git ls-files -sz"
  local sides, paths = {}, {}
  for side, path in repo:sh(script):gmatch("(%d+ %x+) 0\t([^\0]+)\0") do
    sides[path], paths[#paths + 1] = side, path
  end
  return sides, paths
end

local KINDS = { { "native", "" }, { "command", "" }, { "auto", "--object-format=sha256" } }
if shell.run("git init -q --ref-format=reftable", { cwd = shell.directory() }).code == 0 then
  KINDS[#KINDS + 1] = { "auto", "--ref-format=reftable" }
end

for _, kind in ipairs(KINDS) do
  local backend, format = table.unpack(kind)

  local function start(script)
    local repo = Repo.at(shell.directory())
    local init = "git init -q %s; export GIT_DEFAULT_HASH=$(git rev-parse --show-object-format)\n"
    repo:sh(init:format(format) .. states.PRELUDE .. states.START .. "\n" .. script)
    return repo
  end

  describe(("a snapshot (%s %s)"):format(backend, format), function()
    it("compares commits and finds their files as git does", function()
      local repo = start([[
        rm -r drop lib/deep; put drop/in lib/deep lib-a $'n\nl'; chmod +x keep; ln -sf keep edit; commit
        git update-index --add --cacheinfo 160000,$(git rev-parse HEAD),sub; git commit -qm sub]])
      local last, _, first = table.unpack(lines(repo, "git rev-list HEAD"))
      local STATUSES = { A = "added", M = "modified", D = "deleted", T = "typechange" }
      local function side(mode, id)
        return mode ~= "000000" and mode .. " " .. id or nil
      end
      for _, pair in ipairs { { first, last }, { last, first }, { nil, last }, { first, nil } } do
        local empty = "$(git hash-object -t tree /dev/null)"
        local raw = repo:sh(("git diff-tree -r -z %s %s"):format(pair[1] or empty, pair[2] or empty))
        local expected = {}
        for a, b, x, y, letter, path in raw:gmatch(":(%d+) (%d+) (%x+) (%x+) (%u)\0([^\0]+)\0") do
          expected[#expected + 1] = { path = path, status = STATUSES[letter], before = side(a, x), after = side(b, y) }
          assert.equal(side(b, y), (ask(repo, backend, "side", pair[2], path)))
        end
        assert.is_true(#expected >= 5)
        assert.same(expected, ask(repo, backend, "diff", pair[1], pair[2]))
      end
      assert.same({ n = 1 }, table.pack(ask(repo, backend, "side", last, "keep/in")))
      assert.equal("drop line", ask(repo, backend, "read", first, "drop", 9))
      assert.equal(repo:read("keep"), ask(repo, backend, "read", "HEAD", "keep", 1000))
      expect.failure("missing", "no such file", ask(repo, backend, "read", last, "edit", 9))
      local gone = ("1"):rep(#last)
      expect.failure("bad-revision", gone, ask(repo, backend, "diff", gone, last))
      expect.failure("bad-revision", gone, ask(repo, backend, "parents", gone))
      expect.failure("bad-revision", gone, ask(repo, backend, "side", gone, "keep"))
    end)

    it("knows parents, merge bases, and the commits that are kept elsewhere", function()
      local repo = start([[
        for b in merged branch remote tag lost; do git checkout -qb $b main; put $b; commit; git update-ref refs/x/$b HEAD; done
        git checkout -q main; git merge -q --no-ff -m m merged
        git update-ref refs/remotes/o/r remote; git tag -am t t tag; git branch -qD remote tag lost]])
      local ids = lines(repo, "git rev-parse HEAD~ refs/x/{merged,branch,remote,tag,lost}")
      assert.same({ ids[1], ids[2] }, ask(repo, backend, "parents", "HEAD"))
      assert.same({}, ask(repo, backend, "parents", ids[1]))
      assert.equal(ids[5], ask(repo, backend, "resolve", "t"))
      assert.equal(ids[1], ask(repo, backend, "merge_base", "t", "HEAD"))
      local tips = {}
      for i, tip in ipairs(assert(ask(repo, backend, "branches"))) do
        tips[i] = tip .. " " .. ask(repo, backend, "commit_time", tip)
      end
      table.sort(tips)
      assert.same(lines(repo, "git log --no-walk --branches --remotes --tags --format='%H %ct' | sort"), tips)
    end)

    it("gives each work tree's own moves", function()
      local repo = start([[
        put new; GIT_COMMITTER_DATE='1700000000 +0200' commit 'a: b'; git update-ref HEAD HEAD~
        git worktree add -q --detach .git/linked; git -C .git/linked commit -q --allow-empty -m there]])
      local first, second = table.unpack(lines(repo, "git rev-parse HEAD HEAD@{1}"))
      local moves = assert(ask(repo, backend, "moves"))
      assert.equal(3, #moves)
      assert.same({ nil, first }, { moves[1].from, moves[1].to })
      assert.same({ from = first, to = second, time = 1700000000, message = "commit: a: b" }, moves[2])
      assert.same({ second, first, "" }, { moves[3].from, moves[3].to, moves[3].message })
      moves = assert(ask(Repo.at(repo.root .. "/.git/linked"), backend, "moves"))
      assert.same({ first, "commit: there" }, { moves[#moves].from, moves[#moves].message })
      repo:sh("git reflog expire --expire=all --all")
      assert.same({}, ask(repo, backend, "moves"))
    end)

    it("hashes files as git add stores them", function()
      local repo = start([[
        printf 'a\r\n' >dos; submodule; git update-index --add --cacheinfo 160000,$(git rev-parse HEAD),absent; mkdir absent
        attributes '* text=auto' 'forced text' 'raw -text'; printf 'b\r\n' | tee -a dos new forced raw >/dev/null
        put $'n\nl' $'\xff' -x; : >empty; head -c 300000 /dev/urandom >lib/raw; chmod +x keep; ln -s none link
        git init -q inner; (cd inner; put f; commit); (cd sub; put g; commit); mv lib moved; ln -s moved lib]])
      local sides, paths = added(repo)
      assert.same(sides, ask(repo, backend, "hash", paths))
      repo:sh("git config core.fileMode false; chmod +x edit new; touch keep")
      sides, paths = added(repo)
      assert.same(sides, ask(repo, backend, "hash", paths))
      repo:sh("mkfifo pipe; git init -q unborn")
      assert.same(
        { ["inner/"] = sides.inner, pipe = "?", unborn = "?", ["../up"] = "?" },
        ask(repo, backend, "hash", { "inner/", "pipe", "unborn", "../up", "gone", "keep/in", "moved", "lib/one" })
      )
    end)

    it("has git run the filters, and goes on past one that fails", function()
      local repo = start(
        [[
        git config filter.up.clean 'tr a-z A-Z'; git config filter.bad.clean false; git config filter.bad.required true
        attributes '*.f filter=up' '*.bad filter=bad' '*.id ident'; put a.f $'"n\n\\l\r.f'; echo '$Id: x $' >a.id]]
      )
      local sides, paths = added(repo)
      repo:write { "a.bad" }
      table.insert(paths, 3, "a.bad")
      sides["a.bad"] = "?"
      assert.same(sides, ask(repo, backend == "native" and "auto" or backend, "hash", paths))
      if backend == "native" then
        expect.failure("unsupported", "filter", ask(repo, backend, "hash", { "a.f" }))
      end
    end)
  end)
end

describe("the reflog's file", function()
  it("gives back the moves written to it, without the damaged ones", function()
    local repo = Repo.new { "a" }
    local function id()
      return math.random(9) > 1 and random.text(39, 39, { "0", "7", "a", "f" }) .. "1" or nil
    end
    local DAMAGE = {
      function(line)
        return line:sub(math.random(2, 60))
      end,
      function(line)
        return line:sub(1, math.random(0, 85))
      end,
      function(line)
        return line:sub(1, 9) .. random.pick { "\0", "g", " " } .. line:sub(11)
      end,
    }
    for seed = 1, 100 do
      random.seed(seed)
      local expected, text = {}, ""
      for _ = 1, math.random(0, 12) do
        local message = random.text(0, 5, { "commit", ": ", "> 1 ", "\t", "\xff", "(continue)" })
        local move = { from = id(), to = id(), time = math.random(1, 1 << 40), message = message }
        local line = ("%s %s %s <%s> %d %s%s"):format(
          move.from or ("0"):rep(40),
          move.to or ("0"):rep(40),
          random.pick { "A B", "  ", "1 \t2" },
          random.pick { "a@b", "" },
          move.time,
          random.pick { "+0000", "-0830" },
          message == "" and random.pick { "", "\t" } or "\t" .. message
        )
        if math.random(4) == 1 then
          line = random.pick(DAMAGE)(line)
        else
          expected[#expected + 1] = move
        end
        text = text .. line .. "\n"
      end
      repo:write { [".git/logs/HEAD"] = text .. text:match("[^\n]*"):sub(1, math.random(0, 120)) }
      assert.same(expected, ask(repo, "native", "moves"), "seed " .. seed)
    end
  end)

  it("may be missing, and is not made by asking", function()
    local repo = Repo.new { "a" }
    repo:sh("rm -r .git/logs")
    assert.same({}, ask(repo, "native", "moves"))
    assert.same({}, repo:files_in(".git/logs"))
    repo:sh("mkdir -p .git/logs/HEAD")
    assert.same({}, ask(repo, "command", "moves"))
  end)
end)

describe("whether a new file is ignored", function()
  it("is as git says under core.ignoreCase, which folds a range but not a class's single members", function()
    local repo = Repo.new { [".gitignore"] = "*.Env\n[!A]1\n[B]2\n[C-E]3\n\\F4\n", ["Sub/.gitignore"] = "Own/\n" }
    repo:sh("git config core.ignoreCase true")
    local opened <close> = assert(mj.open(repo.root))
    local snapshot <close> = assert(mj._internal.snapshot(opened))
    for _, path in ipairs { "x.ENV", "a1", "A1", "b2", "B2", "d3", "D3", "f4", "F4", "Sub/oWN/x", "Sub/other" } do
      local expected = shell.run("git check-ignore -q " .. path, { cwd = repo.root }).code == 0
      assert.equal(expected, snapshot:is_ignored(path), path)
    end
  end)
end)
