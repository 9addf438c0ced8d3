-- `report` against git's own summary of a range, and against itself on a tenth of the range.
local emit = require("mjchanged.records.emit")
local fingerprints = require("mjchanged")._internal.lines.fingerprints
local measure = require("spec.bench.measure")
local prints = require("mjchanged.work.prints")
local records = require("spec.support.records")
local shell = require("spec.support.shell")

local LINES = 200 -- of each file

local function content(number, edition)
  local lines = {}
  for line = 1, LINES do
    lines[line] = ("if (a < b%d_%d) return %d;\n"):format(number, line, line % 20 == 0 and edition or 0)
  end
  return table.concat(lines)
end

-- Every third file is generated.
local function path_of(number)
  return ("%s/part%d/file%d.c"):format(number % 3 == 0 and "gen" or "src", number // 30, number)
end

-- The record of the five commits that end with commit `n`, with the fingerprints of every line that they edit.
local function record(n)
  local files, runs = {}, {}
  for number = 3 * n - 14, 3 * n do
    if number % 3 ~= 0 then
      local all, path = fingerprints(content(number, (number + 2) // 3)), path_of(number)
      files[#files + 1], runs[path] = path, {}
      for line = 20, LINES, 20 do
        table.insert(runs[path], prints.run(all, line, 1))
      end
    end
  end
  local note = ("A line of the session's note.\n"):rep(10)
  local followed =
    { conversation = "c" .. n, runs = runs, notes = { { text = note, paths = files } }, hand_edited = {} }
  local listed = { files = files, counts = {}, followed = followed }
  return emit.record({ { "created_at", "2026-03-02T09:00:00Z" } }, listed, { { "worker", "codex" } }, note)
end

-- A repository of 3,000 files, and a branch whose commits edit three each. Every fifth adds a session's record.
local function branch(commits)
  local stream = {}
  local function commit(ref)
    stream[#stream + 1] = ("commit refs/heads/%s\ncommitter a <a@b> %d +0000\ndata 0\n"):format(ref, 1.7e9 + #stream)
  end
  local function put(path, text)
    stream[#stream + 1] = ("M 644 inline %s\ndata %d\n%s\n"):format(path, #text, text)
  end
  commit("main")
  put(".gitattributes", "gen/** merge=derived\n")
  for number = 1, 3000 do
    put(path_of(number), content(number, 0))
  end
  stream[#stream + 1] = "reset refs/heads/topic\nfrom refs/heads/main\n"
  for n = 1, commits do
    commit("topic")
    for number = 3 * n - 2, 3 * n do
      put(path_of(number), content(number, n))
    end
    if n % 5 == 0 then
      put(("%s/%04d.md"):format(records.SESSIONS, n), record(n))
    end
  end
  local root = shell.directory()
  local script = "git init -q; git fast-import --quiet; git switch -q topic; sleep 1.1; git update-index --refresh"
  shell.must(script, { cwd = root, stdin = table.concat(stream) })
  return root
end

local function report(root, commits, format)
  local command = { "mjchanged", "-C", root, "report", "--since", "main", "--to", "HEAD", "--format", format }
  local printed = measure.output(command)
  measure.agree("the session's share", "100%", printed:match("codex.-(%d+%%)[ <]"))
  local title = printed:match("[%d,]+ files to review, [%d,]+ left out"):gsub(",(%d)", "%1")
  measure.agree("the size", ("%d files to review, %d left out"):format(2 * commits, commits + commits // 5), title)
  return command
end

return function()
  measure.progress("making ranges of 100 and 1,000 commits")
  local small, large = branch(100), branch(1000)
  local stat = measure.process { "git", "-C", small, "diff", "--stat", "main...HEAD" }
  local log = measure.process { "git", "-C", small, "log", "--name-only", "main..HEAD" }
  for _, format in ipairs { "markdown", "html" } do
    local one, ten = report(small, 100, format), report(large, 1000, format)
    local name = ("`report`, %s, "):format(format)
    measure.compare(name .. "100 commits : `git diff --stat` and `git log`", measure.process(one), function()
      stat()
      log()
    end, { goal = 5 })
    name = name .. "1,000 commits : 100"
    measure.compare(name, measure.process(ten), measure.process(one), { goal = 12, rounds = 7 })
    measure.compare_memory(name .. ", memory", measure.peak_mib(ten), measure.peak_mib(one), 12)
  end
end
