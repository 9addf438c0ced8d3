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
  it("give the size, the hand edits, the sessions, the unnamed work and the rules, in that order", function()
    local report = report_of(review.shop())
    for _, printed in ipairs { markdown(report), html(report) } do
      expect_in_order(printed, {
        "9 files to review, 50 left out",
        "4 commits since",
        "api/cart.pb.go",
        "session 2 edited it by hand",
        "claude-code",
        "2026-03-02 09:50 UTC · 23 min",
        "A coupon applies before tax",
        "shop/coupon_test.go",
        "may be someone else's",
        "Work that no session names",
        "docs/prices.md",
        "web/client/**",
        ".gitattributes:2",
      })
    end
  end)

  it("say whose the lines are, whose the unnamed work may be, and how many records are left out", function()
    local report = report_of(review.shop())
    for _, printed in ipairs { markdown(report), html(report) } do
      expect_in_order(printed, { "50 left out, including 3 records", "whoever made them", "still open" })
    end
  end)

  it("say that nothing has changed", function()
    local repo = review.branch { "a" }
    assert.matches("^## Nothing has changed\n\n[^\n]*`%-%-since REV`.\n$", repo:mj("report").out)
    expect.contains(repo:mj("report --since main --format html").out, "<h1>Nothing has changed</h1>")
  end)

  it("hold no control character and no invalid UTF-8, and Markdown no command for a CI runner", function()
    local report = report_of(review.hostile())
    for _, printed in ipairs { markdown(report), html(report) } do
      assert.is_number(utf8.len(printed))
      assert.is_nil(printed:find("[\0-\8\11-\31\127]"))
      expect.lacks(printed, "\u{202e}")
      expect.lacks(printed, "##[")
    end
    assert.is_nil(markdown(report):find("\n *::"))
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
      "| `d12/` | 12 |",
      "| `d4/` | 4 |",
      "| all the others | 7 |",
      "### Work\n\n<details><summary>79 files",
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
      local part = (printed .. "\n### "):match("\n### " .. section .. "\n(.-)\n### ")
      return occurrences(part, item) + tonumber(part:match("… and (%d+) more " .. noun))
    end
    assert.equal(150, total("Look at these first", "by hand", "item"))
    assert.equal(150, total("Sessions", "%*%*Session", "session"))
    assert.equal(150, total("Work that no session names", "| added |", "file"))
    assert.equal(300, total("Left out", "| added |", "file"))
    assert.equal(occurrences(printed, "<details>"), occurrences(printed, "</details>"))
  end)
end)

describe("HTML", function()
  it("cuts a huge diff, and counts what it cuts", function()
    local printed = html(report_of(review.branch({ "a" }):write { big = ("123456789\n"):rep(30000) }))
    local thousands, units = printed:match("… and (%d+),(%d+) more lines")
    assert.equal(30000, occurrences(printed, "<ins>%+123456789") + tonumber(thousands .. units))
  end)
end)
