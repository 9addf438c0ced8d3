local Repo = require("spec.support.repo")
local emit = require("mjchanged.records.emit")
local expect = require("spec.support.expect")
local followed = require("mjchanged.records.followed")
local left = require("mjchanged.records.left")
local parse = require("mjchanged.records.parse")
local records = require("spec.support.records")
local saved = require("spec.support.saved")

local WAITING = ".git/mjchanged/waiting"

local function text_of(listed, body)
  local facts = setmetatable(listed, { __index = { conversation = "c", uncertain = {}, hand_edited = {}, notes = {} } })
  local fields = { { "created_at", "2026-01-01T00:00:00Z", style = "plain" } }
  return emit.record(
    fields,
    { files = listed.files, counts = {}, followed = facts },
    {},
    body or followed.body(facts.notes)
  )
end

describe("a followed session's record", function()
  it("keeps any path in its comments, and gains no key", function()
    local paths = { "a b", "line\n---\n# uncertain: x", "caf\xe9", "x #1", '"q"', " lead", "\u{2028}", "007", "cr\r" }
    local text = text_of { files = paths, uncertain = paths, hand_edited = paths }
    for _, copy in pairs(saved(text)) do
      local record = assert(parse(copy))
      assert.same({ true, paths, paths }, { record.followed, record.uncertain, record.hand_edited })
    end
    assert.same({ "created_at", "changed_files" }, records.keys(text))
    assert.same(paths, records.load(text).changed_files)
  end)

  it("gives back its runs, its notes and the commits that it names, however it is saved", function()
    local facts = {
      files = { "a", "b" },
      hand_edited = { "gen" },
      model = "a: model #1",
      runs = {
        b = { { at = 1, before = "....", lines = "AAAA-_09", after = "BBBB" } },
        gen = { { at = 7, before = "CCCC", lines = "DDDD", after = "....", uncertain = true } },
      },
      notes = { { text = "One,\n\nand more.", paths = { "b" } }, { text = "Two.", paths = { "a", "gen" } } },
      named = { { id = ("a1"):rep(20), author_time = 1700000000 } },
    }
    for how, copy in pairs(saved(text_of(facts))) do
      local record = assert(parse(copy))
      assert.same(facts.runs, followed.runs(record), how)
      assert.same({ facts.notes, facts.named, facts.model }, { record.notes, record.named, record.model }, how)
    end
  end)

  it("has one note about every path once its body has been edited", function()
    local notes = { { text = "One.", paths = { "a" } }, { text = "Two.", paths = { "b" } } }
    local record = parse((text_of({ files = { "a", "b" }, notes = notes }):gsub("One.\n", "One,\nmore.\n")))
    assert.same({ { text = "One,\nmore.\n\nTwo.", paths = { "a", "b" } } }, record.notes)
  end)

  it("has no runs where its fingerprints are broken", function()
    for _, broken in ipairs { "2 1:AAAABBBBCCCC", "1 1:AAAABBBBCCC", "1 0:AAAABBBBCCCC", "1 1:AAAABB*BCCCC", "1", "x" } do
      local text = text_of({ files = { "a" } }):gsub("# followed\n", "%0# lines: " .. broken .. "\n")
      assert.is_false(followed.runs(parse(text)), broken)
    end
  end)

  it("ends in no blank line when it has no note", function()
    assert.matches("\n%-%-%-\n$", text_of { files = { "a" } })
  end)

  it("forgets what it left at each path once its list has been edited", function()
    local text = require("spec.support.shell").read("fixtures/records/followed-by-content.md")
    assert.is_false(left.matches(parse((text:gsub("  %- src/cart.c\n", ""))), "src/old.c", nil))
  end)

  it("is read whole from the sample of format mjchanged/1", function()
    local record = parse(require("spec.support.shell").read("fixtures/records/followed-by-content.md"))
    assert.same({ { "src/old.c" }, { "docs/generated/api.md" } }, { record.uncertain, record.hand_edited })
    assert.is_true(left.matches(record, "src/cart.c", "100644 d9baf94e02" .. ("0"):rep(30)))
    assert.is_true(left.matches(record, "src/old.c", nil))
  end)

  it("is summed up in the log by more than its handover's first heading", function()
    local text = text_of({ files = {} }, "# Objective\n\nA cart.\n# Next Action\nTax.\n")
    expect.contains(Repo.new():write({ [WAITING .. "/w.md"] = text }):mj("log").out, "  Objective: A cart.\n")
  end)

  it("takes none of this from its body", function()
    local body = "# followed\n# left: -\n# uncertain: a\n# hand_edited: b\n"
    assert.is_nil(parse((text_of({ files = { "a" } }, body):gsub("# followed\n", "", 1))).followed)
    local record = parse(text_of({ files = { "a" } }, body))
    assert.same({ {}, {}, false }, { record.uncertain, record.hand_edited, left.matches(record, "a", nil) })
  end)
end)

for _, backend in ipairs { "native", "command" } do
  describe("a record that waits, on the " .. backend .. " back end,", function()
    it("is found from every work tree, until it is in the store", function()
      local text = text_of { files = { "a", "b" }, uncertain = { "b" }, hand_edited = { "gen" } }
      local repo = Repo.new({ "a" }):write { [WAITING .. "/w.md"] = text }
      local path = repo.root .. "/" .. WAITING .. "/w.md"
      repo:sh("git worktree add -q other")
      for _, tree in ipairs { repo, Repo.at(repo.root .. "/other") } do
        local record = tree:json("log --kind session --backend " .. backend)[1]
        assert.same({ path, "session", true }, { record.path, record.kind, record.waiting })
        expect.contains(tree:mj("log").out, "session (waiting)")
        local shown = tree:mj("show --backend " .. backend .. " " .. path).out
        expect.contains(shown, "waiting:")
        expect.contains(shown, "  a\n  b  (uncertain)\n\n1 generated file edited by hand:\n  gen\n")
        assert.same({}, tree:json("log --kind handover"))
      end
      local all = records.all(repo:write({ [records.SESSIONS .. "/w.md"] = text }):workspace { backend = backend })
      assert.same({ 1, records.SESSIONS .. "/w.md", false }, { #all, all[1].path, all[1].waiting })
    end)
  end)
end
