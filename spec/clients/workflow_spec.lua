-- What spec/recipes/pull_request_spec.lua leaves of the workflow for a pull request.
local lfs = require("lfs")
local shell = require("spec.support.shell")
local workflow = require("spec.support.workflow")

describe("the workflow for a pull request", function()
  it("passes actionlint", function()
    assert.same({ code = 0, out = "", err = "" }, shell.run("actionlint " .. workflow.FILE))
  end)

  it("installs the command from a git URL", function()
    local temp = shell.directory()
    local env = { MJCHANGED_URL = "file://" .. lfs.currentdir(), RUNNER_TEMP = temp, GITHUB_PATH = temp .. "/path" }
    local result = workflow.run("Install", shell.directory(), env)
    assert.equal(0, result.code, result.err)
    local installed = shell.must('env -u LUA_PATH -u LUA_CPATH "$(cat path)/mjchanged" --version', { cwd = temp })
    assert.matches("^mjchanged ", installed)
  end)
end)
