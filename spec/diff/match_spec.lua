local lines = require("mjchanged")._internal.lines

-- Each character is a line, and "|" is the file's edge.
local function prints(letters)
  return letters == "|" and "...." or lines.fingerprints((letters:gsub(".", "%0\n")))
end

-- A change is "before[lines]after", and perhaps "@at". Gives each line's change, or a dot.
local function owners(file, written, preferred)
  local changes, marks = {}, {}
  for i, change in ipairs(written) do
    local before, own, after, at = change:match("^(.?)%[(.*)%]([^@]?)@?(%d*)$")
    changes[i] = { before = prints(before), lines = prints(own), after = prints(after), at = tonumber(at) or 1 }
  end
  local next_line = 1
  for i, run in ipairs(lines.match(prints(file), changes, preferred or {})) do
    assert.is_true(run.first >= next_line and run.count > 0)
    marks[i] = ("."):rep(run.first - next_line) .. tostring(run.change):rep(run.count)
    next_line = run.first + run.count
  end
  return table.concat(marks) .. ("."):rep(#file + 1 - next_line)
end

describe("matching changes with a file", function()
  for _, case in ipairs {
    { "credits no neighbour", "abcd", { "a[bc]d" }, ".11." },
    { "matches nothing with a change of no lines", "ab", { "a[]b" }, ".." },
    { "takes an empty file", "", { "|[a]|" }, "" },
    { "takes no changes", "ab", {}, ".." },
    { "accepts a line that is unique in the file", "xbx", { "a[bc]d" }, ".1." },
    { "refuses a short run of lines that are not", "aabaab", { "x[aabc]d" }, "......" },
    { "accepts four with the neighbour", "xaabxaab", { "x[aabc]d" }, ".111...." },
    { "accepts a whole change with one neighbour", "b}a}", { "a[}]x" }, "...1" },
    { "refuses a whole change with none", "b}c}", { "a[}]x" }, "...." },
    { "knows the file's start", "aaa", { "|[a]x@3" }, "1.." },
    { "knows the file's end", "aaa", { "x[a]|" }, "..1" },
    { "takes the longest run first", "abcde", { "x[c]y", "a[bcd]e" }, ".222." },
    { "uses a fingerprint once", "abcxabc", { "a[b]c" }, ".1....." },
    { "lets what is left of a run compete", "abcdefg", { "|[abcd]e", "x[defg]y" }, "1111222" },
    { "refuses what is left if it is too little", "abcd}}", { "|[abcd]}", "x[d}]y" }, "1111.." },
    { "finds the parts of a change that was split", "abxcd", { "|[abcd]|" }, "11.11" },
    { "prefers the earlier change", "abc", { "a[b]c@9", "a[b]c@2" }, ".1." },
    { "prefers the nearer place", "abcabcabc", { "a[b]c@6" }, "....1...." },
    { "prefers the lines that it is told to", "abcabcabc", { "a[b]c@2" }, ".......1.", { { first = 7, count = 3 } } },
    { "prefers them only among equals", "abcabx", { "a[b]c@5" }, ".1....", { { first = 5, count = 1 } } },
  } do
    it(case[1], function()
      assert.equal(case[4], owners(case[2], case[3], case[5]))
    end)
  end

  it("finds a change of the largest size, all of one line", function()
    local file = prints("a"):rep(2 << 20)
    local change = { before = "....", lines = file, after = "....", at = 1 }
    assert.same({ { change = 1, first = 1, count = 2 << 20 } }, lines.match(file, { change }, {}))
  end)

  it("finds each of 50,000 changes, though one line is in all", function()
    local file, changes = {}, {}
    for i = 1, 50000 do
      file[i] = lines.fingerprints(i .. "\n}\n")
      changes[i] = { before = prints("}"), lines = file[i], after = lines.fingerprints(i + 1 .. "\n"), at = 1 }
    end
    local runs = lines.match(table.concat(file), changes, {})
    assert.equal(50000, #runs)
    for i, run in ipairs(runs) do
      assert(run.change == i and run.first == 2 * i - 1 and run.count == 2, i)
    end
  end)

  it("raises for wrong arguments", function()
    local function change(name, value)
      local fields = { before = "....", lines = "abcd", after = "....", at = 1 }
      fields[name] = value
      return { fields }
    end
    for _, case in ipairs {
      { "fingerprints expected", "abc", {}, {} },
      { "table expected", "", nil, {} },
      { "tables expected", "", { "abcd" }, {} },
      { "'lines' must be", "", change("lines", "...."), {} },
      { "'before' must be", "", change("before", nil), {} },
      { "'after' must be", "", change("after", 1234), {} },
      { "'at' must be", "", change("at", -1), {} },
      { "'at' must be", "", change("at", 1 << 40), {} },
      { "'count' must be", "", {}, { { first = 1 } } },
      { "not sorted", "", {}, { { first = 5, count = 1 }, { first = 1, count = 1 } } },
    } do
      assert.error_matches(function()
        lines.match(table.unpack(case, 2, 4))
      end, case[1])
    end
  end)
end)
