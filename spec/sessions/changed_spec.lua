local day = require("spec.support.day")
local expect = require("spec.support.expect")
local records = require("spec.support.records")

local CONFLICT = "mine p; start; theirs p q; "
local NESTED = "git init -q in; (cd in; fill f; record f); "
local SUBMODULE = NESTED .. "git submodule -q add ./in; git commit -qm in; "
local IGNORED = "echo n >.gitignore; record .gitignore; fill n; "
local UNBORN = "git update-ref -d HEAD; git rm -qrf .; rm -r .git/logs; "
local REGION = [[
mkdir -p .ai/repo; printf 'projections:\n  - target: p\n    mode: region\n' >.ai/repo/policy.yaml
printf '<!-- majordomus:begin -->\nold\n<!-- majordomus:end -->\n' >>p; record .; ]]

-- A name, what happens, the work, and the counts of what is left out.
local DAYS = {
  { "edits, commits, new files and removals", "start; mine p; tail_of q; fill n; rm r", "n p q r" },
  { "a move, by both names", "start; git mv p z; mv q y; record q y", "p q y z" },
  { "a change of mode alone", "start; chmod +x p; record p", "p" },
  { "a merging pull", "start; mine p; theirs q r; git pull -q --no-rebase", "p", { ["merged-in"] = 2 } },
  { "a pull into its own file", "start; head_of p; record p; theirs p q; git pull -qr", "p", { ["merged-in"] = 1 } },
  { "a rebase of older work", "mine s; start; theirs q; git pull -qr; mine p", "p", { ["merged-in"] = 1 } },
  {
    "a reset to upstream's branch",
    "start; theirs q; git fetch -q; git checkout -qB main origin/main",
    "",
    { ["merged-in"] = 1 },
  },
  { "a renamed branch", "start; theirs q; git pull -q; git branch -m other; mine p", "p", { ["merged-in"] = 1 } },
  { "an unfinished merge", CONFLICT .. "git pull -q --no-rebase || :; tail_of r", "p r", { ["merged-in"] = 1 } },
  { "an edit to what a merge brought", CONFLICT .. "git pull -q --no-rebase || :; tail_of q", "p q" },
  {
    "a resolved merge",
    CONFLICT .. "git pull -q --no-rebase || :; fill p; git commit -qam m",
    "p",
    { ["merged-in"] = 1 },
  },
  {
    "a resolved rebase",
    CONFLICT .. "git pull -qr || :; fill p; git add p; git rebase --continue",
    "p",
    { ["merged-in"] = 1 },
  },
  { "an aborted rebase", CONFLICT .. "git pull -qr || :; git rebase --abort", "" },
  { "a commit by a rebase's exec", "mine p; start; git rebase -q -x 'echo x >>q; git commit -qam x' HEAD~", "q" },
  {
    "a commit by a hook of a pull",
    "start; theirs q; fill .git/hooks/post-merge; echo 'echo x >>p; git commit -qam x' >.git/hooks/post-merge;"
      .. "chmod +x .git/hooks/post-merge; git pull -q",
    "p",
    { ["merged-in"] = 1 },
  },
  { "a picked commit", "start; theirs q; theirs r; git fetch -q; git cherry-pick origin/main", "r" },
  { "an amend of an older commit", "mine p; start; tail_of q; git commit -qa --amend --no-edit", "q" },
  { "work left on a branch", "start; git switch -qc side; mine p; git switch -q main", "p" },
  { "work left on a tag", "start; mine p; git tag kept; git reset -q --hard HEAD~", "p" },
  {
    "work left on a branch after an amend",
    "start; git switch -qc side; mine p; tail_of q; git commit -qa --amend -m x; git switch -q main",
    "p q",
  },
  {
    "work left on a branch after a rebase",
    "start; git switch -qc side; mine p; theirs q; git pull -qr origin main; git switch -q main",
    "p",
  },
  {
    "work that is reverted or dropped",
    "start; mine p; git revert HEAD; mine q; git reset -q --hard HEAD~",
    "",
    { baseline = 2 },
  },
  {
    "commits dated long ago",
    "export GIT_COMMITTER_DATE=2001-01-01T00:00; mine s; start; mine p; theirs q; git pull -qr",
    "p",
    { ["merged-in"] = 1 },
  },
  { "what was dirty, with no baseline", "tail_of p; fill n; start --no-baseline", "n p" },
  { "a baseline left alone", "tail_of p; fill n; rm q; git mv r z; start; touch p n", "", { baseline = 5 } },
  { "a baseline that is committed", "tail_of p; start; tail_of q; record p q", "q", { baseline = 1 } },
  { "a baseline that is discarded", "tail_of p; fill n; rm q; start; git checkout -q .; rm n", "n p q" },
  {
    "a file that is no longer ignored",
    IGNORED .. "start; git checkout -q HEAD~",
    "",
    { baseline = 1, ["merged-in"] = 1 },
  },
  { "the same, with no baseline", IGNORED .. "fill u; start --no-baseline; : >.gitignore", ".gitignore n u" },
  { "a baseline that comes to be ignored", "fill n; start; echo n >>.git/info/exclude", "" },
  {
    "a baseline that is stashed and restored",
    "tail_of p; start; git stash -q; mine q; git stash pop",
    "q",
    { baseline = 1 },
  },
  { "its own stash", "start; tail_of p; fill n; rm q; git stash -qu", "n p q" },
  { "its own stash, with no baseline", "tail_of s; git stash -q; tail_of p; start --no-baseline; git stash -q", "p" },
  { "a stash of what it only staged", "start; tail_of p; git add p; git restore -s HEAD p; git stash -q", "p" },
  { "a stash that is dated long ago", "start; tail_of p; GIT_COMMITTER_DATE=2001-01-01T00:00 git stash -q", "p" },
  { "its own stash, once dropped", "start; tail_of p; git stash -q; git stash drop", "" },
  { "an older stash", "tail_of p; git stash -q; tail_of q; git stash -q; start; git stash drop", "" },
  { "a baseline that is stashed", "tail_of p; git add p; tail_of p; fill n; rm q; start; git stash -qu", "" },
  {
    "a baseline that is stashed in part",
    "tail_of p; git add p; tail_of p; start; git stash -qk",
    "",
    { baseline = 1 },
  },
  { "a baseline that is edited and stashed", "tail_of p q; start; tail_of p; git stash -q", "p" },
  { "a baseline that is stashed and then edited", "tail_of p q r; start; git stash -q; tail_of p; mine q", "p q" },
  {
    "a baseline that is stashed for work on a branch",
    "tail_of p; start; git stash -q; git switch -qc b; mine p; git switch -q main",
    "p",
  },
  { "a baseline that is stashed and dropped", "tail_of p; start; git stash -q; git stash drop", "p" },
  { "a stash of ignored files", "echo n >>.git/info/exclude; fill n u; start; git stash -qa -- n u", "" },
  {
    "the stashes of two work trees",
    "git worktree add -q ../w; start; (cd ../w; tail_of q; git stash -q); tail_of p; git stash -q",
    "p",
  },
  {
    "a stash on a branch that it passed through",
    "git worktree add -q ../w; start; git switch -qc b; tail_of p; git stash -qm x; git switch -q main",
    "p",
  },
  { "a new file beside an older one", "fill u/old; start; fill u/new v/new", "u/new v/", { baseline = 1 } },
  { "an edit inside a nested repository", NESTED .. "start; tail_of in/f", "in/" },
  { "a nested repository left alone", NESTED .. "tail_of in/f; start", "", { baseline = 1 } },
  { "a nested repository with no commit", "git init -q in; fill in/f; start", "", { baseline = 1 } },
  { "a nested repository that is removed", NESTED .. "start; rm -rf in", "in/" },
  { "a dirty submodule left alone", SUBMODULE .. "tail_of in/f; start", "", { baseline = 1 } },
  { "a dirty submodule that is edited", SUBMODULE .. "tail_of in/f; start; tail_of in/f", "in" },
  { "a dirty submodule that is cleaned", SUBMODULE .. "tail_of in/f; start; git -C in checkout -q f", "in" },
  {
    "a submodule's move that is committed",
    SUBMODULE .. "(cd in; mine f); start; record in",
    "",
    { baseline = 1 },
  },
  { "a baseline that could not be read", "rm p; mkfifo p; start; git checkout -q p", "p" },
  { "a discarded edit outside a region", REGION .. "head_of p; start; git checkout -q p", "p" },
  {
    "an edit outside a region, on a branch that then fills the region",
    REGION .. "start; git switch -qc side; head_of p; record p; sed -i s/old/new/ p; record p; git switch -q main",
    "p",
  },
  {
    "an unfinished merge of unrelated history",
    NESTED .. "mv in ..; start; git pull -q --no-rebase --no-commit --allow-unrelated-histories ../in",
    "",
    { ["merged-in"] = 1 },
  },
  { "a first checkout", UNBORN .. "start; git checkout -q main; mine p", "p", { ["merged-in"] = 3 } },
  {
    "declared files, whoever changed them",
    "echo '[pq] merge=derived' >.git/info/attributes; start; mine p; theirs q r; git pull -qr",
    "",
    { ["gitattributes-derived"] = 2, ["merged-in"] = 1 },
  },
}

