-- The HTML report in Chromium.
local Browser = require("spec.support.browser")
local expect = require("spec.support.expect")
local quoting = require("mjchanged.util.quoting")
local review = require("spec.support.review")

local SHOWN_FILES = [[Array.from(document.querySelectorAll(".file > summary > code"))
  .filter(name => name.checkVisibility()).map(name => name.textContent)]]

local SHOWN_LINES = [[Array.from(document.querySelectorAll(".hunk ins"))
  .filter(line => line.checkVisibility()).map(line => line.innerText.replace(/\s+/g, " "))]]

local TAGS = [[Array.from(new Set(Array.from(document.querySelectorAll("*"), node => node.localName))).sort()]]

local ATTRIBUTES = [[Array.from(new Set(Array.from(document.querySelectorAll("*"))
  .flatMap(node => node.getAttributeNames()))).filter(name => name != "open").sort()]]

local OPEN_ALL = [[document.querySelectorAll("details").forEach(fold => fold.open = true)]]

describe("the HTML report", function()
  local browser, shop, hostile

  setup(function()
    browser = Browser.start()
    shop = review.shop():mj("report --since main --format html").out
    hostile = review.hostile():mj("report --since main --format html").out
  end)

  teardown(function()
    browser:close()
  end)

  -- Presses Tab until the focus is on something that says `words`, and then Enter.
  local function choose(words)
    for _ = 1, 100 do
      browser:press("Tab")
      if browser:evaluate("document.activeElement.innerText"):find(words, 1, true) == 1 then
        assert.equal("solid", browser:evaluate("getComputedStyle(document.activeElement).outlineStyle"))
        return browser:press("Enter")
      end
    end
    error("the keyboard does not reach " .. words)
  end

  local function text_of(selector)
    return browser:evaluate(([[Array.from(document.querySelectorAll(%q))
      .filter(node => node.checkVisibility()).map(node => node.innerText).join("|")]]):format(selector))
  end

  local function is_on_screen(selector)
    return browser:evaluate(([[{ const box = document.querySelector(%q).getBoundingClientRect()
      box.top >= 0 && box.bottom <= innerHeight && box.left >= 0 && box.right <= innerWidth }]]):format(selector))
  end

  it("narrows its diff to one session, under its worker and note, and widens it again, by keyboard", function()
    browser:open(shop)
    local all = browser:evaluate(SHOWN_FILES)
    assert.equal(9, #all)
    choose("Go to the diff")
    choose("3 claude-code")
    assert.same({ "shop/coupon.go", "shop/expiry.go" }, browser:evaluate(SHOWN_FILES))
    assert.matches("^3 claude%-code claude%-opus%-4%-5\n.*Expire coupons at midnight[^|]*$", text_of(".only"))
    choose("2 codex")
    assert.same({ "api/cart.pb.go", "web/cart/Coupon.tsx", "web/cart/Total.tsx" }, browser:evaluate(SHOWN_FILES))
    choose("No session")
    assert.same({ "docs/prices.md", "shop/coupon.go" }, browser:evaluate(SHOWN_FILES))
    choose("All")
    assert.same({ all, "" }, { browser:evaluate(SHOWN_FILES), text_of(".only") })
  end)

  it("shows only a session's hunks, with each line's number and label, and those that may be its removals", function()
    local old = review.lines("line", 60)
    local repo = review.branch { a = old }
    review.turn(repo, { key = "ann" }, { a = "by ann\n" .. old })
    review.turn(repo, { key = "bob" }, { a = "by ann\n" .. old:gsub("line 20\n", "%0by bob\nand more\n") })
    repo:write { a = repo:read("a"):gsub("line 40\n", "") .. "by hand\n" }
    browser:open(repo:mj("report --format html").out)
    local by_ann, by_bob, by_hand = "1 1 ann +by ann", "22 2 bob +by bob", "63 – No session +by hand"
    assert.same({ by_ann, by_bob, "23 2 +and more", by_hand }, browser:evaluate(SHOWN_LINES))
    local colours = [[new Set(Array.from(document.querySelectorAll(".hunk ins > :nth-child(3)"),
      label => getComputedStyle(label).backgroundColor)).size]]
    assert.equal(3, browser:evaluate(colours))
    choose("1 ann")
    assert.same({ { by_ann }, "-line 40" }, { browser:evaluate(SHOWN_LINES), text_of(".hunk del code") })
    choose("No session")
    assert.same({ { by_hand }, "-line 40" }, { browser:evaluate(SHOWN_LINES), text_of(".hunk del code") })
  end)

  for _, width in ipairs { 360, 1100 } do
    it("opens a line's own note by one key, and stays narrowed, at a width of " .. width, function()
      browser:open(shop, { width = width })
      browser:evaluate([[location.hash = "s1"; document.querySelectorAll(".file.by1 button")[3].focus()]])
      local narrowed = browser:evaluate(SHOWN_FILES)
      browser:press("Enter")
      assert.matches("^Add coupons to the cart[^|]*$", text_of(":popover-open blockquote"))
      assert.is_true(is_on_screen(":popover-open"))
      browser:press("Escape")
      assert.same({ "", 4, narrowed }, { text_of(":popover-open"), #narrowed, browser:evaluate(SHOWN_FILES) })
    end)
  end

  it("leads by keyboard from a session's list to a file's folded diff, narrowed to that session", function()
    browser:open(shop)
    browser:evaluate([[document.querySelectorAll(".file").forEach(fold => fold.open = false)]])
    choose("4 files")
    choose("shop/cart.go")
    expect.contains(text_of(".file[open]"), "+\treturn c.Coupon.Apply")
    choose("shop/coupon.go")
    assert.equal(4, #browser:evaluate(SHOWN_FILES))
  end)

  it("leads from an alert to the line that was edited by hand", function()
    browser:open(shop)
    choose("api/cart.pb.go")
    expect.contains(text_of("ins:target"), "Coupon *string")
    assert.is_true(is_on_screen(":target"))
  end)

  it("keeps a rule's heading over its files", function()
    browser:open(shop)
    browser:evaluate(
      OPEN_ALL .. [[; document.querySelector(".rule li:nth-child(46)").scrollIntoView({ block: "end" })]]
    )
    assert.is_true(is_on_screen(".rule:has(li:nth-child(46)) > summary"))
  end)

  it("shows text as it is, and line ends where they differ", function()
    local repo = review.branch { crlf = "one\r\n", ends = "one\r\n" }
    repo:write { crlf = "two\r\n", ends = "one\n", ["two  spaces"] = "a  ##[b]\n" }
    browser:open(repo:mj("report --format html").out)
    assert.equal("-one|+two|-one⟨CR⟩|+one|+a  ##[b]", text_of(".hunk code"))
    assert.equal("crlf|ends|two  spaces", text_of(".file > summary > code"))
  end)

  it("keeps the choice among 40 sessions to one row on a phone", function()
    local repo = review.branch { "README" }
    for i = 1, 40 do
      review.commit_session(repo:write { "file" .. i }, { worker = "claude-code", files = { "file" .. i } })
    end
    browser:open(repo:mj("report --since main --format html").out, { width = 360 })
    assert.equal(42, browser:evaluate([[document.querySelectorAll("nav a").length]]))
    assert.is_true(browser:evaluate([[document.querySelector("nav").offsetHeight]]) < 50)
    assert.equal(360, browser:evaluate("document.documentElement.scrollWidth"))
  end)

  it("fetches nothing and runs nothing, even with its policy turned off", function()
    browser:open(shop)
    local tags, attributes = browser:evaluate(TAGS), browser:evaluate(ATTRIBUTES)
    browser:call("Page.setBypassCSP", { enabled = true })
    finally(function()
      browser:call("Page.setBypassCSP", { enabled = false })
    end)
    local address = browser:open(hostile)
    browser:evaluate(OPEN_ALL)
    assert.same({ tags, attributes }, { browser:evaluate(TAGS), browser:evaluate(ATTRIBUTES) })
    assert.matches("files to review", browser:evaluate("document.title"))
    assert.same({ address }, browser.requests)
    local shown = browser:evaluate("document.body.textContent")
    for _, words in ipairs(review.HOSTILE) do
      expect.contains(shown, quoting.visible(words))
      expect.contains(shown, "+" .. quoting.visible(words:match("[^\n]*")))
    end

    -- The same checks do see markup that takes effect.
    browser:open(hostile .. review.HOSTILE[2])
    assert.same({ 2, "ran" }, { #browser.requests, browser:evaluate("document.title") })
  end)

  it("has a policy that would stop a script", function()
    browser:open(shop .. review.HOSTILE[1])
    assert.matches("files to review", browser:evaluate("document.title"))
  end)

  it("fits a phone's width", function()
    for _, page in ipairs { shop, hostile } do
      browser:open(page, { width = 360 })
      browser:evaluate(OPEN_ALL)
      assert.equal(360, browser:evaluate("document.documentElement.scrollWidth"))
    end
  end)

  it("follows the reader's choice of light or dark", function()
    local function brightness(dark)
      browser:open(shop, { dark = dark })
      return tonumber(browser:evaluate("getComputedStyle(document.body).backgroundColor"):match("%d+"))
    end
    assert.is_true(brightness(true) < 40 and brightness(false) > 240)
  end)
end)
