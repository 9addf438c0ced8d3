-- log and show against cat and grep, on records of 100 paths each.
local emit = require("mjchanged.records.emit")
local measure = require("spec.bench.measure")
local random = require("spec.support.random")
local shell = require("spec.support.shell")
local time = require("mjchanged.util.time")
local workload = require("spec.bench.workload")

local STORE = "/.ai/repo/sessions"

-- The names say nothing of the order. Gives the command that reads every file.
local function fill_store(root, files, count, list_length, are_followed)
  local head = shell.must("git branch -M main && git rev-parse HEAD", { cwd = root }):sub(1, -2)
  local cat = { "cat" }
  shell.must("rm -rf " .. root .. STORE)
  for n = 1, count do
    local paths = random.list(list_length, list_length, files)
    table.sort(paths)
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
    local listed = { files = paths, counts = {} }
    if are_followed then
      after[#after + 1] = { "commits", { ("%012x"):format(math.random(0) >> 16) }, style = "quoted" }
      listed.left = {}
      for _, path in ipairs(paths) do
        listed.left[path] = math.random(1000) == 1 and "" or ("100644 %016x"):format(math.random(0))
      end
    end
    cat[n + 1] = ("%s%s/%016x.md"):format(root, STORE, math.random(0))
    shell.write(cat[n + 1], emit.record(before, listed, after, "Note " .. n .. ".\n"))
  end
  return cat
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

  -- The commit edits twenty files and deletes one, and one more record says that it left them so.
  fill_store(root, files, size.records, 100, true)
  local listed = { files = { table.unpack(files, 1, 21) }, counts = {}, left = {} }
  for i, path in ipairs(listed.files) do
    shell.write(root .. "/" .. path, "edit " .. i .. "\n")
    listed.left[path] = "100644 " .. measure.output({ "git", "-C", root, "hash-object", path }):sub(1, -2)
  end
  os.remove(root .. "/" .. files[21])
  shell.must("git add -f .ai && git commit -qm records && git commit -qam work", { cwd = root })
  local dated = { { "created_at", time.format(1.6e9), style = "plain" } }
  shell.write(root .. "/.git/mjchanged/waiting/linked.md", emit.record(dated, listed, {}, "Linked.\n"))
  local linked = ours("log", "--commit", "HEAD")
  measure.agree("the linked record", measure.output(linked):match("Linked"), "Linked")
  compare("`log --commit`, %d records : `log -n 10`", linked, ours("log", "-n", "10"), 3)
end
