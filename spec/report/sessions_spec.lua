-- Whose lines the report says they are.
local expect = require("spec.support.expect")
local review = require("spec.support.review")

local lines, turn, commit = review.lines, review.turn, review.commit

local ANN, BOB = { key = "ann", model = "large" }, { key = "bob" }

local function report_of(repo, format, backend)
  local ws <close> = repo:workspace { backend = backend }
  return assert(ws:report { since = "main", format = format })
end

-- Such as "ann=2 bob=1 none=3". They must add up.
local function counts(report)
  local words, total = {}, report.unnamed.lines
  for i, session in ipairs(report.sessions) do
    words[i], total = session.worker .. "=" .. session.lines, total + session.lines
  end
  assert.equal(report.work.added or 0, total)
  return table.concat(words, " ") .. " none=" .. report.unnamed.lines
end

local function append(repo, path, more)
  return { [path] = repo:read(path) .. more }
end

describe("a report's sessions", function()
  local repo

  before_each(function()
    repo = review.branch { a = lines("a", 20), b = lines("b", 20) }
  end)

  for _, backend in ipairs { "native", "command" } do
    it("are conversations, whose lines add up with those of no session, on the " .. backend .. " back end", function()
      commit(turn(repo, ANN, append(repo, "a", lines("first", 3)), "One."))
      commit(turn(repo, BOB, { a = repo:read("a"):gsub("first 2", "bob's") }))
      turn(repo, ANN, append(repo, "a", lines("second", 2)), "Two.")
      commit(repo:write { a = repo:read("a"):gsub("a 5\n", "  a 5\n") .. "by hand\n" })
      local report = report_of(repo, nil, backend)
      assert.equal("ann=4 bob=1 none=2", counts(report))
      local ann = report.sessions[1]
      assert.same({ 2, "large", { "One.", "Two." }, "One.\n\nTwo." }, { #ann.records, ann.model, ann.notes, ann.note })
      assert.is_string(ann.conversation)
      assert.same({
        { first = 5, last = 5 },
        { first = 21, last = 21, session = 1, model = "large", notes = { 1 } },
        { first = 22, last = 22, session = 2 },
        { first = 23, last = 23, session = 1, model = "large", notes = { 1 } },
        { first = 24, last = 25, session = 1, model = "large", notes = { 2 } },
        { first = 26, last = 26 },
      }, report.work.files[1].hunks)
    end)
  end

  it("are uncertain of a line that was reverted and typed again", function()
    commit(turn(repo, ANN, append(repo, "a", "again\n")))
    repo:sh("git revert --no-edit HEAD; echo again >>a; git commit -qam again")
    assert.is_true(report_of(repo).work.files[1].hunks[1].uncertain)
    repo:sh("git reset -q --hard HEAD~; git revert --no-edit HEAD")
    assert.same({ { first = 21, last = 21, session = 1, model = "large" } }, report_of(repo).work.files[1].hunks)
  end)

  it("have a note once, though two records hold it", function()
    turn(repo, ANN, { a = "new a\n", b = "new b\n" }, "Both.")
    repo:sh("git add a; mjchanged -q attach; git commit -qm a")
    local ann = report_of(commit(repo)).sessions[1]
    assert.same({ 2, { "Both." } }, { #ann.records, ann.notes })
  end)

  it("include the open ones, unless there is a 'to'", function()
    turn(repo, ANN, append(repo, "a", "open\n"))
    local report = report_of(repo)
    assert.same({ "ann=1 none=0", true }, { counts(report), report.sessions[1].waiting })
    assert.same({}, repo:json("report --since main --to HEAD").sessions)
  end)

  it("keep the files that they made, through later renames", function()
    commit(turn(repo, ANN, { new = lines("new", 20), picture = "\0" }))
    repo:sh("git mv new newer; git mv picture drawing; git commit -qm one; git mv newer z; echo more >>z")
    local report = report_of(commit(repo))
    assert.same({ "ann=20 none=1", 2, 0 }, { counts(report), report.sessions[1].count, report.unnamed.count })
  end)

  it("keep the lines of a moved file whose old name is used again, but not those of a copy", function()
    commit(turn(repo, ANN, append(repo, "a", lines("ann's", 2))))
    repo:sh("git mv a z; echo new >a")
    assert.equal("ann=2 none=21", counts(report_of(commit(repo))))
    repo:sh("cp z copy")
    assert.equal("ann=2 none=43", counts(report_of(commit(repo))))
  end)

  it("are in the order in which they started, not that in which their records were made", function()
    local early = review.record(1, { worker = "early" }):gsub("created_at: 2026%-03", "created_at: 2026-04")
    local store = require("spec.support.records").SESSIONS
    repo:write { [store .. "/1.md"] = early, [store .. "/2.md"] = review.record(2, { worker = "late" }) }
    assert.equal("early=0 late=0 none=0", counts(report_of(repo:commit())))
  end)

  it("give each model of one conversation its own share", function()
    commit(turn(repo, ANN, append(repo, "a", lines("large", 3))))
    commit(turn(repo, { key = "ann", model = "small" }, append(repo, "b", "small\n")))
    expect.contains(report_of(repo, "markdown").text, "| `ann` | `large` | 3 | 75% |\n| `ann` | `small` | 1 | 25% |\n")
  end)
end)

describe("a hand edit", function()
  local OLD = lines("generated", 20)
  local repo

  before_each(function()
    repo = review.branch { ["gen/a"] = OLD, [".gitattributes"] = "gen/** merge=derived -diff\n" }
    turn(repo, ANN, { ["gen/a"] = OLD .. "the edit\n", work = "work\n" })
  end)

  local function expect_shown(path, line)
    local report = report_of(repo, "html")
    assert.same(
      { 1, path, { "gen/a" } },
      { #report.hand_edited, report.hand_edited[1].file.path, report.sessions[1].hand_edited }
    )
    expect.contains(report.text, ("The diff has 1 line of that edit, from line %d."):format(line or 21))
    local id = report.text:match('<li><a href="#(%w+)">')
    assert.matches('<ins id="' .. id .. '">[^\n]-<code>%+the edit</code>', report.text)
    assert.equal("ann=1 none=0", counts(report))
  end

  it("is shown as text under `-diff`, while its session is open and once it is committed", function()
    expect_shown("gen/a")
    commit(repo)
    expect_shown("gen/a")
  end)

  it("is shown past the cut", function()
    commit(commit(repo):write { ["gen/a"] = lines("generated again", 15000) .. repo:read("gen/a") })
    expect_shown("gen/a", 15021)
    expect.contains(report_of(repo, "html").text, "cut for length")
  end)

  it("is shown where its file was moved", function()
    commit(repo):sh("git mv gen/a gen/b; git commit -qm move")
    expect_shown("gen/b")
  end)

  it("is said to be gone once its file is generated again, or deleted", function()
    for _, script in ipairs { "seq 5 >gen/a", "rm gen/a" } do
      commit(repo):sh(script)
      expect.contains(report_of(repo, "markdown").text, "edited it by hand. The lines that it wrote there are gone.")
    end
  end)

  it("is not said to be gone where it only removed lines, or is binary", function()
    for _, content in ipairs { OLD:gsub("generated 7\n", ""), "\0" } do
      repo = review.branch { ["gen/a"] = OLD, [".gitattributes"] = "gen/** merge=derived\n" }
      local report = report_of(commit(turn(repo, ANN, { ["gen/a"] = content })), "markdown")
      assert.is_nil(report.hand_edited[1].gone)
      expect.contains(report.text, "edited it by hand. No added line is recorded")
    end
  end)

  it("to a path of `out.paths` is not called generated", function()
    repo = review.branch { "vendor/a", [repo.SCOPE] = "out:\n  paths:\n    - vendor/**\n" }
    review.commit_session(repo:write { "vendor/a" }, { hand_edited = { "vendor/a" } })
    local printed = report_of(repo, "markdown").text
    expect.contains(printed, "`vendor/a` is left out (`.ai/repo/scope.yaml:3`), but session 1 edited it by hand.")
    expect.contains(printed, "No added line is recorded")
  end)
end)

describe("--format agent-trace", function()
  it("is one record, with each conversation's ranges at the revision", function()
    local repo = review.branch { "gone", a = lines("a", 5) }
    turn(repo, ANN, { a = "one\ntwo\n" .. lines("a", 5) .. "three\n" })
    repo:write(append(repo, "a", "by hand\n")):write({ ["bad\255"] = "text\n" }):sh("rm gone")
    local trace = commit(repo):json("report --since main --format agent-trace")
    assert.matches("^" .. ("xxxxxxxx%-xxxx%-4xxx%-8xxx%-xxxxxxxxxxxx"):gsub("x", "[0-9a-f]") .. "$", trace.id)
    assert.matches("^%d%d%d%d%-%d%d%-%d%dT%d%d:%d%d:%d%dZ$", trace.timestamp)
    local function unknown(line)
      return { contributor = { type = "unknown" }, ranges = { { start_line = line, end_line = line } } }
    end
    local by_ann = {
      url = "urn:mjchanged:conversation:" .. report_of(repo).sessions[1].conversation,
      contributor = { type = "ai", model_id = "large" },
      ranges = { { start_line = 1, end_line = 2 }, { start_line = 8, end_line = 8 } },
    }
    assert.same({
      version = "0.1.0",
      id = trace.id,
      timestamp = trace.timestamp,
      vcs = { type = "git", revision = repo:head() },
      tool = { name = "mjchanged", version = require("mjchanged").version },
      files = {
        { path = "a", conversations = { unknown(9), by_ann } },
        { path = '"bad\\377"', conversations = { unknown(1) } },
      },
    }, trace)
  end)

  it("claims no revision for uncommitted lines, and no author for uncertain ones, which count once", function()
    local repo = review.branch { "a" }
    local Agent = require("spec.support.agent")
    local ends = { Agent.start(repo, "ann"):begin(), Agent.start(repo, "bob"):begin() }
    repo:write { b = "either's\n" }
    ends[1]()
    ends[2]()
    assert.matches("none=0$", counts(report_of(repo)))
    expect.contains(report_of(repo, "markdown").text, " | 1 (1 uncertain) | 100% |\n| No session |  | 0 | 0% |")
    local trace = report_of(repo, "agent-trace").trace
    assert.is_nil(trace.vcs)
    assert.same(
      { { start_line = 1, end_line = 1, contributor = { type = "unknown" } } },
      trace.files[1].conversations[1].ranges
    )
  end)
end)
