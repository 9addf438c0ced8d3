local fingerprints = require("mjchanged")._internal.lines.fingerprints

describe("fingerprints", function()
  it("never change, since records hold them", function()
    for line, expected in pairs {
      [""] = "hXDi",
      ["a"] = "grGd",
      ["}"] = "93rt",
      ["return x + 1;"] = "kRm-",
      ["žluťoučký"] = "mPTI",
      ["\xff\x80"] = "MyoJ",
      [("x"):rep(1000)] = "cGln",
    } do
      assert.equal(expected, fingerprints(line .. "\n"))
    end
  end)

  it("are one for each line, however the file was saved", function()
    assert.equal("", fingerprints(""))
    for _, content in ipairs { "a\n\n}\n", "a\n\n}", "a\r\n\r\n}\r\n", "\u{feff}a\n\n}\n", "\ta \n  \n }\n" } do
      assert.equal("grGdhXDi93rt", fingerprints(content))
    end
  end)

  it("keep what git does not take for white space", function()
    for _, line in ipairs { "\fa", "\va", "\u{a0}a", "\u{feff}a" } do
      assert.not_equal("hXDigrGd", fingerprints("\n" .. line))
    end
  end)

  it("are absent for binary content, by git's test", function()
    assert.is_nil(fingerprints(("a"):rep(7999) .. "\0"))
    assert.equal(4, #fingerprints(("a"):rep(8000) .. "\0"))
  end)

  it("are absent past 4 MiB", function()
    assert.equal(4, #fingerprints(("a"):rep(4 << 20)))
    assert.is_nil(fingerprints(("a"):rep((4 << 20) + 1)))
  end)

  it("spread over their 24 bits", function()
    local seen, repeats = {}, 0
    for number = 1, 50000 do
      local fingerprint = fingerprints("x" .. number)
      repeats, seen[fingerprint] = repeats + (seen[fingerprint] or 0), 1
    end
    assert.near(75, repeats, 30) -- 50,000^2 / 2 / 2^24, as for random numbers
  end)
end)
