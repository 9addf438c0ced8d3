-- A host that asks 10,000 times, in a repository that has changed "a" and "b" and declares "a". It
-- prints how its open files and its KiB of memory grew, and the list once "b" is declared instead.
local lfs = require("lfs")

local ws <close> = assert(require("mjchanged.workspace").open(arg[1]))

local function usage_after(calls)
  for _ = 1, calls do
    assert(ws:changed({ since = "HEAD" }).files[1] == "b")
  end
  local files = 0
  for _ in lfs.dir("/proc/self/fd") do
    files = files + 1
  end
  local status <close> = assert(io.open("/proc/self/status"))
  return files, tonumber(status:read("a"):match("RssAnon:%s*(%d+)"))
end

local files, kib = usage_after(2000)
local files_later, kib_later = usage_after(8000)
assert(io.open(arg[1] .. "/.ai/repo/scope.yaml", "w")):write("out: {paths: [b]}"):close()
print(files_later - files, kib_later - kib, table.concat(ws:changed().files, " "))
