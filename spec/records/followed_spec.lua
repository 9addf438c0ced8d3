local Repo = require("spec.support.repo")
local emit = require("mjchanged.records.emit")
local expect = require("spec.support.expect")
local left = require("mjchanged.records.left")
local parse = require("mjchanged.records.parse")
local records = require("spec.support.records")
local saved = require("spec.support.saved")

local WAITING = ".git/mjchanged/waiting"

local function text_of(listed, body)
  listed.counts = {}
  return emit.record({ { "created_at", "2026-01-01T00:00:00Z", style = "plain" } }, listed, {}, body or "")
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

  it("says what it left at each path", function()
    local id, other = ("a1"):rep(20), ("b2"):rep(20)
    local text = text_of {
      files = { "file", "gone", "script", "unknown" },
      left = { file = "100644 " .. id, gone = "", script = "100755 " .. id },
    }
    local record, matched = parse(text), {}
    for _, path in ipairs { "file", "gone", "script", "unknown", "unlisted" } do
      for _, side in ipairs { "100644 " .. id, "100755 " .. id, "100644 " .. other, "" } do
        if left.matches(record, path, side) then
          matched[#matched + 1] = path .. " " .. side:sub(1, 9)
        end
      end
    end
    assert.same({ "file 100644 a1", "gone ", "script 100755 a1" }, matched)
    assert.is_true(left.matches(record, "gone", nil))
    assert.is_false(left.matches(parse((text:gsub("  %- file\n", ""))), "script", nil))
  end)

  it("is read whole from the sample of format mjchanged/1", function()
    local record = parse(require("spec.support.shell").read("fixtures/records/followed.md"))
    assert.same({ { "src/old.c" }, { "docs/generated/api.md" } }, { record.uncertain, record.hand_edited })
    assert.is_true(left.matches(record, "src/cart.c", "100644 d9baf94e02" .. ("0"):rep(30)))
    assert.is_true(left.matches(record, "src/old.c", nil))
  end)

  it("is summed up in the log by more than its handover's first heading", function()
    local text = text_of({ files = {}, left = {} }, "# Objective\n\nA cart.\n# Next Action\nTax.\n")
    expect.contains(Repo.new():write({ [WAITING .. "/w.md"] = text }):mj("log").out, "  Objective: A cart.\n")
  end)

  it("takes none of this from its body", function()
    local body = "# followed\n# left: -\n# uncertain: a\n# hand_edited: b\n"
    assert.is_nil(parse(text_of({ files = { "a" } }, body)).followed)
    local record = parse(text_of({ files = { "a" }, left = {} }, body))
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
