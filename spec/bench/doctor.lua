-- The doctor against cat, on records of 100 paths each.
local dkjson = require("dkjson")
local emit = require("mjchanged.records.emit")
local measure = require("spec.bench.measure")
local random = require("spec.support.random")
local shell = require("spec.support.shell")
local time = require("mjchanged.util.time")
local workload = require("spec.bench.workload")

local STORE = "/.ai/repo/sessions"

-- Commits on a branch of their own, each of which edits one file. Gives their names, oldest first.
local function history(root, files, count)
  local stream = {}
  for n = 1, count do
    stream[n] = ("commit refs/heads/past\ncommitter Spec <spec@example.invalid> %d +0000\ndata 0\n"):format(1.7e9 + n)
      .. (n == 1 and "from HEAD\n" or "")
      .. ("M 644 inline %s\ndata 8\n%08d\n"):format(random.pick(files), n)
  end
  local script = "git fast-import --quiet && git repack -adfq && git rev-list --reverse HEAD..past"
  return shell.split(shell.must(script, { cwd = root, stdin = table.concat(stream) }), "\n")
end

-- Writes `count` records. `describe(n)` gives one's paths, its head, and whether it is a legacy record, with no stamp.
-- `expected` is some of the doctor's summary. Gives the two commands to compare.
local function write_store(root, count, describe, expected)
  local cat = { "cat" }
  shell.must("rm -rf " .. root .. STORE)
  for n = 1, count do
    local paths, head, is_legacy = describe(n)
    table.sort(paths)
    local fields = {
      { "schema_version", 1 },
      { "created_at", time.format(1.7e9 + n), style = "plain" },
      { "task_id", "none" },
      { "profile", "none" },
      { "owner", "" },
      { "repository_id", root },
      { "worktree", root },
      { "branch", "main" },
      { "head", head },
      { "working_tree", "dirty" },
    }
    local text = emit.record(fields, { files = paths, counts = {} }, {}, "A note.\n")
    cat[n + 1] = ("%s%s/%06d.md"):format(root, STORE, n)
    shell.write(cat[n + 1], is_legacy and text:gsub("\n#[^\n]*", "") or text)
  end
  local summary = dkjson.decode(measure.output { "mjchanged", "-C", root, "doctor", "--json" }).records
  measure.agree("the records", summary.total, count)
  for name, value in pairs(expected) do
    measure.agree(name, summary[name], value)
  end
  return { "mjchanged", "-C", root, "doctor" }, cat
end

local function head_of(root)
  return shell.must("git rev-parse HEAD", { cwd = root }):sub(1, -2)
end

-- The older half, or so many, are legacy records, with 60 generated paths each. The others are stamped, and
-- name generated paths only if they are given `heads`: then each has to be judged at its own.
local function fill_store(root, files, count, heads, legacy)
  legacy = legacy or count // 2
  local are_late = heads ~= nil
  heads = heads or { head_of(root) }
  return write_store(root, count, function(n)
    local paths = random.list(100, 100, files)
    for i = 1, (n <= legacy or are_late) and 60 or 0 do
      paths[i] = "late/" .. paths[i]
    end
    return paths, heads[n * #heads // count] or heads[1], n <= legacy
  end, { legacy = legacy, declared_later = are_late and count - legacy or 0 })
end

-- Each record is a regression: it names a generated path of its own, which its head declares. Its other
-- paths are drawn from `versions` copies of the tracked files, of which all but one have gone.
local function compare_regressions(root, files, count, versions)
  shell.must(
    "echo 'made/** merge=derived' >>.gitattributes; git commit -qm made --allow-empty .gitattributes",
    { cwd = root }
  )
  local head = head_of(root)
  local doctor, cat = write_store(root, count, function(n)
    local paths = random.list(99, 99, function()
      local version = math.random(versions)
      return (version == 1 and "" or version .. "/") .. random.pick(files)
    end)
    table.insert(paths, ("made/%d.c"):format(n))
    return paths, head
  end, { regressions = count })
  measure.compare(
    ("`doctor`, %d regressions, among %d paths : `cat`"):format(count, versions * #files),
    measure.process(doctor),
    measure.process(cat),
    { goal = count >= 10000 and 10 or nil, rounds = 7 }
  )
end

local function repository(count)
  local root, files = workload.repository(count)
  shell.write(root .. "/.git/info/attributes", "late/** merge=derived\n")
  local classifier <close> = require("mjchanged").open(root):classifier()
  return root, classifier:classify(files).files
end

-- New files of a few lines, twenty to a directory, in all of the workload's languages. One is
-- generated, so that the doctor is seen to have read them.
local function compare_untracked(size)
  local count = size.files // 2
  measure.progress(("writing %d untracked files"):format(count))
  local root, files = repository(size.recorded_files)
  for n = 1, count do
    local name = files[n % #files + 1]:match("[^/]*$")
    shell.write(("%s/new/%d/%d/%d-%s"):format(root, n // 1000, n // 20, n, name), (name .. " is new\n"):rep(20))
  end
  shell.write(root .. "/new/0/0/made.go", "// Code generated by a tool. DO NOT EDIT.\n")
  local doctor = { "mjchanged", "-C", root, "doctor" }
  measure.agree("the generated file", measure.output(doctor):match("undeclared: (%S+):"), "new/0/0/made.go")
  measure.compare(
    ("`doctor`, %d untracked files : `git status -uall`"):format(count),
    measure.process(doctor),
    measure.process { "git", "-C", root, "--no-optional-locks", "status", "--porcelain", "-uall" },
    { goal = count >= 50000 and 3 or nil, rounds = 7 }
  )
end

return function(size)
  compare_untracked(size)
  measure.progress(("writing %d records"):format(size.records))
  local root, files = repository(size.recorded_files)
  local small_root, small_files = repository(size.recorded_files)
  local tenth = fill_store(small_root, small_files, size.records // 10)
  local doctor, cat = fill_store(root, files, size.records)
  local name = ("`doctor`, %d records"):format(size.records)
  local goal = size.records >= 10000 and 10 or nil
  measure.compare(name .. " : `cat`", measure.process(doctor), measure.process(cat), { goal = goal, rounds = 7 })
  measure.compare(
    "`doctor`, ten times the records",
    measure.process(doctor),
    measure.process(tenth),
    { goal = 12, rounds = 7 }
  )
  measure.compare_memory(
    "`doctor`, ten times the records, memory",
    measure.peak_mib(doctor),
    measure.peak_mib(tenth),
    12
  )
  local heads = history(root, files, size.records // 2)
  doctor, cat = fill_store(root, files, size.records, heads)
  measure.compare(
    name .. ", half judged, two at each head : `cat`",
    measure.process(doctor),
    measure.process(cat),
    { goal = goal, rounds = 7 }
  )
  doctor, cat = fill_store(root, files, size.records, heads, 0)
  measure.compare(
    name .. ", all judged, two at each head : `cat`",
    measure.process(doctor),
    measure.process(cat),
    { goal = size.records >= 10000 and 7 or nil, rounds = 7 }
  )
  compare_regressions(root, files, size.records, 1)
  compare_regressions(root, files, size.records, 20)
end
