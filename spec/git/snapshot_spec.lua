-- One call reads the repository once, and sees one state of it.
local Repo = require("spec.support.repo")
local expect = require("spec.support.expect")
local mj = require("mjchanged")
local records = require("spec.support.records")
local shell = require("spec.support.shell")

local REAL_GIT = shell.must("command -v git"):gsub("\n", "")

-- Runs the command with a git that notes each start and then runs `hook`, where $3 is its
-- subcommand. Gives the result and the subcommands.
local function watched(repo, arguments, hook)
  local directory = shell.directory()
  local script = '#!/bin/sh\nPATH=%s\necho "$3" >>%s/log\n%s\nexec %s "$@"\n'
  shell.write(directory .. "/log", "")
  shell.write(directory .. "/git", script:format(shell.quote(os.getenv("PATH")), directory, hook or "", REAL_GIT))
  shell.must("chmod +x " .. directory .. "/git")
  local result = repo:mj(arguments, { env = { PATH = directory .. ":" .. os.getenv("PATH") }, stdin = "A body.\n" })
  return result, shell.split(shell.read(directory .. "/log"), "\n")
end

-- A session with many commits, some of them left on a branch, and a record at each.
local function busy(format)
  local repo = Repo.at(shell.directory())
  repo:sh("git init -q " .. format)
  repo:write({ "lib/a", [".gitattributes"] = "gen/** merge=derived\n", [".gitignore"] = ".ai/local/\n" }):commit()
  repo:sh([[
    git branch base; git checkout -q base; git commit -q --allow-empty -m other; git checkout -q main
    mjchanged -q session start; mkdir gen
    for n in {1..12}; do echo $n | tee lib/$n >gen/$n; echo "x$n -text" >>.gitattributes; git add -A; git commit -qm $n; done
    git checkout -qb side; echo s >side; git add side; git commit -qm side; git checkout -q main]])
  for n, head in ipairs(shell.split(repo:sh("git rev-list --all"), "\n")) do
    local text = records.text { head = head, files = { "lib/a", "gen/" .. n }, stamped = true }
    repo:write { [("%s/20260101T0000%02dZ--r.md"):format(records.CHECKPOINTS, n)] = text }
  end
  return repo:write { "lib/a", "new/file", "gen/1" }
end

