-- `list` against git where there are many refs, and where there are many commits.
local measure = require("spec.bench.measure")
local shell = require("spec.support.shell")
local workload = require("spec.bench.workload")

local function sorted_set(text)
  local seen, lines = {}, {}
  for _, line in ipairs(shell.split(text, "\n")) do
    if not seen[line] then
      lines[#lines + 1], seen[line] = line, true
    end
  end
  table.sort(lines)
  return table.concat(lines, "\n")
end

-- Times `list` with some arguments against the commands of git that give the same paths.
local function compare(name, root, arguments, commands)
  local ours = { "mjchanged", "-q", "-C", root, "list", table.unpack(arguments) }
  local listed = measure.output(ours)
    .. measure.output { "mjchanged", "-q", "-C", root, "--backend", "native", "--excluded", table.unpack(arguments) }
  local named, runs = "", {}
  for i, command in ipairs(commands) do
    local words = { "git", "-C", root, table.unpack(command) }
    named, runs[i] = named .. measure.output(words):gsub("%f[^\n\0].. ", ""), measure.process(words)
  end
  measure.agree("the paths", sorted_set(listed), sorted_set(named))
  measure.compare(name, measure.process(ours), function()
    for _, run in ipairs(runs) do
      run()
    end
  end, { goal = 4, rounds = 45 })
end

-- Each commit edits one of the first 100 files. The branch `start` stays where HEAD was.
local function add_commits(root, paths, count)
  local stream = {}
  for n = 1, count do
    stream[n] = ("commit refs/heads/main\ncommitter a <a@b> %d +0000\ndata 0\n%s"):format(
      os.time() + n,
      n == 1 and "from refs/heads/start\n" or ""
    ) .. ("M 644 inline %s\ndata <<.\n%d\n.\n\n"):format(paths[n % 100 + 1], n)
  end
  local script = "git branch start; git fast-import --quiet; git reset -q; git commit-graph write --reachable"
  shell.must(script, { cwd = root, stdin = table.concat(stream) })
end

-- As a code host keeps them. The file is written here, because git would first make each a file.
local function add_refs(root, count)
  local head, lines = shell.must("git rev-parse HEAD", { cwd = root }):sub(1, -2), {}
  for n = 1, count do
    lines[n] = ("%s refs/%s/%06d/head\n"):format(head, n % 2 == 0 and "pull" or "tags", n)
  end
  shell.write(root .. "/.git/packed-refs", table.concat(lines))
  shell.must("git pack-refs --all", { cwd = root })
end

return function(size)
  local commits, refs, status = size.paths // 5, size.paths, { "status", "--porcelain" }
  measure.progress(("making %d commits and %d refs"):format(commits, refs))
  local root, paths = workload.repository(3000)
  add_commits(root, paths, commits)
  compare(
    ("`--since`, %d commits : `git diff` and `git status`"):format(commits),
    root,
    { "--since", "start" },
    { { "diff", "--name-only", "start...HEAD" }, status }
  )
  add_refs(root, refs)
  compare(("`list`, %d packed refs : `git status`"):format(refs), root, {}, { status })
end
