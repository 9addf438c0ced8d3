-- Runs the steps of fixtures/hosts/review.yml as a runner of GitHub's would.
local lyaml = require("lyaml")
local shell = require("spec.support.shell")

local workflow = { FILE = "fixtures/hosts/review.yml" }

function workflow.run(name, directory, env)
  for _, step in ipairs(lyaml.load(shell.read(workflow.FILE)).jobs.report.steps) do
    if step.name == name then
      return shell.run("set -e\n" .. step.run, { cwd = directory, env = env })
    end
  end
  error("there is no step " .. name)
end

return workflow
