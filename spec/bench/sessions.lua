-- A close against git log, a baseline against git hash-object, and two cases that must not cost more than their like.
local dkjson = require("dkjson")
local measure = require("spec.bench.measure")
local random = require("spec.support.random")
local shell = require("spec.support.shell")
local workload = require("spec.bench.workload")

local OWN_COMMITS = 100

-- Gives an action that runs mjchanged after putting `state` back, and keeps the copy out of the time.
local function from_state(root, state, arguments)
  return {
    prepare = function()
      shell.must(("rm -rf .ai; cp -a %s .ai"):format(state), { cwd = root })
    end,
    run = measure.process { "mjchanged", "-q", "-C", root, "session", table.unpack(arguments) },
  }
end

local function close(size)
  local pulled = size.records
  measure.progress(("making %d commits"):format(pulled))
  local root, files = workload.repository(size.recorded_files)
  local function git(script, stdin)
    return shell.must(script, { cwd = root, stdin = stdin })
  end
  local classifier <close> = require("mjchanged").open(root):classifier()
  files = classifier:sift(files)
  local start =
    git("git add -A; git commit -qm edits; mjchanged session start >/dev/null; git rev-parse HEAD"):sub(1, -2)
  local stream = {}
  for n = 1, pulled do
    stream[n] = ("commit refs/heads/upstream\ncommitter Spec <spec@example.invalid> %d +0000\ndata 0\n"):format(
      os.time() + n
    ) .. (n == 1 and "from HEAD\n" or "") .. ("M 644 inline %s\ndata 8\n%08d\n"):format(
      files[math.random(OWN_COMMITS + 1, #files)],
      n
    )
  end
  git("git fast-import --quiet", table.concat(stream))
  local own = table.move(files, 1, OWN_COMMITS, 1, {})
  git(("for f in %s; do echo own >>$f; git commit -qm own $f; done"):format(shell.join(own)))
  git(
    "git merge -q --no-edit upstream; git repack -adfq; sleep 1.1; git update-index -q --refresh; cp -a .ai .git/state"
  )

  table.sort(own)
  local closed = dkjson.decode(measure.output { "mjchanged", "-q", "-C", root, "--json", "session", "close" })
  measure.agree("the session's work", table.concat(closed.changed.files, "\n"), table.concat(own, "\n"))
  measure.compare(
    ("`session close`, %d own and %d pulled commits : `git log --name-only`"):format(OWN_COMMITS, pulled),
    from_state(root, ".git/state", { "close" }),
    measure.process { "git", "-C", root, "log", "--name-only", start .. "..HEAD" },
    { goal = pulled >= 10000 and 1 or nil, rounds = 7 }
  )
end

local function baseline(size)
  local count = size.records
  measure.progress(("writing %d dirty files"):format(count))
  local root, paths = shell.directory(), {}
  local function write_all(version)
    for n = 1, count do
      paths[n] = ("d%03d/f%05d.c"):format(n // 50, n)
      shell.write(root .. "/" .. paths[n], (("%s line of file %d\n"):format(version, n)):rep(math.random(20, 300)))
    end
  end
  write_all("an old")
  shell.must("git init -q; echo .ai/ >.gitignore; git add -A; git commit -qm all; mkdir .git/state", { cwd = root })
  write_all("a newer")
  local list = root .. "/.git/paths"
  shell.write(list, table.concat(paths, "\n") .. "\n")
  local ours = from_state(root, ".git/state", { "start", "--baseline" })
  local theirs = { "git", "-C", root, "hash-object", "--stdin-paths" }

  ours.run()
  local ids =
    shell.must("tail -n +3 .ai/local/state/baselines/* | sort -zk 3 | cut -zc 8-47 | tr '\\0' '\\n'", { cwd = root })
  measure.agree("the ids", ids, measure.output(theirs, list))
  measure.compare(
    ("`session start --baseline`, %d dirty files : `git hash-object`"):format(count),
    ours,
    measure.process(theirs, list),
    { goal = count >= 10000 and 2 or nil, rounds = 7 }
  )
end

-- The amend takes a change back, so the session must look for that change on other branches.
local function amend(size)
  local count = size.records * 10
  measure.progress(("making %d commits"):format(count))
  local root, files = workload.repository(size.recorded_files)
  local classifier <close> = require("mjchanged").open(root):classifier()
  files = classifier:sift(files)
  local stream = {}
  for n = 1, count do
    stream[n] = ("commit refs/heads/main\ncommitter a <a@b> %d +0000\ndata 0\n%s\n"):format(
      os.time() - count + n - 60,
      n == 1 and "from refs/heads/first\n" or ""
    )
  end
  local script = [[
    git branch first; git fast-import --quiet; git commit -qam edits; git clean -qfd; git branch older
    mjchanged session start >/dev/null; set -- %s; echo x | tee -a "$@" >/dev/null; git commit -qam both
    git checkout -q HEAD~ "$1"; git commit -q --amend -m one; sleep 1.1; git update-index -q --refresh]]
  shell.must(script:format(shell.join { files[1], files[2] }), { cwd = root, stdin = table.concat(stream) })
  local ours = { "mjchanged", "-q", "-C", root, "list", "--session" }
  measure.agree("the session's work", measure.output(ours), files[2] .. "\n")
  measure.compare(
    ("`list --session` after an amend, %d commits : `list`"):format(count),
    measure.process(ours),
    measure.process { "mjchanged", "-q", "-C", root, "list" },
    { goal = 3, rounds = 45 }
  )
end

local function status(size)
  local function with_sessions(count)
    local root = shell.directory()
    for n = 1, size.records do
      local name = ("20260101T000000Z--s-20260101000000-%04x--main--1234567--0123456789abcdef.md"):format(n)
      shell.write(root .. "/.ai/repo/sessions/" .. name, "---\nkind: session\n---\n")
    end
    local script = "git init -q; echo .ai/ >.gitignore; for n in {1..%d}; do mjchanged -q session start --key k$n; done"
    shell.must(script:format(count), { cwd = root })
    local command = { "mjchanged", "-C", root, "session", "status" }
    measure.agree("the number of sessions", #shell.split(measure.output(command), "\n"), count)
    return measure.process(command)
  end
  measure.compare(
    ("`session status`, %d records, 50 open sessions : 2"):format(size.records),
    with_sessions(50),
    with_sessions(2),
    { goal = 2, rounds = 45 }
  )
end

return function(size)
  random.seed(9)
  close(size)
  baseline(size)
  amend(size)
  status(size)
end
