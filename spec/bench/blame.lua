-- `blame` against git's, in a history where each commit is one session's and adds its record.
local emit = require("mjchanged.records.emit")
local fingerprints = require("mjchanged")._internal.lines.fingerprints
local measure = require("spec.bench.measure")
local prints = require("mjchanged.work.prints")
local random = require("spec.support.random")
local records = require("spec.support.records")
local shell = require("spec.support.shell")
local time = require("mjchanged.util.time")
local workload = require("spec.bench.workload")
local write = require("mjchanged.records.write")

local SESSIONS, LINES = 100, 10 -- of each file that is blamed, and of each session

-- The record of the first has the commit's parent as its head. That of the second has a commit that is gone.
local DIRECT, SQUASHED = "src/direct.c", "src/squashed.c"

local function put(path, text)
  return ("M 644 inline %s\ndata %d\n%s\n"):format(path, #text, text)
end

-- The nth commit, for git fast-import. It puts new lines somewhere among the `blocks` of a file.
local function commit(n, path, blocks, head, others)
  local place, lines = math.random(#blocks + 1), {}
  for i = 1, LINES do
    lines[i] = ("  total += price(%d, %d);\n"):format(n, i)
  end
  table.insert(blocks, place, table.concat(lines))
  local content, seconds = table.concat(blocks), 1700000000 + n * 600
  local run = prints.run(fingerprints(content), (place - 1) * LINES + 1, LINES)
  local files, note = { path, table.unpack(others) }, ("Note %d."):format(n)
  local facts = { conversation = "c-" .. n, hand_edited = {}, runs = { [path] = { run } } }
  facts.notes = { { text = note, paths = files } }
  local moment = { time = time.format(seconds), head = head, branch = "main", serial = math.random(0) }
  local id = ("s-%s-%04x"):format(moment.time:gsub("%D", ""), n)
  local record = emit.record(
    { { "created_at", moment.time, style = "plain" }, { "branch", "main" }, { "head", head, style = "quoted" } },
    { files = files, counts = {}, followed = facts },
    { { "session_id", id }, { "worker", "codex" } },
    note .. "\n"
  )
  return ("commit refs/heads/main\ncommitter a <a@b> %d +0000\ndata 0\n"):format(seconds),
    put(path, content) .. put(records.SESSIONS .. "/" .. write.name(moment, id), record)
end

-- It is imported in parts, since a record must name the commit before its own.
local function history(count)
  local root, files = workload.repository(3000)
  local function git(script, input)
    return (shell.must(script, { cwd = root, stdin = input }):gsub("\n$", ""))
  end
  git("git reset -q --hard; git clean -qfd; git branch -M main")
  local blocks, part = { [DIRECT] = {}, [SQUASHED] = {} }, count // SESSIONS
  for first = 0, count - 1, part do
    local head, stream = git("git rev-parse HEAD"), {}
    for n = 1, part do
      local path = n == 1 and DIRECT or n == part // 2 + 1 and SQUASHED or files[math.random(#files)]
      local named = n == 1 and head or ("%020x"):format(math.random(0)):reverse():rep(2)
      local heading, changes = commit(first + n, path, blocks[path] or {}, named, random.list(4, 4, files))
      stream[n] = heading .. (n == 1 and "from " .. head .. "\n" or "") .. changes
    end
    git("git -c fastimport.unpackLimit=0 fast-import --quiet", table.concat(stream))
  end
  git("git gc -q; git reset -q --hard; sleep 1.1; git update-index --refresh")
  return root
end

return function(size)
  measure.progress(("making %d commits, each with a record"):format(size.records))
  local root = history(size.records)
  for _, case in ipairs { { DIRECT, "" }, { SQUASHED, ", each squashed or rebased" } } do
    local ours, git = { "mjchanged", "-C", root, "blame", case[1] }, { "git", "-C", root, "blame", "-w", case[1] }
    local shown = measure.output(ours)
    measure.agree("the sessions' lines", select(2, shown:gsub("%] +%(codex", "")), SESSIONS * LINES)
    measure.agree("the notes", select(2, shown:gsub("Note %d+%.", "")), SESSIONS)
    local name = ("`blame`, %d sessions%s, %d records : `git blame -w`"):format(SESSIONS, case[2], size.records)
    local options = { goal = size.records >= 10000 and 3 or nil, rounds = 9 }
    measure.compare(name, measure.process(ours), measure.process(git), options)
    local function forget()
      shell.must("rm -rf .git/mjchanged", { cwd = root })
    end
    local first = { prepare = forget, run = measure.process(ours) }
    measure.compare("the same, for the first time", first, measure.process(git), { rounds = 3 })
  end
end
