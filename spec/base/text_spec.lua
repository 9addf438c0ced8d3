local expect = require("spec.support.expect")
local random = require("spec.support.random")
local saved = require("spec.support.saved")
local shell = require("spec.support.shell")
local text = require("mjchanged")._internal.text

describe("base64", function()
  local function from_base64(encoded)
    return require("mjchanged")._internal.records.parse("---\nkey: !!binary " .. encoded .. " \n---\n", nil, {}).key
  end

  it("is that of coreutils, both ways, at every remainder", function()
    random.seed(1)
    for _, length in ipairs { 1, 2, 3, 4, 5, 4000 } do
      local bytes = random.text(length, length, function()
        return string.char(math.random(0, 255))
      end)
      local encoded = shell.must("base64 -w 0", { stdin = bytes })
      assert.same({ encoded, bytes }, { text.to_base64(bytes), from_base64(encoded) })
    end
  end)

  it("leaves other text as it is", function()
    for _, other in ipairs { "Z", "Z/8=Z", "Z-8=", "====", ("A"):rep(4001) } do
      assert.equal("!!binary " .. other, from_base64(other))
    end
  end)
end)

describe("composing", function()
  it("joins marks in any script and any order", function()
    assert.equal("ř 한 ậ ᾂ", text.compose("r\u{30c} \u{1112}\u{1161}\u{11ab} a\u{302}\u{323} ᾂ"))
  end)

  it("has room for the text that decomposes the most", function()
    assert.equal(("ΐ"):rep(2040) .. "é", text.compose(("ΐ"):rep(2040) .. "e\u{301}"))
  end)

  it("leaves text that is empty, is not UTF-8, or is longer than a path", function()
    for _, left in ipairs { "", "e\u{301}\xff", "e" .. ("\u{301}\u{323}"):rep(250000) } do
      assert.is_true(text.compose(left) == left)
    end
  end)
end)

describe("decoding", function()
  it("has room for UTF-16 that grows the most", function()
    local wide = ("語"):rep(1000)
    assert.equal(wide, text.decode(saved(wide)["UTF-16BE"]))
    assert.equal("", text.decode("\xff\xfe"))
  end)

  for bytes, words in pairs {
    ["a\0b\0"] = "UTF-16 with no byte-order mark",
    ["\0a\0b"] = "UTF-16 with no byte-order mark",
    ["\xff\xfe\0\0a\0\0\0"] = "a NUL byte",
    ["\xff\xfea\0b"] = "half a character",
    ["\xfe\xff\xd8\x00\0a"] = "unpaired surrogate",
    ["\xfe\xff\xdc\x00\0a"] = "unpaired surrogate",
  } do
    it("names the cause: " .. words, function()
      expect.failure("invalid", words, text.decode(bytes))
    end)
  end
end)
