local Repo = require("spec.support.repo")
local emit = require("mjchanged.records.emit")
local expect = require("spec.support.expect")
local internal = require("mjchanged")._internal
local parse = require("mjchanged.records.parse")
local random = require("spec.support.random")
local records = require("spec.support.records")
local saved = require("spec.support.saved")
local shell = require("spec.support.shell")
local time = require("mjchanged.util.time")

local function with_list(lines)
  return "---\ncreated_at: 2026-01-01T00:00:00Z\n" .. lines .. "\n---\n"
end

describe("records that share their strings", function()
  it("each keep their own paths, with more of them than there are slots", function()
    local seen = {}
    for _, first in ipairs { 1, 1, 35000 } do
      local paths = {}
      for n = first, first + 70000 do
        paths[#paths + 1] = ("d/"):rep(n % 1000 == 0 and 150 or n % 30) .. n
      end
      local record = parse(with_list("changed_files:\n  - " .. table.concat(paths, "\n  - ")), seen)
      assert.is_true(table.concat(paths, "\n") == table.concat(record.changed_files, "\n"))
    end
  end)
end)

describe("paths read back unchanged, through our reader and through a YAML parser,", function()
  it("from a real record", function()
    local names = {
      "true",
      "007",
      "a: b",
      "[id].tsx",
      "line\n---\nend",
      "caf\xe9",
      "x #1",
      "~",
      "1e3",
      "0x1F",
      "2026-01-01",
      "'q'",
      ' a "b" ',
      "é\u{2028}\u{85}",
      "-",
      "1:30",
      "No",
    }
    local repo = Repo.new({ "a" }):write(names)
    local written = repo:workspace():write("checkpoint")
    table.sort(names)
    assert.same(names, records.all(repo:workspace())[1].changed_files)
    assert.same(names, records.load(repo:read(written.path)).changed_files)
  end)

  it("for random names", function()
    random.seed(1)
    local PIECES = {
      "a",
      "src/",
      "1",
      "0",
      ".",
      "e",
      "x",
      "_",
      "null",
      "on",
      "---",
      "é",
      "\u{feff}",
      "\u{9b}",
      "\r",
      "\n",
      "\t",
      "\1",
      "\\305",
      "!!binary ",
    }
    for symbol in (" :#-?,[]{}&*!|>'\"%@`\\=<+~"):gmatch(".") do
      PIECES[#PIECES + 1] = symbol
    end
    for round = 1, 300 do
      local files = random.list(20, 20, function()
        return random.text(1, 4, PIECES) .. (round % 100 == 0 and "\xff" or "")
      end)
      local time_field = { "created_at", "2026-01-01T00:00:00Z", style = "plain" }
      local text = emit.record(
        { time_field },
        { files = files, counts = {} },
        { { "title", files[1] }, { "more", files } },
        "---\n"
      )
      local ours, theirs = assert(parse(text)), records.load(text)
      assert.same(
        { files, files[1], files, "---\n" },
        { ours.changed_files, ours.fields.title, ours.fields.more, ours.body }
      )
      assert.same({ files, files[1] }, { theirs.changed_files, theirs.title })
    end
  end)
end)

describe("the fast reading of lines", function()
  it("stops at exactly the lines that are not plain", function()
    for byte = 0, 255 do
      for _, shape in ipairs { "%s", "a%sb", "abcdefg%s", "%sabcdefghijk", "abcdefgh%sijklmnopq" } do
        local line = shape:gsub("%%s", { ["%s"] = string.char(byte) })
        local plain = not line:find('[\0-\31"\\\127-\255]') and not line:find("^[ '!]") and not line:find(" $")
        local list = {}
        internal.text.plain_lines(list, line .. "\n", 1, "\n")
        assert.equal(plain, list[1] == line, ("%q"):format(line))
      end
    end
  end)
end)

describe("the reader", function()
  it("takes the lists that older tools pasted in", function()
    local items =
      { "[id].tsx", "@types/a", "a: b", "x #1.md", "docs/", '"docs/\\305\\231.md"', '"half', "*.c", "'it''s'" }
    local record = parse(with_list("changed_files:\n  - " .. table.concat(items, "\n  - ")))
    assert.same(
      { "[id].tsx", "@types/a", "a: b", "x #1.md", "docs/", "docs/ř.md", '"half', "*.c", "it's" },
      record.changed_files
    )
    assert.is_false(record.stamped)
  end)

  for lines, files in pairs {
    ["changed_files:"] = {},
    ["changed_files: [] # none"] = {},
    ["changed_files: ~"] = {},
    ['changed_files: ""'] = {},
    ["changed_files:\n  - a\ntitle: a title\nand more\ntitle: two"] = { "a" },
    ["changed_files: [a, 'b c']"] = { "a", "b c" },
    ["changed_files: a"] = { "a" },
    ["changed_files:  \n- a  \n\n# one\n# two\n\t- b\nnested:\n  deep: [x]\ntext: |\n  - y"] = { "a", "b" },
  } do
    it(("reads %q"):format(lines), function()
      assert.same(files, assert(parse(with_list(lines))).changed_files)
    end)
  end

  for name, text in pairs(saved(records.text { files = { "ř.md", "b" }, stamped = true })) do
    it("reads a record the same with " .. name, function()
      local record = assert(parse(text))
      assert.same({ { "ř.md", "b" }, true, "A body.\n" }, { record.changed_files, record.stamped, record.body })
    end)
  end

  it("names the cause for UTF-16 with no mark", function()
    expect.contains(select(2, parse(saved(records.text {})["UTF-16LE"]:sub(3))), "UTF-16 with no byte-order mark")
  end)

  it("takes a stamp only from the front matter", function()
    assert.is_true(parse(with_list("changed_files: []\nchanged_files_excluded: 0")).stamped)
    assert.is_false(
      parse(with_list("changed_files:\n  - a # mjchanged/1 excluded=0") .. "# mjchanged/1 excluded=0\n").stamped
    )
  end)

  it("reads the mark above a stamp", function()
    local lines = "changed_files:\n  - a\n# declarations differ from head\n# mjchanged/1 excluded=0"
    for _, text in pairs(saved(with_list(lines))) do
      local record = parse(text)
      assert.same({ { "a" }, true, true }, { record.changed_files, record.stamped, record.declarations_differ })
    end
  end)

  for text, cause in pairs {
    ["just prose"] = "does not start with",
    ["\0\1\2\3\4"] = "binary data",
    ["---\ncreated_at: 2026-01-01T00:00:00Z\nchanged_files:\n  - a"] = "no closing",
    [with_list("Changed_Files: []")] = "another letter case",
    [with_list("head: a")] = "no 'changed_files'",
    [with_list("changed_files: []\nchanged_files:\n  - a")] = "line 4: duplicate key",
    [with_list("changed_files:\n<<<<<<< HEAD\n  - a")] = "line 4: an unresolved merge conflict",
    [with_list("changed_files:\n  - a\nb.txt")] = "line 5: neither a key nor an item",
    [with_list("changed_files:\n  - a\nhead: b\n  - c")] = "line 6: neither a key nor an item",
    [with_list("changed_files:\n  - a\n<id>.tsx")] = "line 5: neither a key",
    [with_list("changed_files: a\n\n.gitattributes")] = "line 5: neither a",
    [with_list("changed_files: []\ntitle: no closing line\n\nA body.\n\n")] = "line 6: neither a key",
    [with_list("changed_files:\n  a: b")] = "not a list of paths",
    ["---\ncreated_at: yesterday\nchanged_files: []\n---"] = "not a time",
  } do
    it("names the cause: " .. cause, function()
      local record, message = parse(text)
      assert.is_nil(record)
      expect.contains(message, cause)
    end)
  end

  it("gives every store's records oldest first, and nothing else", function()
    local repo = Repo.new():write {
      [records.SESSIONS .. "/a.md"] = records.text { at = "2026-01-01T12:00:00.5+02:00" },
      [records.SESSIONS .. "/b.md"] = "broken",
      [records.SESSIONS .. "/README.md"] = records.text {},
      [records.SESSIONS .. "/.tmp.c.md"] = records.text {},
      [records.SESSIONS .. "/d.md"] = "---\nschema: context/v1\n---\n",
      [records.CHECKPOINTS .. "/y.md"] = records.text { at = '"2026-01-01 11:00:00Z"' },
      [records.CHECKPOINTS .. "/z.md"] = records.text { at = "2026-01-01T10:00:00Z" },
    }
    local seen = {}
    for i, record in ipairs(records.all(repo:workspace())) do
      seen[i] = ("%s %s %s"):format(record.path:sub(-4), record.kind, record.created_at)
    end
    assert.same({
      "z.md checkpoint 2026-01-01T10:00:00Z",
      "a.md session 2026-01-01T10:00:00Z",
      "y.md checkpoint 2026-01-01T11:00:00Z",
    }, seen)
  end)

  it("keeps the order of records that are written within a second, across stores", function()
    local ws, written = Repo.new():workspace(), {}
    for i = 1, 12 do
      written[i] = ws:write(i % 3 == 0 and "handover" or "checkpoint", { body = "note" }).path
    end
    local read = {}
    for i, record in ipairs(records.all(ws)) do
      read[i] = record.path
    end
    assert.same(written, read)
  end)

  -- These files are the second promise: no change may stop them from being read so.
  for kind, files in pairs {
    checkpoint = { "007", "app/line\nbreak", "src/cart.c", "caf\xe9" },
    handover = {},
    followed = { "src/cart.c", "src/old.c" },
    session = { "src/cart.c" },
  } do
    it("reads the sample " .. kind .. " of format mjchanged/1 whole", function()
      local text = shell.read("fixtures/records/" .. kind .. ".md")
      local record = assert(parse(text))
      assert.same(
        { files, true, text:match("\n%-%-%-\n\n(.*)") },
        { record.changed_files, record.stamped, record.body }
      )
      for key, value in pairs(records.load(text)) do
        assert.same(type(value) == "number" and tostring(value) or value, record.fields[key], key)
      end
    end)
  end
end)

describe("a time", function()
  it("agrees with date(1)", function()
    random.seed(2)
    local seconds = random.list(200, 200, function()
      return math.random(0, 5000000000)
    end)
    local input = "@" .. table.concat(seconds, "\n@")
    for i, written in ipairs(shell.split(shell.must("date -u -f - +%FT%TZ", { stdin = input }), "\n")) do
      assert.same({ written, seconds[i] }, { time.format(seconds[i]), time.parse(written) })
    end
  end)

  it("is read in the forms that people write, and no others", function()
    for _, written in ipairs {
      "2024-02-29 23:30:00",
      "2024-03-01T01:00:00+01:30",
      "2024-02-29t18:30:00.999 -0500",
      "2024-02-29T23:30Z",
    } do
      assert.equal("2024-02-29T23:30:00Z", time.format(time.parse(written)), written)
    end
    for _, written in ipairs {
      "2023-02-29",
      "2024-13-01",
      "2024-01-01T24:00:00Z",
      "01/02/2024",
      "2024-01-01T00:00:00 CET",
      "",
    } do
      assert.is_nil(time.parse(written), written)
    end
  end)
end)