describe("a session's own work is found in", function()
  for _, case in ipairs(DAYS) do
    it(case[1], function()
      local repo = day.play(day.clone(), case[2])
      for _, backend in ipairs { case[2]:find("git submodule") and "auto" or "native", "command" } do
        local result = assert(repo:workspace({ backend = backend }):changed { session = true })
        assert.same(
          { case[3], case[4] or {}, {} },
          { table.concat(result.files, " "), result.counts, result.warnings },
          backend
        )
      end
    end)
  end

  it("a SHA-256 repository", function()
    local repo =
      day.play(day.clone("--object-format=sha256"), "tail_of s; start; mine p; theirs q; git pull -qr --autostash")
    assert.same({ "p" }, repo:workspace():write("session").changed.files)
  end)
end)

describe("a session in a sparse checkout", function()
  it("leaves out what an unfinished merge brought outside it", function()
    local repo =
      day.play(day.clone(), "git sparse-checkout set --no-cone /p /.ai; " .. CONFLICT .. "git pull -q --no-rebase || :")
    assert.same({ "p" }, repo:workspace():changed({ session = true }).files)
  end)
end)

describe("a session's list", function()
  it("has the net change of each path since the start", function()
    local repo = day.play(day.clone(), "start; fill n; mine n p; tail_of n; rm q; ln -sf p r; record q r; fill u")
    local statuses = {}
    for _, change in ipairs(repo:workspace():changed({ session = true }).changes) do
      statuses[change.path] = change.status
    end
    assert.same({ n = "added", p = "modified", q = "deleted", r = "typechange", u = "untracked" }, statuses)
  end)

  it("is added to by `since`, and never cut", function()
    local repo = day.play(day.clone(), "mine s; start; mine p; git push -q; mine q")
    assert.same({ "p", "q" }, repo:workspace():changed({ session = true, since = "origin/main" }).files)
    assert.same({ "p", "q", "s" }, repo:json("session close --since HEAD~3").changed.files)
  end)

  it("is in every record where there is a baseline, and else the dirty tree is", function()
    for option, expected in pairs { [""] = { "p", "q" }, ["--no-baseline"] = { "q", "s" } } do
      local repo = day.play(day.clone(), "tail_of s; start --worker 'a: b' " .. option .. "; mine p; tail_of q")
      local id = repo:workspace():sessions()[1].session_id
      local text = repo:read(repo:workspace():write("handover", { body = "Go on." }).path)
      assert.same(expected, records.load(text).changed_files)
      expect.contains(text, ('\n# worker: "a: b"\n# session: %s\nchanged_files:\n'):format(id))
    end
  end)

  it("does not read a declared file, for the baseline or after it #unsanitized", function()
    local repo = day.play(day.clone(), "echo '*.big merge=derived' >.git/info/attributes; fill a.big n")
    local opened = repo:sh(
      "strace -f -o ../log -e trace=openat,readlink,readlinkat sh -c 'mjchanged session start; mjchanged session close' >/dev/null 2>&1; cat ../log"
    )
    assert.matches('["/]n"', opened)
    expect.lacks(opened, "a.big")
  end)
end)

