local Repo = require("spec.support.repo")
local records = require("spec.support.records")
local shell = require("spec.support.shell")

local function with_region(outside, inside)
  return ("%s\n<!-- majordomus:begin 1 -->\n%s\n<!-- majordomus:end -->\n"):format(outside, inside)
end

local function busy_repository()
  local repo = Repo.new {
    "old",
    "dos",
    "was.map",
    "lib/a",
    [".gitignore"] = ".ai/local/\n",
    [".gitattributes"] = "[attr]gen merge=derived\ngen/** gen\ndos text=auto\n!dropped\n",
    [Repo.MANIFEST] = "sections:\n  sessions: repo/sessions\n",
    [Repo.SCOPE] = "base: &b [**/*.map, é]\nout:\n  paths: *b\n",
    [Repo.POLICY] = "projections:\n  - target: AGENTS.md\n  - {target: inside.md, mode: region}\n"
      .. "  - {target: outside.md, mode: region}\ncheckpoint:\n  max_body_lines: 9\n",
    ["inside.md"] = with_region("mine", "written"),
    ["outside.md"] = with_region("mine", "written"),
    [".mjchanged/x.lua"] = "return { sources = { x = function(c) return { files = c.read('dos'):match('%d') } end } }",
  }
  repo:sh("git tag -m start start; git branch aside $(git commit-tree -p HEAD -m aside HEAD^{tree})")
  repo:sh("git pack-refs --all")
  repo
    :write({
      "lib/a",
      [records.SESSIONS .. "/a.md"] = records.text { head = repo:head(), files = { "gen/a" }, stamped = true },
    })
    :commit()
  repo:sh("git mv old moved; touch dos; git init -q new/nested; rm was.map")
  repo:sh("git config include.path more; git config core.repositoryFormatVersion 1")
  return repo:write {
    "new/work",
    "new/a.map",
    "gen/a",
    "was.map/work",
    ["inside.md"] = with_region("mine", "written again"),
    ["outside.md"] = with_region("edited", "written"),
    [".git/more"] = "[user]\nname = More\n",
    [Repo.MANIFEST] = "sections:\n  sessions: [faulty]\n",
  }
end

describe("with each allocation failed in turn, there is no crash, leak or hidden work in", function()
  for scenario, tag in pairs {
    matching = "",
    native = "",
    choices = " #unsanitized",
    native_history = "",
    command = " #unsanitized",
    command_history = " #unsanitized",
    write = " #unsanitized",
    session = " #unsanitized",
    suggest = " #unsanitized",
    doctor = " #unsanitized",
  } do
    it(scenario .. tag, function()
      local repo = busy_repository()
      if scenario == "session" then
        repo:sh("mjchanged -q session start --baseline; echo more | tee -a moved new/work outside.md")
        repo:sh("git commit -qm work moved; git checkout -qb other")
      end
      local result = shell.run(("allocation_host spec/faults/scenarios.lua %s %s"):format(scenario, repo.root))
      assert.equal(0, result.code, result.err)
      assert.is_true(tonumber(result.out) > 100, result.out)
      io.stderr:write(os.getenv("MJ_SPEC_FIGURES") and ("\n%s: %d allocations\n"):format(scenario, result.out) or "")
      for _, record in ipairs(repo:files_in(records.CHECKPOINTS)) do
        assert.matches("\n  %- moved\n.*\n%-%-%-\n\na\n$", repo:read(record))
      end
    end)
  end
end)
