local lines = require("mjchanged")._internal.lines
local random = require("spec.support.random")
local shell = require("spec.support.shell")

local function text_of(list)
  return #list > 0 and table.concat(list, "\n") .. "\n" or ""
end

local function diff(old, new)
  local hunks = {}
  for i, hunk in ipairs(lines.diff(lines.fingerprints(old), lines.fingerprints(new))) do
    hunks[i] = ("-%d,%d +%d,%d"):format(hunk.old_first, hunk.old_count, hunk.first, hunk.count)
  end
  return table.concat(hunks, " ")
end

-- Checks that the hunks are in order, apart, and turn `old` into `new`. Gives the lines that they change.
local function checked_size(old, new)
  local parts, from, made, size = {}, 1, 0, 0
  for i, hunk in ipairs(lines.diff(old, new)) do
    made = made + hunk.old_first - from
    assert(hunk.first == made + 1 and hunk.old_count + hunk.count > 0 and (i == 1 or hunk.old_first > from))
    parts[#parts + 1] = old:sub(4 * from - 3, 4 * hunk.old_first - 4)
    parts[#parts + 1] = new:sub(4 * made + 1, 4 * (made + hunk.count))
    from, made, size = hunk.old_first + hunk.old_count, made + hunk.count, size + hunk.old_count + hunk.count
  end
  assert(table.concat(parts) .. old:sub(4 * from - 3) == new, "the hunks do not give the new file")
  return size
end

describe("the diff of fingerprints", function()
  it("gives an empty side the line that follows its place", function()
    assert.equal("", diff("", ""))
    assert.equal("", diff("a\nb\n", " a\r\nb"))
    assert.equal("-1,0 +1,2", diff("", "a\nb\n"))
    assert.equal("-1,2 +1,0", diff("a\nb\n", ""))
    assert.equal("-2,0 +2,1", diff("a\nb\n", "a\nx\nb\n"))
    assert.equal("-1,1 +1,0 -3,1 +2,2", diff("a\nb\nc\n", "b\nx\ny\n"))
  end)

  it("slides a hunk down, unless it can face one of the other side", function()
    assert.equal("-3,0 +3,2", diff("a\n}\nb\n", "a\n}\nx\n}\nb\n"))
    assert.equal("-1,1 +1,1", diff("x\na\na\nb\n", "a\na\na\nb\n"))
  end)

  it("is git's, on random edits", function()
    random.seed(1)
    local directory, cases = shell.directory(), {}
    for case = 1, 600 do
      local kinds, share = random.pick { 2, 5, 30 }, random.pick { 0, 0.3, 0.7, 0.9 }
      local function line()
        return math.random() < share and "line " .. math.random(1000)
          or (" "):rep(math.random(0, 1)) .. math.random(kinds)
      end
      local old = random.list(0, random.pick { 8, 60, 900 }, line)
      local new = table.move(old, 1, #old, 1, {})
      for _ = 1, math.random(random.pick { 3, 30 }) do
        local at = math.random(#new + 1)
        for _ = 1, math.min(math.random(0, random.pick { 2, 40 }), #new + 1 - at) do
          table.remove(new, at)
        end
        for _ = 1, math.random(0, random.pick { 2, 40 }) do
          table.insert(new, at, line())
        end
      end
      cases[case] = { old = text_of(old), new = text_of(new), hunks = {} }
      shell.write(("%s/old/%d"):format(directory, case), cases[case].old)
      shell.write(("%s/new/%d"):format(directory, case), cases[case].new)
    end

    -- With no context git would drop the common end first, which changes what it takes for a common line.
    local output = shell.run("git diff --no-index -w --no-indent-heuristic -U9999 old new", { cwd = directory }).out
    for case, body in output:gmatch("%+%+%+ b/new/(%d+)\n@@[^\n]*\n([^d]*)") do
      local marks, hunks = body:gsub("(.)[^\n]*\n", "%1"), cases[tonumber(case)].hunks
      for at, gone, added in marks:gmatch("()%f[-+](%-*)(%+*)") do
        local above = marks:sub(1, at - 1)
        hunks[#hunks + 1] = ("-%d,%d +%d,%d"):format(#above:gsub("%+", "") + 1, #gone, #above:gsub("-", "") + 1, #added)
      end
    end
    for _, case in ipairs(cases) do
      assert.equal(table.concat(case.hunks, " "), diff(case.old, case.new))
    end
  end)

  it("is valid, and still useful, past the cap on its cost", function()
    random.seed(2)
    local function noise()
      return lines.fingerprints(random.text(100000, 100000, { "a\n", "b\n", "c\n" }))
    end
    assert.is_true(checked_size(noise(), noise()) < 70000)
  end)

  it("takes the largest files", function()
    local blank, letter = lines.fingerprints(("\n"):rep(4 << 20)), lines.fingerprints(("a\n"):rep(2 << 20))
    assert.equal(6 << 20, checked_size(blank, letter))
    assert.equal(3, checked_size("xxxx" .. letter .. "yyyy", letter:sub(5)))
  end)

  it("raises for what is not fingerprints", function()
    for _, wrong in ipairs { "abc", "....", "ab\0d", "ab d", 1234, {} } do
      assert.error_matches(function()
        lines.diff("abcd", wrong)
      end, "bad argument #2")
    end
  end)
end)
