-- Random days whose true work is known. Each step takes files that no other has, so the truth about
-- a file is that of its step: work, or not.
local baseline = require("mjchanged.sessions.baseline")
local day = require("spec.support.day")
local random = require("spec.support.random")

local FILES = 40

-- %w is a file that is then work, and %n one that is not. Each step starts and ends on main.
local STEPS = {
  "tail_of %w",
  "rm %w",
  "mine %w",
  "mv %w %w.moved; record %w %w.moved",
  "mine %w; tail_of %w2; git commit -q --amend --no-edit -- %w2",
  "mine %n; git stash -q; git revert --no-edit HEAD; git stash pop -q || :; git pull -qr --autostash; git push -q",
  "mine %n; git reset -q --keep HEAD~",
  "git switch -qc b%w; mine %w; git switch -q main",
  "git switch -qc b%w; mine %w; git switch -q main; mine %w2; git merge -q --autostash --no-edit b%w",
  "git switch -qc b%n; mine %n; git switch -q main; git branch -qD b%n",
  "git switch -qc b%w; mine %w; theirs %n; git pull -qr --autostash origin main; git switch -q main",
  "theirs %n; git pull -q --no-rebase --autostash",
  "theirs %n; git pull -qr --autostash",
  "git pull -qr --autostash; git push -q",
  "tail_of %w; git stash -q; theirs %n; git pull -qr; git stash pop -q",
}

local function make_day()
  local work, taken = {}, 0
  local function fill_in(step)
    local files = {}
    return (
      step:gsub("%%([wn]2?)([.a-z]*)", function(role, suffix)
        if not files[role] then
          taken = taken + 1
          files[role] = ("f%02d"):format(taken)
        end
        work[files[role] .. suffix] = role:find("w") and true
        return files[role] .. suffix
      end)
    )
  end
  local has_baseline = math.random(3) > 1
  local steps = { fill_in("mine %n"), fill_in(has_baseline and "tail_of %n; start --baseline" or "tail_of %w; start") }
  for _, step in ipairs(random.list(4, 8, STEPS)) do
    steps[#steps + 1] = fill_in(step)
  end
  local expected = {}
  for path in pairs(work) do
    expected[#expected + 1] = path
  end
  table.sort(expected)
  return table.concat(steps, "\n"), expected
end

describe("over random days, a session", function()
  for seed = 1, tonumber(os.getenv("MJ_SPEC_DAYS")) or 12 do
    it("hides no work and names nothing else, with seed " .. seed, function()
      random.seed(seed)
      local script, expected = make_day()
      local setup = ("(cd ../upstream; fill f{01..%d}; record .); git pull -q\n"):format(FILES)
      local repo = day.play(day.clone(), setup .. script)
      local ws = repo:workspace { backend = seed % 2 == 0 and "command" or "native" }
      assert.same(expected, assert(ws:write("session")).changed.files, script)
    end)
  end
end)

describe("a baseline", function()
  it("reads back as it was written, and not at all with any byte changed", function()
    random.seed(1)
    for _ = 1, 200 do
      local held = {}
      for _, path in
        ipairs(random.list(0, 5, function()
          return random.text(1, 4, { "a", "/", "\t", "\n", " ", "\xff" })
        end))
      do
        held[path] = random.pick { "", "100644 " .. ("a"):rep(40), "120000 " .. ("b"):rep(64) }
      end
      local staged =
        { [next(held) or "none"] = next(held) and random.pick { false, "100755 " .. ("c"):rep(40) } or nil }
      local content = baseline.encode(held, staged)
      assert.same({ held = held, staged = staged }, baseline.decode(content))
      local at = math.random(#content)
      local changed = string.char(content:byte(at) ~ math.random(255))
      assert.is_nil((baseline.decode(content:sub(1, at - 1) .. changed .. content:sub(at + 1))))
    end
  end)
end)
