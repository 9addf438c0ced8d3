-- Hashing the work tree against git hash-object, and the command back end against git status.
local measure = require("spec.bench.measure")
local mj = require("mjchanged")
local shell = require("spec.support.shell")
local workload = require("spec.bench.workload")

return function(size)
  local count = size.files // 10
  measure.progress(("making a repository of %d files"):format(count))
  local root = workload.repository(count)
  local names = shell.directory() .. "/names"
  shell.must("git ls-files | grep -vxFf <(git ls-files --deleted; echo /) >" .. names, { cwd = root })
  local paths = shell.split(shell.read(names), "\n")
  local repo <close> = mj.open(root)

  local function hash()
    local snapshot <close> = assert(mj._internal.snapshot(repo))
    return assert(snapshot:hash(paths))
  end
  local hash_object = { "git", "-C", root, "hash-object", "--stdin-paths" }
  local sides, ids = hash(), {}
  for i, path in ipairs(paths) do
    ids[i] = sides[path]:match("%x+$") .. "\n"
  end
  measure.agree("the hashes", table.concat(ids), measure.output(hash_object, names))
  measure.compare(
    ("hashing %d files : `git hash-object`"):format(#paths),
    hash,
    measure.process(hash_object, names),
    { goal = 2 }
  )

  measure.compare(
    ("`list --backend command`, %d files : `git status`"):format(count),
    measure.process { "mjchanged", "-q", "-C", root, "--backend", "command", "list" },
    measure.process { "git", "-C", root, "status", "--porcelain" },
    {}
  )

  local large, megabytes = shell.directory(), size.files // 200
  local script = [[git init -q; echo '* text=auto' >.gitattributes; yes $'any text\r' | head -c %dMB >large
    git add -A 2>/dev/null; git commit -qm large; touch large]]
  shell.must(script:format(megabytes), { cwd = large })
  measure.compare_memory(
    ("hashing %d MB under `text=auto`, memory : `git status`"):format(megabytes),
    measure.peak_mib { "mjchanged", "-q", "-C", large },
    measure.peak_mib { "git", "-C", large, "status" }
  )
end