describe("a command", function()
  local COMMANDS = {
    { "list", 5 },
    { "list --staged", 5 },
    { "list --since HEAD~12", 6 },
    { "list --since base", 6 },
    { "write checkpoint", 10 },
    { "doctor", 12 },
    { "session close", 16 },
  }
  for options, format in pairs { ["--backend command "] = "", [""] = "--object-format=sha256" } do
    it(("starts git only a few times (%s%s)"):format(options, format), function()
      local repo = busy(format)
      for _, command in ipairs(COMMANDS) do
        local result, started = watched(repo, options .. command[1])
        assert.is_true(result.code == 0 or command[1] == "doctor" and result.out ~= "", result.err)
        assert.is_true(#started >= 2 and #started <= command[2], command[1] .. ": " .. table.concat(started, " "))
      end
    end)
  end

  it("opens the index once natively #unsanitized", function()
    local repo, log = busy(""), shell.directory() .. "/log"
    for _, command in ipairs(COMMANDS) do
      local traced = "strace -f -o %s -e trace=/^open -P $PWD/.git/index mjchanged --backend native %s"
      local result = shell.run(traced:format(log, command[1]), { cwd = repo.root, stdin = "A body.\n" })
      assert.is_true(result.code == 0 or command[1] == "doctor" and result.out ~= "", result.err)
      assert.equal(1, select(2, shell.read(log):gsub("%.git/index", "")), command[1])
    end
  end)
end)

describe("a commit that lands during a status", function()
  local function start()
    local repo = Repo.new { "edit", "filtered", [".gitattributes"] = "filtered filter=f\n" }
    repo:sh("git tag base")
    return repo:write { "edit", "new" }
  end

  it("makes it start again", function()
    local repo = start()
    local hook = '[ "$3" != status ] || [ -e .git/done ] || { : >.git/done; git add -A; git commit -qm c; }'
    local result, started = watched(repo, "-q --backend command list --since base", hook)
    assert.same({ "edit\nnew\n", "" }, { result.out, result.err })
    assert.equal(2, select(2, table.concat(started, " "):gsub("status", "")))
  end)

  it("loses no path when git has read the index but not yet compared it", function()
    local repo = start()
    local filter = "[ -e .git/done ] || { : >.git/done; git add edit new; git commit -qm c -- edit new >&2; }; cat"
    repo:sh("touch -t 202001010000 filtered; git config filter.f.clean " .. shell.quote(filter))
    local result = assert(repo:changed { since = "base" })
    assert.same({ { "edit", "new" }, {}, false }, { result.files, result.warnings, result.dirty })
  end)

  it("each time gives the paths of both states, and a warning", function()
    local hook = '[ "$3" != status ] || { echo >>edit; git add -A; git commit -qm c; }'
    local result = watched(start(), "--backend command list", hook)
    assert.same({ 0, "edit\n" }, { result.code, result.out })
    expect.contains(result.err, "HEAD or the index changed")
    assert.equal("edit\nnew\n", watched(start(), "--backend command list --since base", hook).out)
  end)
end)

for _, backend in ipairs { "native", "command" } do
  describe("a snapshot of the " .. backend .. " back end", function()
    local internal = mj._internal

    it("keeps HEAD and the status that it first saw", function()
      local repo = Repo.new({ "a" }):write { "a", "new/file" }
      local head = repo:head()
      local snapshot <close> = assert(internal.snapshot(mj.open(repo.root, { backend = backend })))
      assert(snapshot:status { untracked = "normal" })
      repo:commit()
      assert.equal(head, snapshot:facts().head)
      assert.equal(head, snapshot:resolve("HEAD"))
      assert.equal("new/file", snapshot:status({ untracked = "all" })[2].path)
    end)

    it("holds to a HEAD that it has given out, and lists what was committed since", function()
      local repo = Repo.new({ "a" }):write { "a" }
      local snapshot <close> = assert(internal.snapshot(mj.open(repo.root, { backend = backend })))
      local head = snapshot:facts().head
      repo:commit()
      assert.equal("a", snapshot:status()[1].path)
      assert.equal(head, snapshot:facts().head)
    end)
  end)
end

describe("git cat-file", function()
  it("may die at any point without harm to the host", function()
    local repo = Repo.new { "a" }
    for _, death in ipairs { "exit 0", "exec 0<&-; exit 3", "read x; echo $(git rev-parse HEAD) commit 999; kill -9 $$" } do
      local result = watched(repo, "--backend command list", ('[ "$3" != cat-file ] || { %s; }'):format(death))
      expect.exit(13, "git cat-file failed", result)
    end
  end)

  it("answers for more trees and larger files than a pipe holds", function()
    local repo = Repo.new { "a" }
    local stream = { "commit refs/heads/wide\ncommitter a <a@b> 1 +0000\ndata 0\n" }
    local function add(path, content)
      stream[#stream + 1] = ("M 644 inline %s\ndata %d\n%s\n"):format(path, #content, content)
    end
    for n = 1, 2000 do
      add(n .. "/f", tostring(n))
    end
    add("999/.gitattributes", ("# padding\n"):rep(30000) .. "f merge=derived\n")
    repo:sh("git fast-import --quiet", { stdin = table.concat(stream) })
    local classifier <close> = repo:classifier({ at = "wide" }, "command")
    assert.same({ true, false }, { classifier:match("999/f") ~= nil, classifier:match("998/f") ~= nil })

    local snapshot <close> = assert(mj._internal.snapshot(mj.open(repo.root, { backend = "command" })))
    assert.equal("# pad", snapshot:read("wide", "999/.gitattributes", 5))
    assert.equal("2000", snapshot:read("wide", "2000/f", 5))
  end)

  it("is started again after a revision that kills it, and has ended when the call has", function()
    local repo = Repo.new { "a" }
    local function children()
      local id = shell.read("/proc/self/stat"):match("%d+")
      return shell.read(("/proc/%s/task/%s/children"):format(id, id))
    end
    collectgarbage()
    local before = children()
    local snapshot = assert(mj._internal.snapshot(mj.open(repo.root, { backend = "command" })))
    expect.failure("bad-revision", "@{u}", snapshot:resolve("@{u}"))
    assert.equal(repo:head(), snapshot:resolve("main"))
    assert.not_equal(before, children())
    snapshot:close()
    assert.equal(before, children())
  end)
end)

describe("the command back end", function()
  it("finds a work tree whose path holds newlines", function()
    local repo = Repo.at(shell.directory() .. "/a\n--\n/b\n")
    shell.must("git init -q " .. shell.quote(repo.root))
    repo:write({ "lib/a" }):commit():write { "lib/b" }
    local opened <close> = assert(mj.open(repo.root .. "/lib", { backend = "command" }))
    assert.same({ repo.root, { "lib/b" } }, { opened:root(), opened:changed().files })
  end)

  it("says that it is in no repository where git refuses the one that it finds", function()
    local repo = Repo.new({ "a" }):write { ["inner/.git"] = "junk\n" }
    expect.failure("not-a-repository", "gitfile", mj.open(repo.root .. "/inner", { backend = "command" }))
  end)

  it("takes no trace for a warning", function()
    local repo = Repo.new({ "a" }):write { "a", [".git/home/.gitconfig"] = "[trace2]\nnormalTarget = 2\n" }
    local env = { GIT_TRACE = "1", GIT_TRACE_SETUP = "2", GIT_TRACE2_PERF = "true", HOME = repo.root .. "/.git/home" }
    local result = repo:json("--backend command list", { env = env })
    assert.same({ { "a" }, {} }, { result.files, result.warnings })
  end)
end)
