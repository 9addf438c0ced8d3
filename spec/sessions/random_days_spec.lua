-- Random days whose true work is known. Each step takes files that no other has, so the truth about
-- a file is that of its step: work, or not.
local baseline = require("mjchanged.sessions.baseline")
local day = require("spec.support.day")
local lists = require("mjchanged.util.lists")
local random = require("spec.support.random")

local FILES = 60

-- %w is a file that is then work, and %n one that is not. A step's part before " | " is done before the
-- session starts. Each part starts and ends on main.
local OLD_BRANCH = "git switch -qc b%n; mine %w; mine %n; git switch -q main | git switch -q b%n; "
local STEPS = {
  "tail_of %w",
  "rm %w",
  "mine %w",
  "mv %w %w.moved; record %w %w.moved",
  "mine %w; tail_of %w2; git commit -q --amend --no-edit -- %w2",
  "mine %n %w; git checkout -q HEAD~ %n; git commit -q --amend --no-edit -- %n",
  "mine %n; git checkout -q HEAD~ %n; record %n; pull; git push -q",
  "mine %n; git reset -q --keep HEAD~",
  "git switch -qc b%w; mine %w; git switch -q main",
  "git switch -qc b%w; mine %w; git switch -q main; mine %w2; git merge -q --autostash --no-edit b%w",
  "git switch -qc b%n; mine %n; git switch -q main; git branch -qD b%n",
  "git switch -qc b%w; mine %w; theirs %n; pull origin main; git switch -q main",
  "theirs %n; git pull -q --no-rebase --autostash",
  "theirs %n; pull",
  "pull; git push -q",
  "tail_of %w; git stash -q; theirs %n; git pull -qr; git stash pop -q",
  "tail_of %w; git stash -q -- %w",
  -- Renames by others
  "mine %w; (cd ../upstream; git mv %w %w.moved; git commit -qm mv); pull",
  "mine %w; pull; git push -q; (cd ../upstream; git mv %w %w.moved; head_of %w.moved; git commit -qam mv); pull",
  -- Rewrites
  "git switch -qc b%w; mine %w; git switch -q main; mine %w2; git worktree add -q ../%w b%w; git -C ../%w rebase -q main",
  OLD_BRANCH .. "GIT_SEQUENCE_EDITOR='sed -i 1d' git rebase -qi --autostash HEAD~2; git switch -q main",
  OLD_BRANCH .. "git checkout -q HEAD~2 %w; git commit -q --amend --no-edit -- %w; git switch -q main",
  "git switch -qc b%n; mine %n; mine %n2; git switch -q main | git switch -q b%n; git reset -q --soft HEAD~2; record %n %n2; git switch -q main",
  "git switch -qc b%w; echo 'x ' >>%w; record %w %n; git switch -q main | git switch -q b%w; git rebase -q --autostash --whitespace=fix HEAD~; git switch -q main",
  "git switch -qc b%w; mine %w %n; git switch -q main | theirs %w; git switch -q b%w; pull origin main || { fill %w; git add %w; git rebase --continue; }; git switch -q main; pull",
  "mine %w; pull; cp %w ../upstream; git reset -q --keep HEAD~; (cd ../upstream; git commit -qam same); pull; git checkout -q origin/main~ %w; record %w",
  -- Messages that mislead
  "tail_of %w; git add %w; git reset -q --soft $(git commit-tree -p HEAD -m x $(git write-tree))",
  "pull; git push -q; theirs %n; git fetch -q; git read-tree -mu HEAD origin/main; git update-ref -m 'origin/main: updating HEAD' HEAD origin/main",
}
-- What only a session with a baseline can tell.
local SWEPT = "| git switch -qc b%n; tail_of %w; record %n %w; git switch -q main; git restore -s b%n %n"
-- A later pull would put these aside, and not bring the index back.
local LAST_STEPS = {
  ":",
  "tail_of %w; git add %w; git restore -s HEAD %w",
  "mine %w; git restore -s HEAD~ %w",
  "git rm -q --cached %w; git commit -qm untrack",
}

-- Gives the day's script, and the set of the files that are work.
local function make_day()
  local work, taken, earlier, dirty, during = {}, 0, {}, {}, {}
  local function add(step, before)
    local files = {}
    step = step:gsub("%%([wn]2?)([.a-z]*)", function(role, suffix)
      if not files[role] then
        taken = taken + 1
        files[role] = ("f%02d"):format(taken)
      end
      work[files[role] .. suffix] = role:find("w") and true
      return files[role] .. suffix
    end)
    table.insert(before, step:match("^(.*) | ") or ":")
    table.insert(during, (step:gsub("^.* | ", "")))
  end
  local has_baseline = math.random(3) > 1
  add("mine %n | :", earlier)
  add(has_baseline and "tail_of %n " .. random.pick { "| :", SWEPT } or "tail_of %w | :", dirty)
  for _, step in ipairs(random.list(4, 8, STEPS)) do
    add(step, earlier)
  end
  add(random.pick(LAST_STEPS), earlier)
  local script = {
    ("(cd ../upstream; fill f{01..%d}; record .); git pull -q"):format(FILES),
    'pull() { git pull -qr --autostash "$@"; }',
    table.concat(earlier, "\n"),
    table.concat(dirty, "\n"),
    has_baseline and "start" or "start --no-baseline",
    table.concat(during, "\n"),
  }
  return table.concat(script, "\n"), work
end

describe("over random days, a session", function()
  local total = { right = 0, wrong = 0, hidden = 0 }
  teardown(function()
    if os.getenv("MJ_SPEC_FIGURES") then
      print(("\n%d paths right, %d wrong, %d hidden"):format(total.right, total.wrong, total.hidden))
    end
  end)

  for seed = 1, tonumber(os.getenv("MJ_SPEC_DAYS")) or 12 do
    it("hides no work and names nothing else, with seed " .. seed, function()
      random.seed(seed)
      local script, unnamed = make_day()
      local repo, wrong = day.play(day.clone(), script), {}
      local backend = seed % 2 == 0 and "command" or "native"
      for _, path in ipairs(repo:json(("--backend %s session close"):format(backend)).changed.files) do
        if unnamed[path] then
          unnamed[path], total.right = nil, total.right + 1
        else
          wrong[path], total.wrong = true, total.wrong + 1
        end
      end
      total.hidden = total.hidden + lists.count_keys(unnamed)
      assert.same({ wrong = {}, hidden = {} }, { wrong = wrong, hidden = unnamed }, script)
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
      local staged = {}
      for path in pairs(math.random(2) == 1 and held or {}) do
        staged[path] = "100755 " .. ("c"):rep(40)
      end
      local content = baseline.encode { held = held, staged = staged }
      assert.same({ held = held, staged = staged }, baseline.decode(content))
      local at = math.random(#content)
      local changed = string.char(content:byte(at) ~ math.random(255))
      assert.is_nil((baseline.decode(content:sub(1, at - 1) .. changed .. content:sub(at + 1))))
    end
  end)
end)
