local dkjson = require("dkjson")
local json = require("mjchanged.cli.json")

describe("the command line's JSON", function()
  it("spells each character as dkjson does", function()
    for first = 0, 0x10fff, 0x100 do
      local points = {}
      for point = first, first + 0xff do
        points[#points + 1] = (point < 0xd800 or point > 0xdfff) and point or 0x20
      end
      local text = utf8.char(table.unpack(points)) .. "\\/\\\\//"
      assert.equal(dkjson.encode(text), json(text))
    end
  end)

  it("keeps numbers whole, and keys in order", function()
    assert.equal(
      '{"a":[1,9007199254740993,1798700000.0,0.5],"b":false,"counts":{},"d":[]}',
      json { d = {}, counts = {}, b = false, a = { 1, 9007199254740993, 1798700000.0, 0.5 } }
    )
  end)
end)
