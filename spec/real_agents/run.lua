-- Runs a real agent through a list of steps, cut off from the network and from this environment.
--   { "shell", COMMAND }  { "read", PATH }  { "create", PATH, LINE }  { "edit", PATH, OLD, NEW }
--   { "tool", NAME, INPUT }   a tool that only this agent has
--   { "meanwhile", COMMAND }  what someone else does between two calls
-- In a shell's command, {KEY} stands for the key that the model has been told.
local dkjson = require("dkjson")
local shell = require("spec.support.shell")

local run = {}

-- Gives a function that waits for the agent, which must succeed. That gives { output, requests }:
-- what the agent printed, and the text of what it sent to the model before each call and at the end.
-- Options: `path`, its PATH; `flags`, more of its command line; `closing`, what the model says at the end.
function run.start(agent, repo, steps, options)
  local directory, plan = shell.directory(), { agent = agent, root = repo.root, steps = steps }
  for name, value in pairs(options or {}) do
    plan[name] = value
  end
  shell.write(directory .. "/plan.json", dkjson.encode(plan))
  local command = "unshare --map-root-user --net lua5.4 spec/real_agents/model.lua %s 2>&1"
  local model = assert(io.popen(command:format(shell.quote(directory))))
  return function()
    local complaint = model:read("a")
    local output = shell.run("cat output", { cwd = directory }).out
    assert(model:close(), complaint .. output)
    assert(shell.read(directory .. "/status") == "0\n", output)
    return { output = output, requests = shell.split(shell.read(directory .. "/requests"), "\n") }
  end
end

function run.whole(agent, repo, steps, options)
  return run.start(agent, repo, steps, options)()
end

return run
