-- The Markdown report, through GitHub's own renderer with its extensions, and with raw HTML allowed.
local expect = require("spec.support.expect")
local markdown = require("mjchanged.report.markdown")
local quoting = require("mjchanged.util.quoting")
local random = require("spec.support.random")
local review = require("spec.support.review")
local shell = require("spec.support.shell")

local CMARK = "cmark-gfm --unsafe -e table -e autolink -e strikethrough -e tasklist -e footnotes"

local function escaped(text)
  return (text:gsub('[&<>"]', { ["&"] = "&amp;", ["<"] = "&lt;", [">"] = "&gt;", ['"'] = "&quot;" }))
end

local function render(report)
  return shell.must(CMARK, { stdin = markdown(report) })
end

-- GitHub finds mentions, references, emoji and formulas in the rendered text that is outside code.
local function outside_code(report)
  return (render(report):gsub("<code>[^<]*</code>", "<code/>"))
end

describe("the Markdown report, rendered,", function()
  local report

  before_each(function()
    local ws <close> = review.hostile():workspace()
    report = assert(ws:report { since = "main" })
  end)

  it("shows each hostile path and worker as it is", function()
    local rendered = render(report)
    for _, words in ipairs(review.HOSTILE) do
      expect.contains(rendered, "<code>" .. escaped(quoting.printable(words)) .. "</code></td>")
      expect.contains(rendered, "by <code>" .. escaped(quoting.printable(words)) .. "</code>")
    end
  end)

  it("is the same outside code, whatever the paths, workers, notes and rules are", function()
    local function set_all(make)
      for _, session in ipairs(report.sessions) do
        session.worker, session.notes = make(), { "x" .. make() .. "\n" .. make() }
        session.model, session.hand_edited[1] = session.model and make(), session.hand_edited[1] and make()
        session.files[1].path = make()
      end
      for _, group in ipairs(report.left_out.rules) do
        group.rule.pattern, group.rule.file = make(), make()
      end
    end
    local hostile = outside_code(report)
    assert.is_nil(hostile:gsub("<[^>]*>", ""):find("[@#$]"))
    set_all(function()
      return "plain"
    end)
    local plain = outside_code(report)
    assert.equal(plain, hostile)

    local pieces = { "`", "``", "```", "|", "\\", " ", "\t", "\r", "*", "<b>", "@a", "$", "[", "](x)", "%s", "é", "&" }
    random.seed(21)
    for _ = 1, 100 do
      set_all(function()
        return random.text(1, 8, pieces)
      end)
      assert.equal(plain, outside_code(report))
    end
  end)
end)
