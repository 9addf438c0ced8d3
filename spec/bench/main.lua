-- main.lua [quick] [PART...]: runs the parts named below, or else all, and prints a table in Markdown.
local measure = require("spec.bench.measure")
local shell = require("spec.support.shell")

local size = { paths = 200000, rules = 10000, files = 100000, records = 10000, recorded_files = 3000 }
if arg[1] == "quick" then
  table.remove(arg, 1)
  size, measure.rounds = { paths = 20000, rules = 1000, files = 5000, records = 500, recorded_files = 500 }, 3
end

local machine = [[echo "$(sed -n 's/^model name.*: //p' /proc/cpuinfo | head -n 1), $(nproc) cores, $(git version)"]]
print(shell.must(machine))
measure.heading()
for _, part in
  ipairs(arg[1] and arg or {
    "matching",
    "listing",
    "starting",
    "history",
    "choosing",
    "doctor",
    "suggest",
    "snapshot",
    "reading",
    "blame",
    "report",
    "sessions",
    "following",
    "crowd",
  })
do
  require("spec.bench." .. part)(size)
end
