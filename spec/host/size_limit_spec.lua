-- Writing under `ulimit -f`, where the system would end the process with SIGXFSZ.
local Repo = require("spec.support.repo")
local expect = require("spec.support.expect")
local shell = require("spec.support.shell")

describe("past a limit on the size of files", function()
  -- The specs collect output in files, to which the limit must not apply.
  local function limited(repo, blocks, command)
    return shell.run(
      ("set -o pipefail; (ulimit -f %d; %s) 2>&1 | cat >&2"):format(blocks, command),
      { cwd = repo.root }
    )
  end

  it("a writer exits with 13, leaves no record, and keeps the body", function()
    local repo = Repo.new { "a" }
    expect.exit(13, "my own words", limited(repo, 0, "mjchanged handover -m 'my own words'"))
    local body = ("w"):rep(1000)
    local result = limited(repo, 1, "mjchanged handover -m " .. body)
    expect.exit(13, "File too large", result)
    assert.equal(body, shell.read(result.err:match("is kept in (%S+):")))
    assert.same({}, repo:files_in(".ai"))
  end)

  it("the command exits with 13 where its own output is cut short", function()
    expect.exit(13, "File too large", limited(Repo.new():write { "a" }, 0, "mjchanged >.git/out"))
  end)

  it("a host gets a failure, and lives", function()
    local script = [[print(require("mjchanged.workspace").open():write("checkpoint", { body = "b" }))]]
    expect.exit(0, "File too large\tio", limited(Repo.new { ["host.lua"] = script }, 0, "lua5.4 host.lua"))
  end)
end)
