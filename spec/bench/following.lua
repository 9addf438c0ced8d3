-- A hook's event and `attach` against `git status` and `list`, with 200 dirty files.
local Agent = require("spec.support.agent")
local Repo = require("spec.support.repo")
local events = require("spec.bench.events")
local measure = require("spec.bench.measure")
local shell = require("spec.support.shell")
local workload = require("spec.bench.workload")

local after_event, command = events.after, events.command

local function repository(count)
  measure.progress(("making a repository of %d files"):format(count))
  local root, files = workload.repository(count)
  local repo = Repo.at(root)
  repo:sh("git clean -qf")
  repo.edited, repo.agent = files[1], Agent.start(repo, "bench")
  return repo
end

local function git_processes(arguments, input)
  local log = shell.directory() .. "/log"
  measure.output({ "strace", "-fzo", log, "-e", "trace=execve", table.unpack(arguments) }, input)
  return select(2, shell.read(log):gsub('execve%("[^"]*/git"', ""))
end

local function against_list(repo, count, backend)
  local list, attach = command(repo, backend, "list"), command(repo, backend, "attach")
  local event, is_native = after_event(repo, backend), backend == "native"
  local function name(work, arguments, input)
    local where = is_native and "" or (", command back end, %d git processes"):format(git_processes(arguments, input))
    return ("%s, %d files%s : `list`"):format(work, count, where)
  end
  local rounds = count > 10000 and 15 or 45
  event.prepare()
  local options = { goal = is_native and count > 10000 and 1.5 or nil, rounds = rounds }
  measure.compare(name("an event", event.command, event.input), event, measure.process(list), options)
  options.goal = is_native and 1 or nil
  measure.compare(name("`attach` of nothing", attach), measure.process(attach), measure.process(list), options)
end

-- With an open session that has the staged path, so that a record is written and staged.
local function attach_a_record(repo, backend)
  local attach = command(repo, backend, "attach")
  local function prepare()
    repo:sh("git commit -qm records --allow-empty")
    repo.agent:run(("echo more >>%s; git add %s"):format(repo.edited, repo.edited))
  end
  prepare()
  local name = ("`attach` of one record, %s back end, %d git processes : `list`"):format(backend, git_processes(attach))
  measure.compare(
    name,
    { prepare = prepare, run = measure.process(attach) },
    measure.process(command(repo, backend, "list")),
    {}
  )
end

return function(size)
  local small = repository(3000)
  local status = measure.process { "git", "-C", small.root, "status", "--porcelain" }
  measure.compare(
    "an event, 3000 files : `git status`",
    after_event(small, "native"),
    status,
    { goal = 1.5, rounds = 45 }
  )
  against_list(small, 3000, "native")
  against_list(small, 3000, "command")
  local usual, rounds = after_event(small, "native"), { goal = 1.2, rounds = 45 }
  measure.compare("an event of 10 MiB : a small one", after_event(small, "native", 10 << 20), usual, { goal = 5 })

  local young, old, crowded = repository(3000), repository(3000), repository(3000)
  local count = size.records // 5
  for n = 1, count // 2 do
    local finish = old.agent:begin()
    old:write { ("work/%d"):format(n % 100) }
    finish()
  end
  young.agent:run("mkdir work; for n in $(seq 0 99); do echo $n >work/$n; done")
  local name = ("the %dth event : the 10th"):format(count)
  measure.compare(name, after_event(old, "native"), after_event(young, "native"), rounds)
  for n = 2, 20 do
    Agent.start(crowded, "other" .. n)
  end
  measure.compare("an event with 20 open sessions : with one", after_event(crowded, "native"), usual, rounds)

  small:sh("git rm -q --cached .gitignore; rm .gitignore; git commit -qm 'keep records'")
  attach_a_record(small, "native")
  attach_a_record(small, "command")
  measure.agree("the work", small.edited, small.agent:records()[2].changed_files[1])
  against_list(repository(size.files), size.files, "native")
end