describe("a session is warned of, and names no less, with", function()
  local DAY =
    "tail_of s; start; git switch -qc side; mine r; git switch -q main; mine p; theirs q; git pull -qr --autostash; "
  for name, case in pairs {
    ["no reflog"] = { "rm -r .git/logs", "p q r", "reflog" },
    ["an expired reflog"] = { "git reflog expire --expire=now --all", "p q r", "reflog" },
    ["a reflog without its start"] = { "sed -i 1,3d .git/logs/HEAD", "p q r", "reflog" },
    ["a reflog without its end"] = { "sed -i '3,$d' .git/logs/HEAD", "p q r", "reflog" },
    ["a hole in the reflog"] = { "sed -i '/commit: p/d' .git/logs/HEAD", "p r", "reflog" },
    ["no reflog, and work on a tag"] = {
      "git tag -am v v side; git branch -qD side; rm -r .git/logs",
      "p q r",
      "reflog",
    },
    ["no reflog, and work on a remote branch"] = {
      "git push -q origin side; git branch -qD side; git tag blob HEAD:p; rm -r .git/logs",
      "p q r",
      "reflog",
    },
    ["a reflog without its unreachable commits"] = {
      "git reflog expire --expire-unreachable=now HEAD",
      "p q r",
      "reflog",
    },
    ["no baseline"] = { "rm .ai/local/state/baselines/*", "p r s", "no such file" },
    ["a baseline that is cut short"] = { "truncate -s -1 .ai/local/state/baselines/*", "p r s", "checksum" },
    ["a baseline of a later format"] = { "sed -i 1s/1/9/ .ai/local/state/baselines/*", "p r s", "not in the format" },
  } do
    it(name, function()
      local repo = day.play(day.clone(), DAY .. case[1])
      for _, backend in ipairs { "native", "command" } do
        local result = assert(repo:workspace({ backend = backend }):changed { session = true })
        assert.same({ case[2], 1 }, { table.concat(result.files, " "), #result.warnings }, backend)
        expect.contains(result.warnings[1].message, case[3])
      end
    end)
  end
end)

describe("a session whose reflog has a gap names", function()
  for name, case in pairs {
    ["work on an orphan branch"] = { "start; git switch -q --orphan o; fill n; record n; git switch -q main", "n" },
    ["work between two expiries"] = {
      "x() { git reflog expire --expire=now --all; }; x; start; git switch -qc b; mine p; git switch -q main; x; mine q",
      "p q",
    },
    ["an edit that undoes an older commit"] = {
      "mine p; mine q; start; git reflog delete HEAD@{0}; git checkout -q HEAD~2 p",
      "p q",
    },
  } do
    it(name, function()
      local result = assert(day.play(day.clone(), case[1]):workspace():changed { session = true })
      assert.same({ case[2], 1 }, { table.concat(result.files, " "), #result.warnings })
    end)
  end

  it("what was committed since, where the commit that it started at has gone too", function()
    local repo = day.play(
      day.clone(),
      [[
      export GIT_COMMITTER_DATE=2001-01-01T00:00; mine s; git remote remove origin; mine r; unset GIT_COMMITTER_DATE
      start; git reset -q --hard HEAD~; mine p; mine q; git reflog expire --expire=now --all; git gc -q --prune=now]]
    )
    assert.same({ "p", "q" }, repo:workspace():changed({ session = true }).files)
  end)
end)

describe("a session that the first release stored", function()
  it("opens with its baseline, in the format mjchanged-baseline/1", function()
    local repo = day.play(day.clone(), "echo x >>p; fill n; rm q; start")
    repo:write {
      [(".ai/local/state/baselines/%s.baseline"):format(repo:workspace():sessions()[1].session_id)] = table.concat {
        "mjchanged-baseline/1\n211c4834e3733e13ec03d6a99417ab8f0652fd23fabbee2e645ae8c849951467\n",
        "\tq\0",
        "100644 cada0c7ddce8b3f622f38b8ce4d667649148c5cb\tn\0",
        "100644 df4369b9c30283cd3468066e95427b3bde3646c0\tp\0",
      },
    }
    local written = assert(day.play(repo, "git add p; tail_of n r"):workspace():write("session"))
    assert.same(
      { { "n", "r" }, { baseline = 2 }, {} },
      { written.changed.files, written.changed.counts, written.warnings }
    )
  end)
end)

describe("a session finds its start", function()
  it("after older entries of the reflog have expired", function()
    local repo =
      day.play(day.clone(), "mine s; mine s; start; mine p; theirs q; git pull -qr; sed -i 1,2d .git/logs/HEAD")
    local result = repo:workspace():changed { session = true }
    assert.same({ { "p" }, {} }, { result.files, result.warnings })
  end)

  it("in a file of the format mjchanged/1, which has no mark", function()
    local repo = day.play(
      day.clone(),
      [[
      export GIT_COMMITTER_DATE=2026-11-30T09:00:00Z; git switch -qc old; mine s; git switch -q main]]
    )
    local text = require("spec.support.shell").read("fixtures/records/session-current.yaml")
    repo:write { [".ai/local/state/session-current.yaml"] = text:gsub("start_head: %x+", "start_head: " .. repo:head()) }
    day.play(
      repo,
      [[
      export GIT_COMMITTER_DATE=2026-12-01T10:00:00Z
      git switch -qc side; mine r; git switch -q main; mine p; theirs q; git pull -qr; start --key other]]
    )
    local written = assert(repo:workspace():write("session"))
    assert.same({ "p", "r" }, written.changed.files)
    assert.equal("s-20261201090000-4b2e", records.load(repo:read(written.path)).session_id)
    assert.matches("^other\t[^\n]*\n$", repo:mj("session status").out)
  end)
end)
