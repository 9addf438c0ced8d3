local Repo = require("spec.support.repo")
local expect = require("spec.support.expect")
local records = require("spec.support.records")
local saved = require("spec.support.saved")
local shell = require("spec.support.shell")

local POLICY = "checkpoint:\n  max_body_lines: 3\nhandover:\n  required_sections: [Objective, Další krok]\n"

describe("a checkpoint", function()
  it("has Majordomus's name and format, is private, and is not staged", function()
    local repo = Repo.new({ [".gitattributes"] = "*.gen merge=derived\n" }):write { "work", "a.gen", "b.gen" }
    repo:sh("git checkout -qb 'feature/é+x'")
    local path = repo
      :sh(
        "umask 277; mkdir -p -m 700 .ai .ai/local .ai/local/state "
          .. records.CHECKPOINTS
          .. "; TZ=Asia/Tokyo mjchanged checkpoint -m one -m '- two'"
      )
      :sub(1, -2)
    local stamp, head = path:match(
      "^%.ai/local/state/checkpoints/(%d+T%d+Z)%-%-feature%-%-%-%-x%-%-(%x+)%-%-" .. ("%x"):rep(16) .. "%.md$"
    )
    local created_at = stamp:gsub("(....)(..)(..)T(..)(..)", "%1-%2-%3T%4:%5:")
    assert.is_true(math.abs(tonumber(repo:sh("date +%s -d " .. created_at)) - os.time()) < 60)
    assert.equal(repo:head():sub(1, 7), head)
    assert.equal(
      table.concat({
        "---",
        "schema_version: 1",
        "created_at: " .. created_at,
        "task_id: none",
        "profile: none",
        'owner: ""',
        "repository_id: " .. repo.root .. "/.git",
        "worktree: " .. repo.root,
        "branch: feature/é+x",
        "head: " .. repo:head(),
        "working_tree: dirty",
        "changed_files:",
        "  - work",
        "# mjchanged/1 excluded=2 gitattributes-derived=2",
        "---\n\none\n\n- two\n",
      }, "\n"),
      repo:read(path)
    )
    assert.equal("600\n", repo:sh("stat -c %a " .. path))
    assert.same({ path }, repo:files_in(".ai"))
    assert.equal("", repo:sh("git diff --cached --name-only"))
  end)

  it("says when there is no commit, no branch and no change", function()
    local repo = Repo.new()
    local text = repo:read(repo:workspace():write("checkpoint").path)
    expect.contains(text, "head: NONE\nworking_tree: clean\nchanged_files: []\n# mjchanged/1 excluded=0\n---\n")
    repo:commit():sh("git checkout -q --detach")
    assert.matches("Z%-%-DETACHED%-%-", repo:workspace():write("checkpoint").path)
  end)

  it("is dirty when all that changed is exhaust, and takes the active task", function()
    local repo =
      Repo.new { [".ai/local/state/current.yaml"] = "id: 007\nprofile: deep\nowner: @team\ntitle: Fix: it\n" }
    repo:workspace():write("checkpoint")
    local fields = records.load(repo:read(repo:workspace():write("checkpoint").path))
    assert.same(
      { "007", "deep", "@team", "dirty", {} },
      { fields.task_id, fields.profile, fields.owner, fields.working_tree, fields.changed_files }
    )
  end)

  it("has a name that fits, however long the branch", function()
    local repo = Repo.new { "a" }
    repo:sh("git checkout -qb " .. ("b"):rep(200, "/"))
    assert.equal(255, #repo:workspace():write("checkpoint").path:match("[^/]*$"))
  end)

  it("is one of twenty when twenty are written at once", function()
    local repo = Repo.new({ "a" }):write { "a" }
    repo:sh(
      'for i in {1..20}; do mjchanged -q checkpoint -m "note $i" & done; for i in {1..20}; do wait -n || [ $? = 127 ]; done'
    )
    local bodies = {}
    for _, record in ipairs(records.all(repo:workspace())) do
      assert.same({ "a" }, record.changed_files)
      bodies[tonumber(record.body:match("%d+"))] = true
    end
    assert.same({ 20, 20 }, { #bodies, #repo:files_in(".ai") })
  end)
end)

describe("a body", function()
  local repo
  before_each(function()
    repo = Repo.new { [Repo.POLICY] = POLICY }
  end)

  local HANDOVER = "# Objective\nA cart.\n\n# Další krok #\n## First\nShip it.\n"
  for name, text in pairs(saved(HANDOVER)) do
    it("is the same with " .. name, function()
      assert.equal(0, repo:mj("handover", { stdin = text }).code)
      assert.equal(HANDOVER, records.all(repo:workspace())[1].body)
    end)
  end

  it("may spell a heading's accents either way, and fill the limits", function()
    assert.is_table(repo:workspace():write("handover", { body = HANDOVER:gsub("ší", "s\u{30c}i\u{301}") }))
    assert.is_table(repo:workspace():write("checkpoint", { body = " head: a\nheads: b\nc\n\n" }))
    assert.is_table(repo:workspace():write("checkpoint", { body = ("x"):rep(1 << 20) }))
  end)

  for _, case in ipairs {
    { "checkpoint", "fine\nhead: forged\n", "line 2 of the body starts with the computed key 'head:'" },
    { "checkpoint", "\u{feff}changed_files:\r\n", "computed key" },
    { "checkpoint", "1\n2\n3\n4", "4 lines, but the policy's checkpoint.max_body_lines is 3" },
    { "checkpoint", ("x"):rep((1 << 20) + 1), "limit of 1 MiB" },
    { "checkpoint", ("x"):rep(5 << 20), "larger than the limit" },
    { "checkpoint", "text\0\1", "binary data" },
    { "checkpoint", "\xff\xfea\0b", "UTF-16" },
    { "checkpoint", "a\0b\0c\0", "UTF-16 with no byte-order mark" },
    { "handover", " \n", "cannot be empty" },
    { "handover", "# Objective\nA cart.\n", "'# Další krok'" },
    { "handover", "# Objective\n## Only a heading\n# Další krok\nShip.\n", "text under '# Objective'" },
    { "handover", "# Objective\n```\n# Další krok\nShip.\n```\n", "needs '# Další krok'" },
    { "handover", "## Objective\nA cart.\n# Další krok\nShip.\n", "with one '#'" },
    { "handover", "# objective\nA cart.\n# Další krok\nShip.\n", "another letter case" },
  } do
    it("is rejected, and nothing is written, for: " .. case[3], function()
      local spare = shell.directory()
      expect.exit(10, case[3], repo:mj(case[1], { stdin = case[2], env = { TMPDIR = spare } }))
      assert.same({ { Repo.POLICY }, {} }, { repo:files_in(".ai"), repo:files_in(spare) })
    end)
  end

  it("is still recorded where the policy is faulty", function()
    repo:write { [".gitignore"] = ".ai/local/\n" }
    for value, words in pairs { few = "a whole number", ["["] = "not valid YAML" } do
      local policy = "checkpoint:\n  max_body_lines: " .. value .. "\n"
      local written =
        assert(repo:write({ [Repo.POLICY] = policy }):workspace():write("checkpoint", { body = "a\nb\n" }))
      expect.warning(written.warnings, Repo.POLICY, 2, words)
    end
  end)

  it("is kept when it was typed at a terminal, and is rejected", function()
    local typed = "branch: main is red\n"
    local result = shell.run("script -qec 'mjchanged checkpoint' /dev/null", { cwd = repo.root, stdin = typed })
    assert.same({ 10, typed }, { result.code, shell.read(result.out:match("kept in (.-):")) })
  end)

  it("comes from a file, and is asked for on a terminal", function()
    repo:write { ["notes/body"] = "from a file" }
    assert.matches("\n\nfrom a file\n$", repo:read(repo:mj("-C notes checkpoint -F body").out:sub(1, -2)))
    expect.exit(2, "none: No such file", repo:mj("checkpoint -F none"))
    expect.contains(repo:sh("script -qec 'mjchanged checkpoint' /dev/null", { stdin = "typed\n" }), "from the terminal")
  end)
end)
