local Repo = require("spec.support.repo")
local emit = require("mjchanged.records.emit")
local expect = require("spec.support.expect")
local random = require("spec.support.random")
local records = require("spec.support.records")
local saved = require("spec.support.saved")
local time = require("mjchanged.util.time")

local HANDOVERS = ".ai/local/state/handovers"

local function name_of(record)
  return record.path:match("([^/]*)%.md$")
end

local function found(ws, query)
  local names = {}
  for record in assert(ws:records(query)) do
    names[#names + 1] = name_of(record)
  end
  return names
end

local function day(n)
  return ("2026-01-%02dT00:00:00Z"):format(n)
end

describe("a query", function()
  local ws
  setup(function()
    ws = Repo.new()
      :write({
        [records.SESSIONS .. "/d.md"] = records.text {
          at = day(1),
          files = { "src/a.c", "src/new/" },
          more = "branch: main\nworker: ann\nsession_id: s-1",
        },
        [records.CHECKPOINTS .. "/c.md"] = records.text {
          at = day(2),
          files = { "src/a.cc", '"docs/\\305\\231.md"' },
          more = 'branch: "007"\nowner: team\n# worker: "bob: #2"\n# session: s-2',
        },
        [HANDOVERS .. "/b.md"] = records.text { at = day(3), files = { "srcs/x" }, more = "branch: main\nowner: team" },
        [records.CHECKPOINTS .. "/a.md"] = records.text { at = day(4), more = 'owner: ""' } .. "# session: s-1\n",
      })
      :workspace()
  end)

  for _, case in ipairs {
    { "nothing", {}, "d c b a" },
    { "the newest first", { newest_first = true }, "a b c d" },
    { "the newest two", { newest_first = true, limit = 2 }, "a b" },
    { "the oldest", { limit = 1 }, "d" },
    { "none", { limit = 0 }, "" },
    { "a kind", { kind = "checkpoint" }, "c a" },
    { "a branch", { branch = "main" }, "d b" },
    { "a quoted branch", { branch = "007" }, "c" },
    { "a worker in a field", { worker = "ann" }, "d" },
    { "a worker in a comment", { worker = "bob: #2" }, "c" },
    { "an owner, where there is no worker", { worker = "team" }, "b" },
    { "a session in a field, and not in a body", { session_id = "s-1" }, "d" },
    { "a session in a comment", { session_id = "s-2" }, "c" },
    { "a file", { paths = { "src/a.c" } }, "d" },
    { "a directory", { paths = { "./src/" } }, "d c" },
    { "a file under a listed directory", { paths = { "src/new/deep/b.c" } }, "d" },
    { "a listed directory", { paths = { "src/new" } }, "d" },
    { "no mere prefix", { paths = { "src/ne", "src/newer/x", "src/a.c/x" } }, "" },
    { "a path that git quoted", { paths = { "docs/ř.md" } }, "c" },
    { "either of two paths", { paths = { "srcs", "docs" } }, "c b" },
    { "the root", { paths = { "." } }, "d c b" },
    { "the limit after the filters", { newest_first = true, limit = 1, branch = "main", paths = { "src" } }, "d" },
  } do
    it("asks for " .. case[1], function()
      assert.equal(case[3], table.concat(found(ws, case[2]), " "))
    end)
  end

  it("fails for an unknown kind, and raises for a wrong type", function()
    expect.failure("invalid", "the kinds are", ws:records { kind = "note" })
    for _, query in ipairs { "x", { limit = -1 }, { limit = 1.5 }, { paths = "src" }, { worker = 1 } } do
      local _, message = pcall(function()
        local _ = ws:records(query)
      end)
      assert.matches("find_spec.lua:%d+: bad argument", message)
    end
  end)

  it("gives the iterator alone, as a loop needs it", function()
    assert.equal(1, select("#", ws:records {}))
  end)
end)

describe("finding records", function()
  it("goes by created_at, whatever time a name holds and wherever the key stands", function()
    local long_list = ("  - some/rather/long/path.c\n"):rep(100)
    local ws = Repo.new()
      :write({
        [records.SESSIONS .. "/20300101T000000Z--main--abcdef0--0000000000000000.md"] = records.text { at = day(1) },
        [records.SESSIONS .. "/late-key.md"] = "---\nchanged_files:\n"
          .. long_list
          .. "created_at: "
          .. day(3)
          .. "\n---\n",
        [records.SESSIONS .. "/comment.md"] = records.text { at = day(2) .. " # mended" },
        [records.SESSIONS .. "/20200101T000000Z--main--abcdef0--0000000000000000.md"] = records.text { at = day(4) },
      })
      :workspace()
    local names = found(ws, { newest_first = true })
    assert.same(
      { "2020", "late-key", "comment", "2030" },
      { names[1]:sub(1, 4), names[2], names[3], names[4]:sub(1, 4) }
    )
  end)

  it("finds a record however it was saved", function()
    local repo, count = Repo.new(), 0
    for _, text in pairs(saved(records.text { files = { "ř.md", "b" }, more = "branch: main\n# worker: ann" })) do
      count = count + 1
      repo:write { [records.SESSIONS .. "/" .. count .. ".md"] = text }
    end
    assert.equal(count, #found(repo:workspace(), { paths = { "ř.md" }, branch = "main", worker = "ann" }))
    assert.equal(count, #found(repo:workspace(), { branch = "main" }))
  end)

  it("warns once of each unreadable record, and gives the rest", function()
    local repo = Repo.new():write {
      [records.SESSIONS .. "/cut.md"] = records.text({ at = day(2), files = { "other" } }):match("^(.-other\n)"),
      [records.SESSIONS .. "/good.md"] = records.text { at = day(1), files = { "a" } },
      [records.SESSIONS .. "/prose.md"] = "no record",
      [records.SESSIONS .. "/context.md"] = "---\nschema: context/v1\n---\n",
    }
    repo:sh("mkfifo " .. records.SESSIONS .. "/pipe.md")
    for _, query in ipairs { {}, { newest_first = true, limit = 1 }, { paths = { "a" } } } do
      local warned = {}
      function query.on_warning(warning)
        warned[#warned + 1] = warning.file:match("[^/]*$")
      end
      assert.same({ "good" }, found(repo:workspace(), query))
      table.sort(warned)
      assert.same({ "cut.md", "pipe.md", "prose.md" }, warned)
    end
  end)

  it("parses a record once, and only when its turn comes", function()
    local ws = Repo.new()
      :write({
        [records.SESSIONS .. "/a.md"] = records.text { at = day(1), files = { "a" } },
        [records.SESSIONS .. "/b.md"] = records.text { at = "'" .. day(2) .. "' # quoted", files = { "b" } },
        [records.SESSIONS .. "/c.md"] = records.text({ at = day(3), files = { "c" } }):gsub("\n", "\r\n"),
      })
      :workspace()
    local parse, parsed = require("mjchanged.records.parse"), 0
    finally(function()
      package.loaded["mjchanged.records.parse"] = parse
    end)
    package.loaded["mjchanged.records.parse"] = function(bytes)
      parsed = parsed + 1
      return parse(bytes)
    end
    for query, count in pairs { [{}] = 3, [{ limit = 1 }] = 1, [{ paths = { "c" } }] = 1, [{ worker = "x" }] = 0 } do
      parsed = 0
      assert.equal(count, #found(ws, query))
      assert.equal(count, parsed)
    end
  end)

  it("passes over no record that the parser would have matched #threads", function()
    random.seed(13)
    local PIECES =
      { "a", "b", "a/", "b/", "7", " ", "#", "'", '"', ": ", "\\", "\n", "é", "\xff", "[", "!", "-", "\t" }
    local function word()
      return random.text(1, 2, PIECES)
    end
    -- As people and older tools write a value, rather than as we do.
    local SPELLINGS = {
      "%s",
      "%s",
      "%s  ",
      "'%s'",
      '"%s"',
      "%s # why",
      "[%s]",
      "\n  - %s",
      "\n- %s",
      ">\n  %s",
      "\n  %s",
      "\n# why\n  %s",
    }
    local function by_hand(key)
      return key .. ": " .. random.pick(SPELLINGS):format(word()) .. "\n"
    end
    local repo = Repo.new()
    for n = 1, 600 do
      local dated = { "created_at", time.format(1.7e9 + math.random(300)), style = "plain" }
      local text = n % 2 == 0
          and emit.record({ dated, { "branch", word() } }, { files = random.list(0, 2, word), counts = {} }, {
            { "worker", word() },
          }, "")
        or "---\n"
          .. emit.fields { dated }
          .. ("# padding\n"):rep(random.pick { 0, math.random(95, 100) }) -- to the end of what is read first
          .. by_hand("branch")
          .. by_hand("changed_files")
          .. by_hand(random.pick { "# worker", "worker", "owner" })
          .. "---\n"
      repo:write { [("%s/%03d.md"):format(records.SESSIONS, n)] = text }
    end
    local ws, matched = repo:workspace(), 0
    local all = records.all(ws)
    for _ = 1, 20 do
      for _, query in ipairs { { branch = word() }, { worker = word() }, { paths = { word() } } } do
        local matches, expected = require("mjchanged.records.query").matcher(query), {}
        for _, record in ipairs(all) do
          if matches(record) then
            expected[#expected + 1] = name_of(record)
          end
        end
        assert.same(expected, found(ws, query))
        query.brief = true
        assert.same(expected, found(ws, query))
        matched = matched + #expected
      end
    end
    assert.is_true(matched > 300, matched)

    local briefs = 0
    for i, record in ipairs(records.all(ws, { brief = true })) do
      if record.changed_count then
        assert.equal(#all[i].changed_files, record.changed_count)
        all[i].changed_count, all[i].changed_files, all[i].fields.changed_files = record.changed_count, nil, nil
        briefs = briefs + 1
      end
      assert.same(all[i], record)
    end
    assert.is_true(briefs > 300, briefs)
  end)
end)

for _, backend in ipairs { "native", "command" } do
  describe("the latest record, on the " .. backend .. " back end,", function()
    it("is this branch's, and says where HEAD is now", function()
      local repo = Repo.new()
      local ws = repo:write({ [".git/info/exclude"] = ".ai\n" }):workspace { backend = backend }
      local function latest(query)
        local record = assert(ws:latest(query))
        return { record.body, record.relation, record.commits_since }
      end
      expect.failure("missing", "no record on the branch", ws:latest())
      assert(ws:write("handover", { body = "unborn\n" }))
      assert.same({ "unborn\n", "exact", 0 }, latest())
      repo:commit():commit()
      assert(ws:write("checkpoint", { body = "second\n" }))
      assert.same({ "second\n", "exact", 0 }, latest())
      assert.same({ "unborn\n", "advanced", 2 }, latest { kind = "handover" })

      repo:sh("git checkout -q --detach")
      expect.failure("missing", "DETACHED", ws:latest())
      assert(ws:write("checkpoint", { body = "detached\n" }))
      assert.same({ "detached\n", "exact", 0 }, latest())
      repo:sh("git checkout -q - && git commit -q --allow-empty -m more")
      assert.same({ "second\n", "advanced", 1 }, latest())
      repo:sh("git reset -q --hard HEAD~2")
      assert.same({ "second\n", "diverged" }, latest())
    end)

    it("has a relation only to a commit that is here", function()
      local repo = Repo.new { "a" }
      local ws, path = repo:workspace { backend = backend }, records.SESSIONS .. "/a.md"
      for head, relation in pairs {
        [repo:head():sub(1, 7)] = "exact",
        [("1"):rep(40)] = "unknown",
        HEAD = "unknown",
        ["[a, b]"] = "unknown",
      } do
        repo:write { [path] = records.text { head = head } }
        assert.equal(relation, assert(ws:record(path)).relation, head)
      end
    end)
  end)
end
