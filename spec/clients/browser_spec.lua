-- The HTML report in Chromium.
local Browser = require("spec.support.browser")
local expect = require("spec.support.expect")
local quoting = require("mjchanged.util.quoting")
local review = require("spec.support.review")

local SHOWN_FILES = [[Array.from(document.querySelectorAll(".file summary code"))
  .filter(name => name.checkVisibility()).map(name => name.textContent)]]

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

  it("narrows its diff to one session, and widens it again, by keyboard", function()
    browser:open(shop)
    local all = browser:evaluate(SHOWN_FILES)
    assert.equal(10, #all)
    choose("Go to the diff")
    choose("Session 3")
    assert.same({ "shop/coupon.go", "shop/expiry.go" }, browser:evaluate(SHOWN_FILES))
    choose("Session 2")
    assert.same(
      { "api/cart.pb.go", "web/cart/Coupon.test.tsx", "web/cart/Coupon.tsx", "web/cart/Total.tsx" },
      browser:evaluate(SHOWN_FILES)
    )
    choose("No session")
    assert.same({ "docs/prices.md" }, browser:evaluate(SHOWN_FILES))
    choose("All")
    assert.same(all, browser:evaluate(SHOWN_FILES))
  end)

  it("leads by keyboard from a session's list to a file's folded diff", function()
    browser:open(shop)
    browser:evaluate([[document.querySelectorAll(".file").forEach(fold => fold.open = false)]])
    choose("4 files")
    choose("shop/cart.go")
    expect.contains(browser:evaluate([[document.querySelector(".file[open]").innerText]]), "+\treturn c.Coupon.Apply")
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
      expect.contains(shown, quoting.printable(quoting.path(words)))
      expect.contains(shown, "+" .. quoting.printable(words:match("[^\n]*")))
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
