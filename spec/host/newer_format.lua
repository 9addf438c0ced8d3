-- Asks some hundreds of times. It prints how its KiB of memory grew, and how many files are listed
-- once the config says to show no untracked ones.
local repo <close> = assert(require("mjchanged").open(arg[1]))

local function kib_after(calls)
  for _ = 1, calls do
    assert(repo:changed().files[1] == "a")
    collectgarbage()
  end
  local status <close> = assert(io.open("/proc/self/status"))
  return tonumber(status:read("a"):match("RssAnon:%s*(%d+)"))
end

local kib = kib_after(20)
local kib_later = kib_after(150)
assert(io.open(arg[1] .. "/.git/config", "a")):write("[status]\nshowUntrackedFiles = no\n"):close()
print(kib_later - kib, #repo:changed().files)
