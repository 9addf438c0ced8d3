-- Reading strace's log, to stop a command at each of its system calls in turn.
local trace = {}

-- Each call from the line that matches `first` on, as { name, how many of that name so far }.
function trace.calls(log, first)
  local calls, counts = {}, {}
  for line in io.lines(log) do
    local name = line:match("^([%w_]+)%(")
    if name then
      counts[name] = (counts[name] or 0) + 1
      if calls[1] or line:find(first) then
        calls[#calls + 1] = { name, counts[name], line = line }
      end
    end
  end
  return calls
end

-- The option that has strace kill the command there.
function trace.kill_at(call)
  return ("-e inject=%s:signal=KILL:when=%d"):format(call[1], call[2])
end

function trace.figure(text)
  io.stderr:write(os.getenv("MJ_SPEC_FIGURES") and "\n" .. text .. "\n" or "")
end

return trace
