-- The blocking half of the rule: every kind of record names the work and not the exhaust, and only
-- because of what the repository declares. It drives the real command.
local Repo = require("spec.support.repo")
local records = require("spec.support.records")

local NOTE = [[return { writers = { note = { store = "notes" } } }]]
local MANIFEST = "sections:\n  sessions: %s\n"

local DECLARATIONS = {
  {
    source = "scope-generated",
    exhaust = "docs/generated/api.md",
    file = Repo.SCOPE,
    text = "out:\n  generated:\n    paths: [docs/generated/]\n",
  },
  {
    source = "scope-generated-name",
    exhaust = "web/a.min.js",
    file = Repo.SCOPE,
    text = "out:\n  generated:\n    names: ['*.min.js']\n",
  },
  {
    source = "scope-never-read",
    exhaust = "web/node_modules/i.js",
    file = Repo.SCOPE,
    text = "out:\n  paths: ['**/node_modules/']\n",
  },
  {
    source = "policy-projection",
    exhaust = "CLAUDE.md",
    file = Repo.POLICY,
    text = "projections:\n  - target: CLAUDE.md\n",
  },
  {
    source = "gitattributes-derived",
    exhaust = "docs/STATUS.md",
    file = ".gitattributes",
    text = "docs/STATUS.md merge=derived\n",
  },
  {
    source = "record-store",
    exhaust = ".ai/repo/sessions/sibling.md",
    file = Repo.MANIFEST,
    text = MANIFEST:format("repo/sessions"),
    removed = MANIFEST:format("repo/elsewhere"),
  },
}

local KINDS = Repo.new({ [".mjchanged/note.lua"] = NOTE }):workspace():kinds()
assert(#KINDS >= 4, "the built-in kinds and the extension's")

-- Commits the declaration as `text`, changes the work and the exhaust, and writes a record.
local function record_of(kind, declaration, text)
  local repo =
    Repo.new { "lib/work.sh", declaration.exhaust, [declaration.file] = text, [".mjchanged/note.lua"] = NOTE }
  assert.equal(0, repo:mj("session start --no-baseline").code)
  local written = repo:write({ "lib/work.sh", declaration.exhaust }):mj("write " .. kind .. " -m body")
  assert.equal(0, written.code, written.err)
  return repo:read(written.out:sub(1, -2))
end

for _, declaration in ipairs(DECLARATIONS) do
  describe("with " .. declaration.source, function()
    for _, kind in ipairs(KINDS) do
      it("a " .. kind .. " names the work, and not the exhaust", function()
        local record = record_of(kind, declaration, declaration.text)
        assert.same({ "lib/work.sh" }, records.load(record).changed_files)
        assert.matches("\n# mjchanged/1 excluded=3 [^\n]*" .. declaration.source:gsub("%-", "%%-") .. "=%d", record)
      end)
    end
  end)
end

for _, declaration in ipairs(DECLARATIONS) do
  describe("once " .. declaration.source .. " is removed", function()
    for _, kind in ipairs(KINDS) do
      it("the path comes back in a " .. kind, function()
        local expected = { declaration.exhaust, "lib/work.sh" }
        table.sort(expected)
        assert.same(expected, records.load(record_of(kind, declaration, declaration.removed or "")).changed_files)
      end)
    end
  end)
end
