-- log, show and a hook's event for a read, against cat and grep, on records of 100 paths each.
local dkjson = require("dkjson")
local emit = require("mjchanged.records.emit")
local fingerprints = require("mjchanged")._internal.lines.fingerprints
local measure = require("spec.bench.measure")
local prints = require("mjchanged.work.prints")
local random = require("spec.support.random")
local shell = require("spec.support.shell")
local time = require("mjchanged.util.time")
local workload = require("spec.bench.workload")

local STORE = "/.ai/repo/sessions"

-- What the nth session wrote in each of its files.
local function lines_of(n)
  return ("total = price(%d)\ntax = rate(%d)\n"):format(n, n)
end

local function record(n, head, paths, is_followed)
  local before = {
    { "schema", "session/v1" },
    { "kind", "session" },
    { "created_at", time.format(1.7e9 + n * 600), style = "plain" },
    { "task_id", "none" },
    { "profile", "none" },
    { "branch", "main" },
    { "head", head },
    { "working_tree", "dirty" },
  }
  local after = { { "session_id", "s-" .. n }, { "outcome", "closed" }, { "worker", "ci" } }
  local listed, note = { files = paths, counts = {} }, "Note " .. n .. "."
  if is_followed then
    local run, runs = prints.run(fingerprints(lines_of(n)), 1, 2), {}
    for _, path in ipairs(paths) do
      runs[path] = { run }
    end
    listed.followed = { conversation = "c-" .. n, runs = runs, hand_edited = {} }
    listed.followed.notes = { { text = note, paths = paths } }
  end
  return emit.record(before, listed, after, note .. "\n")
end

-- The names say nothing of the order. Gives the command that reads every file, and the records that list the first.
local function fill_store(root, files, count, list_length, are_followed)
  local head = shell.must("git branch -M main && git rev-parse HEAD", { cwd = root }):sub(1, -2)
  local cat, on_first = { "cat" }, {}
  shell.must("rm -rf " .. root .. STORE)
  for n = 1, count do
    local paths = random.list(list_length, list_length, files)
    table.sort(paths)
    for _, path in ipairs(paths) do
      if path == files[1] then
        on_first[#on_first + 1] = n
      end
    end
    cat[n + 1] = ("%s%s/%016x.md"):format(root, STORE, math.random(0))
    shell.write(cat[n + 1], record(n, head, paths, are_followed))
  end
  return cat, on_first
end

-- A session's first read of a file, which is the one that looks for notes.
local function first_read(root, path)
  local hook, input = { "mjchanged", "-C", root, "hook", "--agent", "claude-code" }, shell.directory() .. "/event"
  local function write_event(name)
    local event = { session_id = "bench", hook_event_name = name, cwd = root, tool_name = "Read", tool_use_id = "1" }
    event.tool_input = { file_path = root .. "/" .. path }
    shell.write(input, dkjson.encode(event))
  end
  local function prepare()
    shell.must("rm -rf .git/mjchanged", { cwd = root })
    write_event("SessionStart")
    measure.output(hook, input)
    write_event("PostToolUse")
  end
  prepare()
  return { prepare = prepare, run = measure.process(hook, input) }, measure.output(hook, input)
end

local function count_lines(arguments)
  return select(2, measure.output(arguments):gsub("\n", ""))
end

return function(size)
  measure.progress(("writing %d records"):format(size.records))
  local root, files = workload.repository(size.recorded_files)
  local cat = fill_store(root, files, size.records, 100)
  local function ours(...)
    return { "mjchanged", "-C", root, ... }
  end
  local function compare(name, command, other, goal)
    local options = { goal = size.records >= 10000 and goal or nil, rounds = 9 }
    measure.compare(name:format(size.records), measure.process(command), measure.process(other), options)
  end

  local newest = "Note " .. size.records .. "."
  measure.agree("the newest record", measure.output(ours("log", "-n", "10")):match("Note %d+%."), newest)
  measure.agree("the newest record", measure.output(ours("show")):match("Note %d+%."), newest)
  compare("`log -n 10`, %d records : `cat`", ours("log", "-n", "10"), cat, 0.5)
  compare("`show`, %d records : `cat`", ours("show"), cat, 0.5)

  for _, case in ipairs {
    { "`log -- FILE`, %d records : `grep -rl`", files[1], 3 },
    { "`log -- DIR` that most of %d records list : `grep -rl`", files[1]:match("^[^/]*/"), 4 },
  } do
    local log, grep = ours("log", "--", case[2]), { "grep", "-rlF", "--", "- " .. case[2], root .. STORE }
    measure.agree("the records of " .. case[2], count_lines(log), count_lines(grep))
    compare(case[1], log, grep, case[3])
  end

  local long = measure.peak_mib(ours("log"))
  fill_store(root, files, size.records, 10)
  measure.compare_memory("`log`, lists ten times as long, memory", long, measure.peak_mib(ours("log")), 1.5)

  local _, on_first = fill_store(root, files, size.records, 100, true)
  local written = {}
  for i, n in ipairs(on_first) do
    written[i] = lines_of(n)
  end
  shell.write(root .. "/" .. files[1], table.concat(written))
  shell.must("git add -f .ai && git commit -qam records", { cwd = root })
  local read, told = first_read(root, files[1])
  measure.agree("the newest note", told:match("Note (%d+)%."), tostring(on_first[#on_first]))
  measure.compare(
    ("an event for a read, %d records : `grep -rl`"):format(size.records),
    read,
    measure.process { "grep", "-rlF", "--", "- " .. files[1], root .. STORE },
    { goal = size.records >= 10000 and 2 or nil, rounds = 9 }
  )

  -- The commit edits twenty files, and adds their record.
  local edited = { table.unpack(files, 1, 20) }
  for _, path in ipairs(edited) do
    shell.write(root .. "/" .. path, lines_of(0))
  end
  shell.write(root .. STORE .. "/linked.md", record(0, "NONE", edited, true))
  shell.must("git add -f .ai && git commit -qam work", { cwd = root })
  local linked = ours("log", "--commit", "HEAD")
  measure.agree("the linked record", measure.output(linked):match("Note %d+%."), "Note 0.")
  compare("`log --commit`, %d records : `log -n 10`", linked, ours("log", "-n", "10"), 3)
end
