-- fixtures/hosts/pre-commit-config.yaml, under the pre-commit framework and with ShellCheck.
local Repo = require("spec.support.repo")
local expect = require("spec.support.expect")
local shell = require("spec.support.shell")

local CLEAN, FAULTY = "#!/bin/sh\necho fine\n", "#!/bin/sh\necho $1\n"

describe("the pre-commit framework", function()
  local repo

  before_each(function()
    repo = Repo.new {
      [".pre-commit-config.yaml"] = shell.read("fixtures/hosts/pre-commit-config.yaml"),
      [".gitattributes"] = "generated/** merge=derived\n",
      ["old.sh"] = FAULTY,
      ["gone.sh"] = CLEAN,
    }
    repo:sh("pre-commit install")
  end)

  local function commit(paths)
    return shell.run("git add -- " .. paths .. " && git commit -qm work", { cwd = repo.root })
  end

  it("stops a commit for a fault in staged work, and lints nothing else", function()
    repo:write { ["-odd name.sh"] = FAULTY, ["generated/a.sh"] = FAULTY, ["unstaged.sh"] = FAULTY }
    local result = commit("'-odd name.sh' generated")
    expect.exit(1, "In -odd name.sh line 2", result)
    for _, other in ipairs { "generated/a.sh", "unstaged.sh", "old.sh" } do
      expect.lacks(result.err, other)
    end
  end)

  it("lets clean work, a deletion and faulty exhaust through", function()
    repo:write({ ["new.sh"] = CLEAN, ["generated/a.sh"] = FAULTY }):sh("rm gone.sh")
    expect.exit(0, "Passed", commit("."))
  end)

  it("does not start the linter when all is exhaust", function()
    repo:write { ["generated/a.sh"] = FAULTY }
    expect.exit(0, "Passed", commit("."))
  end)

  it("leaves the exhaust out of a run on all files", function()
    repo:write({ ["generated/a.sh"] = FAULTY }):sh("git add .")
    local result = shell.run("pre-commit run --all-files", { cwd = repo.root })
    expect.contains(result.out, "In old.sh line 2")
    expect.lacks(result.out, "generated/a.sh")
  end)
end)
