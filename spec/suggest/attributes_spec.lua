local Repo = require("spec.support.repo")
local mjchanged = require("mjchanged")

local WORDS = { [true] = "set", [false] = "unset" }

describe("an attribute's value", function()
  it("is what git check-attr gives", function()
    local repo = Repo.new { [".gitattributes"] = "[attr]both merge=union\n*.a merge\n*.b binary\n*.c both\n" }
    repo:write { ["new/.gitattributes"] = "*.a !merge\n", [".git/info/attributes"] = "*.d -merge\n" }
    repo:write({ [".git/own"] = "*.[ae] merge=own\n" }):sh("git config core.attributesFile .git/own")
    for _, backend in ipairs { "native", "command" } do
      local opened <close> = assert(mjchanged.open(repo.root, { backend = backend }))
      local snapshot <close> = assert(mjchanged._internal.snapshot(opened))
      local attributes <close> = assert(snapshot:attributes())
      for _, path in ipairs { "x.a", "new/x.a", "x.b", "x.c", "x.d", "x.e", "x.f" } do
        local value = attributes:get(path, "merge")
        local line = ("%s: merge: %s\n"):format(path, WORDS[value] or value or "unspecified")
        assert.equal(repo:sh("git check-attr merge " .. path), line)
      end
    end
  end)
end)
