-- What the printers say. spec/clients has how a GFM renderer and a browser show it.
local expect = require("spec.support.expect")
local html = require("mjchanged.report.html")
local markdown = require("mjchanged.report.markdown")
local records = require("spec.support.records")
local review = require("spec.support.review")

local function report_of(repo)
  local ws <close> = repo:workspace()
  return assert(ws:report { since = "main", format = "html" })
end

local function expect_in_order(text, parts)
  local at = 1
  for _, part in ipairs(parts) do
    expect.contains(text:sub(at), part)
    at = text:find(part, at, true) + #part
  end
end

local function occurrences(text, pattern)
  return select(2, text:gsub(pattern, ""))
end

describe("both formats", function()
  it("give the shares, each conversation with its notes, the work of no session and the rules, in order", function()
    local report = report_of(review.shop())
    for _, printed in ipairs { markdown(report), html(report) } do
      expect_in_order(printed, {
        "8 files to review, 51 left out, including 4 records",
        "4 commits since",
        "claude-code",
        "claude-opus-4-5",
        "85",
        "61%",
        "gpt-5-codex",
        "31%",
        "No session",
        "8%",
        "61 lines · ",
        "A coupon applies before tax",
        "Test the rounding",
        "11 of ",
        "protoc was not installed",
        "Edited by hand: ",
        "api/cart.pb.go",
        "the work of a person",
        "docs/prices.md",
        "2 of ",
        "web/client/**",
        ".gitattributes:2",
      })
      expect_in_order(printed, { "Look at these first (1)", "session 2 edited it by hand", "Sessions" })
    end
  end)

  it("never round a share to none or to all", function()
    local repo = review.turn(review.branch { "a" }, { key = "ann" }, { b = review.lines("b", 999) }):write { "c" }
    expect_in_order(markdown(report_of(repo)), { "| `ann` |  | 999 | >99% |", "| No session |  | 1 | <1% |" })
  end)

  it("say of a record without fingerprints that its lines are not known", function()
    local repo = review.branch({ "a" }):write { "a" }
    local report = report_of(review.commit_session(repo, { files = { "a" }, uncertain = { "a" } }))
    for _, printed in ipairs { markdown(report), html(report) } do
      expect_in_order(
        printed,
        { "its lines are not recorded · 2026-03-02 09:50 UTC · 23 min", "may be someone else's" }
      )
    end
  end)

  it("escape only the characters of a name that need it", function()
    local report = report_of(review.branch({ "a" }):write { 'é "ü"', "é\u{202e}\255ü" })
    expect_in_order(markdown(report), { '`é "ü"`', "`é\\342\\200\\256\\377ü`" })
    expect_in_order(html(report), { ">é &quot;ü&quot;<", ">é\\342\\200\\256\\377ü<" })
  end)

  it("go deeper where one directory has nearly all the work", function()
    local repo = review.branch({ "a" }):write { "a" }
    for i = 1, 24 do
      repo:write { ("src/main/part%d/%d"):format(i % 12, i) }
    end
    local report = report_of(repo)
    expect.contains(markdown(report), "| `src/main/part1/` | 2 |")
    expect.contains(html(report), "<code>src/main/part1/</code></th>")
  end)

  it("say that nothing has changed", function()
    local repo = review.branch { "a" }
    assert.matches("^## Nothing has changed\n\n[^\n]*`%-%-since REV`.\n$", repo:mj("report").out)
    expect.contains(repo:mj("report --since main --format html").out, "<h1>Nothing has changed</h1>")
  end)

  it("hold no control character and no invalid UTF-8, and no command for a CI runner", function()
    local report = report_of(review.hostile())
    for _, printed in ipairs { markdown(report), html(report) } do
      assert.is_number(utf8.len(printed))
      assert.is_nil(printed:find("[\0-\8\11-\31\127]"))
      expect.lacks(printed, "\u{202e}")
      expect.lacks(printed, "##[")
      assert.is_nil(printed:find("\n *::"))
    end
  end)
end)

describe("Markdown", function()
  it("lists a little work openly, and sums up and folds more", function()
    local repo = review.branch({ "a" }):write { "a" }
    expect.contains(
      markdown(report_of(repo)),
      "### Work\n\n| File | Change | Lines |\n|:--|:--|--:|\n| `a` | modified |"
    )
    for i = 1, 12 do
      for j = 1, i do
        repo:write { ("d%d/deep/%d"):format(i, j) }
      end
    end
    expect_in_order(markdown(report_of(repo)), {
      "### Work\n\n<details><summary>79 files",
      "| `d12/` | 12 |",
      "| `d4/` | 4 |",
      "| all the others | 7 |",
    })
  end)

  it("fits a comment however much there is, and counts all that it cuts", function()
    local repo = review.branch { [".gitattributes"] = "*.gen merge=derived\n" }
    local long = ("é"):rep(100) .. "/" .. ("`|"):rep(100) .. "/"
    for i = 1, 150 do
      local fields = { worker = long:rep(9), note = (long .. "\n"):rep(30), files = { long .. i } }
      fields.hand_edited = { long .. i .. ".gen" }
      repo:write { long .. i, long .. i .. ".gen", long .. i .. ".unnamed" }
      repo:write { [("%s/%d.md"):format(records.SESSIONS, i)] = review.record(i, fields) }
    end
    local printed = markdown(report_of(repo:commit()))
    assert.is_true(#printed <= 65536 and #printed > 20000, #printed)
    local function total(section, item, noun)
      local part = (printed .. "\n### "):match("\n### " .. section .. "[^\n]*\n(.-)\n### ")
      return occurrences(part, item) + tonumber(part:match("… and (%d+) more " .. noun))
    end
    assert.equal(150, total("Look at these first", "by hand", "item"))
    assert.equal(150, total("Sessions", "%*%*Session", "session"))
    assert.equal(300, total("Work of no session", "| added |", "file"))
    assert.equal(300, total("Left out", "| added |", "file"))
    assert.equal(occurrences(printed, "<details>"), occurrences(printed, "</details>"))
  end)
end)

describe("HTML", function()
  it("shows the line ends of a diff that is cut before the lines that differ in them", function()
    local old = ("123456789\r\n"):rep(30000)
    local printed = html(report_of(review.branch({ big = old }):write { big = old:gsub("\r", "") }))
    expect.contains(printed, "<code>-123456789⟨CR⟩</code>")
  end)

  it("cuts a huge diff, and counts what it cuts", function()
    local printed = html(report_of(review.branch({ "a" }):write { big = ("123456789\n"):rep(30000) }))
    local thousands, units = printed:match("… and (%d+),(%d+) more lines")
    assert.equal(30000, occurrences(printed, "<code>%+123456789") + tonumber(thousands .. units))
  end)
end)
