-- `attach` under the real hook managers, as `init` sets them up. They put unstaged
-- edits aside while their hooks run, and none of that may count as someone's work.
local Repo = require("spec.support.repo")
local expect = require("spec.support.expect")
local records = require("spec.support.records")
local shell = require("spec.support.shell")

-- Each manager has this check of its own, which stops a commit of the word FAULT.
local CHECK = '#!/bin/sh\n! grep -H FAULT "$@"\n'

local PRE_COMMIT = [[
repos:
  - repo: local
    hooks:
      - { id: check, name: check, language: system, entry: sh check, files: '\.txt$' }
]]
local LEFTHOOK = [[
pre-commit:
  commands:
    check:
      glob: "*.txt"
      run: sh check {staged_files}
]]
local HUSKY = { [".lintstagedrc.json"] = '{ "*.txt": "sh check" }\n', [".husky/pre-commit"] = "lint-staged\n" }

local MANAGERS = {
  ["pre-commit"] = { files = { [".pre-commit-config.yaml"] = PRE_COMMIT }, install = "pre-commit install" },
  lefthook = { files = { ["lefthook.yml"] = LEFTHOOK }, install = "lefthook install" },
  ["husky, before lint-staged"] = { files = HUSKY, install = "husky" },
  ["husky, after lint-staged"] = { files = HUSKY, install = "husky; sed -i '1{h;d};$G' .husky/pre-commit" },
}

local function lines(first, last)
  return first .. ("\n-"):rep(9) .. "\n" .. last .. "\n"
end

for name, manager in pairs(MANAGERS) do
  describe("attach under " .. name, function()
    local repo

    before_each(function()
      repo = Repo.new { "persons.txt", "other.txt", check = CHECK, ["parted.txt"] = lines("old", "old") }
      repo:write(manager.files):sh("mjchanged init --agent claude-code; " .. manager.install)
      repo:sh("git add --all && git commit --quiet --no-verify -m 'set up'")
    end)

    local function follow(key, event)
      local ws <close> = repo:workspace()
      assert(ws:follow { key = key, worker = key, event = event })
    end

    local function in_a_call(key, files)
      follow(key, "before")
      repo:write(files)
      follow(key, "after")
    end

    local function work(options)
      local found = {}
      for i, record in ipairs((repo:json("log --kind session " .. options))) do
        found[i] = record.worker .. ": " .. table.concat(record.changed_files, " ")
      end
      table.sort(found)
      return found
    end

    local function committed_records()
      return #shell.split(repo:sh("git ls-tree -r --name-only HEAD -- " .. records.SESSIONS), "\n")
    end

    it("satisfies init", function()
      assert.same({ code = 0, out = "nothing to change\n", err = "" }, repo:mj("init --agent claude-code"))
    end)

    it("commits the record of a partly staged file, and leaves the rest as it was", function()
      repo:write { "persons.txt" }
      in_a_call("A", { ["parted.txt"] = lines("new", "old") })
      follow("A", "end")
      in_a_call("B", { "other.txt" })
      follow("B", "end")
      repo:sh("git add parted.txt")
      local unstaged = repo:write({ ["parted.txt"] = lines("new", "new") }):sh("git diff")
      repo:sh("git commit --quiet -m work")

      assert.equal(1, committed_records())
      assert.same({ "A: parted.txt" }, work("--commit HEAD"))
      assert.same({ "A: parted.txt", "B: other.txt" }, work(""))
      assert.same({ "other.txt", "parted.txt", "persons.txt" }, repo:git_status())
      assert.equal(unstaged, repo:sh("git diff"))
    end)

    it("gives a session that commits in a call none of the edits that were put aside", function()
      repo:write { "persons.txt" }
      in_a_call("B", { "other.txt" })
      follow("A", "before")
      repo:write({ ["parted.txt"] = lines("new", "old") }):sh("git add parted.txt")
      repo:write({ ["parted.txt"] = lines("new", "new") }):sh("git commit --quiet -m work")
      follow("A", "after")
      assert.equal(1, committed_records())
      assert.same({ "A: parted.txt" }, work("--commit HEAD"))

      follow("A", "end")
      follow("B", "end")
      assert.equal(lines("new", "new"), repo:read("parted.txt"))
      for _, line in ipairs(work("--worker A")) do
        assert.equal("A: parted.txt", line)
      end
      assert.same({ "B: other.txt" }, work("--worker B"))

      repo:sh("git commit --quiet --all -m rest")
      assert.same({ "A: parted.txt", "B: other.txt" }, work("--commit HEAD"))
      assert.same({}, repo:git_status())
    end)

    it("does not give a person's unstaged lines to a session whose call runs during the commit", function()
      in_a_call("A", { "other.txt" })
      repo:write({ ["parted.txt"] = lines("new", "old") }):sh("git add parted.txt other.txt")
      repo:write { ["parted.txt"] = lines("new", "new") }
      follow("A", "before")
      repo:sh("git commit --quiet -m work")
      follow("A", "after")
      follow("A", "end")
      assert.same({ "A: other.txt" }, work(""))
    end)

    it("keeps one record through a commit that the manager stops", function()
      in_a_call("A", { ["parted.txt"] = lines("FAULT", "old") })
      follow("A", "end")
      repo:write({ "persons.txt" }):sh("git add parted.txt")
      expect.exit(1, "parted.txt:FAULT", shell.run("git commit --quiet -m work", { cwd = repo.root }))
      assert.same({ "A: parted.txt" }, work(""))

      repo:write({ ["parted.txt"] = lines("mended", "old") }):sh("git add parted.txt; git commit --quiet -m work")
      assert.equal(1, committed_records())
      assert.same({ "A: parted.txt" }, work("--commit HEAD"))
      assert.same({ "A: parted.txt" }, work(""))
      assert.same({ "persons.txt" }, repo:git_status())
    end)

    it("leaves the record waiting in a commit of named paths", function()
      in_a_call("A", { "other.txt" })
      follow("A", "end")
      repo:write({ "persons.txt" }):sh("git commit --quiet -m work other.txt")
      assert.equal(0, committed_records())
      assert.same({ "A: other.txt" }, work("--commit HEAD"))
      assert.same({ "persons.txt" }, repo:git_status())
    end)

    it("lets a teammate who has no mjchanged commit", function()
      repo:write { "persons.txt" }
      repo:sh("git commit --quiet --all -m work", { env = { PATH = shell.path_without("mjchanged") } })
      assert.same({}, repo:git_status())
    end)
  end)
end
