-- Timing two sides in turn, and printing their ratio.
local shell = require("spec.support.shell")
local stopwatch = require("stopwatch")

local measure = { rounds = 15 }

local OUTPUT = shell.directory() .. "/output"

function measure.progress(text)
  io.stderr:write("  ... ", text, "\n")
end

-- An action is a function, or else { prepare, run }, of which only the second is timed.
local function seconds(action)
  if type(action) == "table" then
    action.prepare()
    return seconds(action.run)
  end
  collectgarbage()
  local start = stopwatch.now()
  action()
  return stopwatch.now() - start
end

local function median(values)
  table.sort(values)
  return values[(#values + 1) // 2]
end

-- An action that runs a program, and throws its output away.
function measure.process(arguments, input)
  return function()
    stopwatch.run(arguments, input or "/dev/null", "/dev/null")
  end
end

function measure.output(arguments, input)
  stopwatch.run(arguments, input or "/dev/null", OUTPUT)
  return shell.read(OUTPUT)
end

function measure.peak_mib(arguments, input)
  local report = OUTPUT .. ".time"
  stopwatch.run(
    { "/usr/bin/time", "-f", "%M", "-o", report, table.unpack(arguments) },
    input or "/dev/null",
    "/dev/null"
  )
  return tonumber(shell.read(report)) / 1024
end

local function row(name, ours, theirs, ratio, spread, goal)
  local verdict = goal and (ratio > goal and "MISSED" or "met") or ""
  print(
    ("| %-58s | %9s | %9s | %6.3g | %-13s | %-5s | %-6s |"):format(
      name,
      ours,
      theirs,
      ratio,
      spread,
      goal or "",
      verdict
    )
  )
  io.stdout:flush()
end

function measure.heading()
  print("| Work | Ours | Other | Ratio | Spread | Must | |\n|---|---|---|---|---|---|---|")
end

-- Options: goal (the greatest ratio allowed), per (paths, for nanoseconds a path) and rounds. The
-- ratio is the median of the rounds' ratios, and the spread is their least and greatest.
function measure.compare(name, ours, theirs, options)
  local own, other, ratios = {}, {}, {}
  for round = 1, math.min(options.rounds or measure.rounds, measure.rounds * 3) do
    own[round], other[round] = seconds(ours), seconds(theirs)
    ratios[round] = own[round] / other[round]
  end
  local function show(times)
    return options.per and ("%.0f ns"):format(median(times) / options.per * 1e9)
      or ("%.1f ms"):format(median(times) * 1e3)
  end
  local ratio = median(ratios)
  row(name, show(own), show(other), ratio, ("%.2g-%.2g"):format(ratios[1], ratios[#ratios]), options.goal)
end

function measure.compare_memory(name, ours, theirs, goal)
  row(name, ("%.1f MiB"):format(ours), ("%.1f MiB"):format(theirs), ours / theirs, "", goal)
end

function measure.agree(what, ours, theirs)
  assert(ours == theirs, "the two sides disagree on " .. what)
end

return measure
