-- Events beside many new files, as after `npm install` with no .gitignore, and the commit of them.
local Agent = require("spec.support.agent")
local Repo = require("spec.support.repo")
local events = require("spec.bench.events")
local measure = require("spec.bench.measure")
local shell = require("spec.support.shell")
local workload = require("spec.bench.workload")

local MOST_MIB = 200e6 / (1 << 20)

local function repository(count)
  measure.progress(("making %d new files"):format(count))
  local root, files = workload.repository(3000)
  local repo = Repo.at(root)
  repo:sh("git clean -qf; git rm -q .gitignore; git commit -qam 'ignore nothing'")
  repo.edited, repo.agent = files[1], Agent.start(repo, "bench")
  return repo
end

local function add_files(repo, count)
  for n = 1, count do
    shell.write(("%s/packages/p%d/lib/f%d.js"):format(repo.root, n // 20, n), ("exports.n = %d\n"):format(n))
  end
end

local function beside(count)
  local repo = repository(count)
  add_files(repo, count)
  local status = { "git", "-C", repo.root, "status", "--porcelain", "-uall" }
  local name = ("an event beside %d new files : `git status -uall`"):format(count)
  measure.compare(name, events.after(repo, "native"), measure.process(status), { goal = 5 })
end

-- The session's own call makes the files, so that all of them are in its record.
local function cliff(count)
  local repo = repository(count)
  local function peak(name, arguments, input)
    local row = ("%s, %d new files, memory : 200 MB"):format(name, count)
    measure.compare_memory(row, measure.peak_mib(arguments, input), MOST_MIB, 1)
  end
  local event = events.after(repo, "native")
  event.prepare()
  add_files(repo, count)
  peak("the event that finds them", event.command, event.input)
  event.prepare()
  peak("a later event", event.command, event.input)
  repo:sh("git -c core.fsync=none add -A")
  repo:sh("cp -a .git/mjchanged .git/open")
  peak("`attach`", events.command(repo, "native", "attach"))
  repo:sh("git rm -qrf .ai; rm -r .git/mjchanged; mv .git/open .git/mjchanged")
  peak("the session's end", event.command, events.file(repo, "SessionEnd", 0))
  peak("`attach` after that", events.command(repo, "native", "attach"))
  repo:sh("git -c gc.auto=0 commit -qm all")
  event.prepare()
  peak("the event after their commit", event.command, event.input)
  measure.agree("the work", count + 1, #repo.agent:records()[1].changed_files)
end

return function(size)
  beside(size.files * 3 // 10)
  cliff(size.files)
end
