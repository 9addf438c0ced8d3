-- `list --staged`, pathspecs and `diff` against the git commands that they stand in for.
local measure = require("spec.bench.measure")
local shell = require("spec.support.shell")
local workload = require("spec.bench.workload")

return function(size)
  local count = size.recorded_files
  measure.progress(("making a repository of %d files"):format(count))
  local root = workload.repository(count)
  shell.must("git rm -q .gitattributes && git commit -qm 'declare nothing' && git add -A", { cwd = root })
  for _, row in ipairs {
    { "list --staged", "diff --cached --name-only", goal = 2 },
    { "list -- *.new :!*e/*", "diff HEAD --name-only -- *.new :!*e/*", goal = 2 },
    { "diff", "diff HEAD", goal = 3 },
  } do
    local ours = { "mjchanged", "-q", "-C", root, table.unpack(shell.split(row[1] .. " ", " ")) }
    local theirs = { "git", "-C", root, table.unpack(shell.split(row[2] .. " ", " ")) }
    measure.agree(row[1], measure.output(ours), measure.output(theirs))
    local name = ("`%s`, %d files : `git diff`"):format(row[1], count)
    measure.compare(
      name,
      measure.process(ours),
      measure.process(theirs),
      { goal = count >= 3000 and row.goal or nil, rounds = 45 }
    )
  end
end
