-- Changes that a list could hide with no sign of it.
local Repo = require("spec.support.repo")
local expect = require("spec.support.expect")

for _, backend in ipairs { "native", "command" } do
  describe("through the " .. backend .. " back end, a list", function()
    it("has a directory that is in the place of a renamed file", function()
      for _, rule in ipairs { "a merge=derived\n", "" } do
        local repo = Repo.new { "a", [".gitattributes"] = rule }
        repo:sh("mv a z; mkdir a; touch a/n; git add -N z")
        assert.same({ "a/", "z" }, repo:changed(nil, backend).files)
        assert.same({ "a/n" }, repo:changed({ paths = { "a/n" } }, backend).files)
      end
    end)

    it("warns of an excluded manifest, even if nothing else has changed", function()
      local repo = Repo.new { [Repo.MANIFEST] = "schema: x", [".gitattributes"] = "*.yaml merge=derived" }
      repo:write { [Repo.MANIFEST] = "schema: y" }
      expect.warning(repo:changed(nil, backend).warnings, Repo.MANIFEST, 1, "'*.yaml' covers it")
      expect.warning(repo:changed({ paths = { "src" } }, backend).warnings, Repo.MANIFEST, 1, "covers it")
    end)

    it("warns of an excluded attribute file that has stopped sparing a path", function()
      local file = "lib/.gitattributes"
      local repo =
        Repo.new { "lib/own.c", "lib/x.c", [file] = "own.c -merge", [".gitattributes"] = "lib/** merge=derived" }
      for _, edit in ipairs { ": >" .. file, "git rm -q " .. file, "git mv " .. file .. " lib/off" } do
        repo:sh("git reset -q --hard; " .. edit)
        assert.same({}, repo:write({ "lib/x.c" }):changed(nil, backend).warnings, edit)
        local result = repo:write({ "lib/own.c" }):changed(nil, backend)
        assert.same({}, result.files)
        expect.warning(result.warnings, file, 1, "'lib/**' covers it")
      end
      expect.warning(repo:commit():changed({ since = "HEAD~" }, backend).warnings, file, 1, "covers it")
    end)
  end)
end

describe("a store that a link leads to a directory of sources", function()
  local function check(repo, kind)
    local ws <close> = repo:workspace()
    local record = assert(ws:write(kind)).path
    assert.same({}, ws:changed().warnings)
    repo:write { "src/a.c", "src/guide.md" }
    local result = ws:changed()
    assert.same({ { "src/a.c", "src/guide.md" }, record }, { result.files, result.excluded[1].path })
    expect.warning(result.warnings, "src/a.c", 1, "a symbolic link makes src a record store")
  end

  it("hides its records and nothing else", function()
    local repo = Repo.new { "src/a.c", [".gitignore"] = ".ai/local/\n" }
    repo:sh("mkdir -p .ai/local/state; ln -s ../../../src .ai/local/state/checkpoints")
    check(repo, "checkpoint")
    expect.contains(repo:mj("-q filter", { stdin = "src/a.c\n" }).err, "symbolic link")
  end)

  it("does so for an extension's kind too", function()
    local repo = Repo.new {
      "src/a.c",
      [".gitignore"] = "notes\n",
      [".mjchanged/note.lua"] = "return { writers = { note = { store = './notes/' } } }",
    }
    repo:sh("ln -s src notes")
    check(repo, "note")
  end)
end)
