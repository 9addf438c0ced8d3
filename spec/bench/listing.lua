-- `list` and repo:changed() against git status.
local measure = require("spec.bench.measure")
local mj = require("mjchanged")
local shell = require("spec.support.shell")
local workload = require("spec.bench.workload")

local function sorted_lines(text)
  local lines = shell.split(text, "\n")
  table.sort(lines)
  return table.concat(lines, "\n")
end

local function sides(count)
  measure.progress(("making a repository of %d files"):format(count))
  local root = workload.repository(count)
  local ours, theirs = { "mjchanged", "-q", "-C", root, "list" }, { "git", "-C", root, "status", "--porcelain" }
  local listed = measure.output(ours)
    .. measure.output { "mjchanged", "-q", "-C", root, "--backend", "native", "--excluded" }
  measure.agree("status", sorted_lines(listed), sorted_lines(measure.output(theirs):gsub("...([^\n]*\n)", "%1")))
  return ours, theirs, root
end

return function(size)
  local ours, theirs, root = sides(3000)
  measure.compare(
    "`list`, 3000 files : `git status`",
    measure.process(ours),
    measure.process(theirs),
    { goal = 0.9, rounds = 45 }
  )
  local repo <close> = mj.open(root)
  measure.compare("`repo:changed()`, 3000 files : starting `git status`", function()
    repo:changed()
  end, measure.process(theirs), { goal = 1, rounds = 45 })

  local tenth = sides(size.files // 10)
  ours, theirs = sides(size.files)
  local name, full = ("`list`, %d files"):format(size.files), size.files >= 100000
  measure.compare(
    name .. " : `git status`",
    measure.process(ours),
    measure.process(theirs),
    { goal = full and 0.7 or nil }
  )
  measure.compare_memory(
    name .. ", memory : `git status`",
    measure.peak_mib(ours),
    measure.peak_mib(theirs),
    full and 2 or nil
  )
  measure.compare("`list`, ten times the files", measure.process(ours), measure.process(tenth), { goal = 12 })
  measure.compare_memory("`list`, ten times the files, memory", measure.peak_mib(ours), measure.peak_mib(tenth), 12)
end
