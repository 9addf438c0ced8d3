-- Days on which history is rewritten, files are renamed, or the reflog's messages mislead.
local day = require("spec.support.day")

local WORDS = [[
settle() { sed -i '/^[<=>]/d' "$@"; git add "$@"; }
todo() { GIT_SEQUENCE_EDITOR="sed -i $1" git rebase -qi "$2"; }
hook() { printf '#!/bin/sh\n%s\n' "$2" >.git/hooks/$1; chmod +x .git/hooks/$1; }
upstream() { (cd ../upstream; eval "$1"; git add -A; git commit -q --allow-empty -m upstream); }
plumb() { tail_of $1; git add $1; git commit-tree -m x -p ${2:-HEAD} $(git write-tree); }
logged() { git update-ref -m "$1" HEAD origin/main; git reset -q --hard; }
blocks() { printf '%s {\n}\n\n' "$@" >p; }
mkdir -p .git/hooks; ]]
local BLOCKS = "blocks a b c d; record p; git push -q; "
local BOTH_ADD = BLOCKS .. "blocks a mine b c d; record p; start; upstream 'blocks a theirs b c d'; "
local BOTH_ENDS = BLOCKS .. "head_of p; record p; start; theirs p; "
local FETCHED = "start; theirs q; git fetch -q; "
local SHALLOW =
  "theirs s; git fetch -q --depth 1; git reset -q --hard origin/main; git reflog expire --expire-unreachable=now --all; git gc -q --prune=now; "
local LIBRARY = "git init -q ../lib; (cd ../lib; fill f; record f); "
local SUBMODULE = LIBRARY
  .. [[export GIT_ALLOW_PROTOCOL=file; upstream 'git submodule -q add "$PWD/../lib" in'; git pull -q
  git submodule -q update --init; (cd ../lib; mine f); upstream 'git -C in pull -q'; ]]

-- By subject: a name, what happens, and the work.
local DAYS = {
  ["a rename by others"] = {
    { "in a rebasing pull", "start; mine p; upstream 'git mv p z'; git pull -qr", "p z" },
    { "in a merging pull", "start; mine p; upstream 'git mv p z'; git pull -q --no-rebase", "p z" },
    {
      "twice, with an edit",
      "start; mine p; git push -q; upstream 'git mv p y; head_of y'; upstream 'git mv y z'; git pull -q",
      "p z",
    },
    { "of a directory", "start; fill u/n; record u; git push -q; upstream 'git mv u v'; git pull -q", "v/n" },
    { "of older work", "mine p; start; upstream 'git mv p z'; git pull -qr", "" },
  },
  ["work that the work tree does not show"] = {
    { "in the index", "tail_of p; cp p ..; start; tail_of p; git add p; cp ../p .", "p" },
    { "in HEAD", "start; mine p; git restore -s HEAD~ p", "p" },
    { "in untracking a file", "start; git rm -q --cached p; git commit -qm x", "p" },
    {
      "on a branch that the server rebased",
      [[start; git switch -qc side; mine p; git push -q origin side; git switch -q main; git branch -qD side
      upstream 'head_of p'; git -C ../upstream rebase -q main side; git fetch -q]],
      "p",
    },
    {
      "in reverting a pulled change that was first its own",
      "start; mine p; upstream 'cp ../clone/p .'; git reset -q --hard HEAD~; git pull -q; git revert HEAD",
      "p",
    },
    { "reverted on another branch", "start; mine p; git switch -qc b; git revert HEAD; git switch -q main", "p" },
    {
      "amended away, and brought back",
      "start; mine p q; git checkout -q HEAD~ p; git commit -q --amend -m x; git reset -q --hard HEAD@{1}",
      "p q",
    },
    {
      "in reverting such a change, before a visit to a branch that has it",
      [[start; mine p; upstream 'cp ../clone/p .'; git reset -q --hard HEAD~; git pull -q; git revert HEAD
      git switch -qd origin/main; git switch -q main]],
      "p",
    },
    {
      "before a rebase is aborted",
      "mine p; start; theirs p; git pull -qr || settle p; mine r; git tag kept; git rebase --abort",
      "r",
    },
  },
  ["someone's uncommitted edit"] = {
    {
      "swept onto a branch",
      "tail_of s; start; git switch -qc b; tail_of p; record .; git switch -q main",
      "p",
    },
    {
      "swept onto a branch that is deleted",
      "tail_of s; start; git switch -qc b; record s; git switch -q main; git branch -qD b",
      "s",
    },
    { "staged in part", "tail_of s; git add s; tail_of s; start; mine p", "p" },
    { "committed as it was staged", "tail_of s; git add s; tail_of s; start; git commit -qm x", "" },
    { "in a merge that is still unfinished", "mine p; theirs p q; git pull -q --no-rebase || start", "" },
  },
  ["an older commit"] = {
    { "dropped in a rebase", "mine p; mine q; start; todo 1d HEAD~2", "p" },
    { "dropped by a reset", "mine p; git push -q; start; git reset -q --hard HEAD~", "p" },
    { "skipped at a conflict", "mine p; start; theirs p; git pull -qr || git rebase --skip", "p" },
    { "with a file taken out", "mine p q; start; git checkout -q HEAD~ p; git commit -q --amend -m x", "p" },
    { "whose white space is fixed", "echo 'x ' >>p; mine p q; start; git rebase -q --whitespace=fix HEAD~", "p" },
    { "edited by a hook", "mine p; start; hook pre-commit 'echo x >>q; git add q'; todo s/^pick/reword/ HEAD~", "q" },
    { "squashed in a rebase", "mine p; mine q; mine p; start; todo 2,3s/pick/squash/ HEAD~3", "" },
    { "squashed by a reset", "mine p; mine q; start; git reset -q --soft HEAD~2; git commit -qm x", "" },
    { "replayed into a file that others changed", "head_of p; record p; start; theirs p; git pull -qr", "" },
    {
      "that others have applied",
      "head_of p; record p; start; upstream 'cp ../clone/p .'; theirs p; git pull -qr",
      "",
    },
    {
      "replayed on a detached HEAD",
      "mine p; git switch -qd; " .. FETCHED .. "git rebase -q origin/main; mine r",
      "r",
    },
    {
      "replayed from another branch, and merged",
      [[git switch -qc b; mine p; git switch -q main; mine q; start; git rebase -q main b
      git switch -q main; git merge -q b; git branch -qd b]],
      "",
    },
    {
      "dropped by others",
      "theirs q; git pull -q; start; mine p; upstream 'git reset -q --hard HEAD~; tail_of r'; git pull -qr",
      "p",
    },
    { "pulled, and the pull undone", "start; theirs q; git pull -q; git reset -q --hard ORIG_HEAD", "" },
  },
  ["a conflict beside other files"] = {
    { "in a rebase", "mine p r; start; theirs p; git pull -qr || settle p; git rebase --continue", "p" },
    {
      "in a rebase --apply",
      "mine p r; start; theirs p; git fetch -q; git rebase --apply || settle p; git rebase --continue",
      "p",
    },
    {
      "in a rebase that stops again",
      "mine p r; mine q s; start; theirs p q; git pull -qr || settle p; git rebase --continue || :",
      "p q",
    },
    {
      "in a merge that keeps our side",
      "head_of r; tail_of p; record .; start; theirs p r; git pull -q --no-rebase || git checkout --ours p; git commit -qam x",
      "p",
    },
  },
  ["a file that both sides changed"] = {
    {
      "and both additions kept in a rebase",
      BOTH_ADD .. "git pull -qr || blocks a mine theirs b c d; git add p; git rebase --continue",
      "p",
    },
    {
      "and both additions kept in a merge",
      BOTH_ADD .. "git pull -q --no-rebase || blocks a mine theirs b c d; git commit -qam x",
      "p",
    },
    {
      "and two blocks swapped in the merge",
      BOTH_ENDS .. "git pull -q --no-rebase --no-commit; sed -i 's/^b/x/; s/^c/b/; s/^x/c/' p; git commit -qam x",
      "p",
    },
    {
      "and its mode changed in the merge",
      BOTH_ENDS .. "git pull -q --no-rebase --no-commit; chmod +x p; git commit -qam x",
      "p",
    },
    {
      "and a block that one side moved",
      BLOCKS
        .. "blocks a b c d e f g; record p; git push -q; blocks b c d e a f g; record p; start; theirs p; git pull -qr",
      "",
    },
    {
      "and their side taken in an unfinished merge",
      "mine p; start; theirs p q; git pull -q --no-rebase || git checkout -q --theirs p; git add p",
      "p",
    },
    {
      "and the replayed side taken in an unfinished rebase",
      "mine p r; start; theirs p q; git pull -qr || git checkout -q --theirs p; git add p",
      "p",
    },
    {
      "and their deletion taken in an unfinished merge",
      "mine p; start; upstream 'git rm -q p q'; git pull -q --no-rebase || git rm -q p",
      "p",
    },
  },
  ["an octopus merge"] = {
    {
      "in which one parent's change is discarded",
      [[git switch -qc x; mine p; git switch -qc y main; mine q; git switch -q main; mine r; start
      git merge -q --no-commit x y; git checkout -q HEAD p; git commit -qm x]],
      "p",
    },
  },
  ["a commit that is logged like a fetch"] = {
    { "by a reset, and pushed", "start; git reset -q --soft $(plumb p); git push -q; theirs q; git pull -q", "p" },
    { "with another below it", "start; git reset -q --soft $(plumb q $(plumb p))", "p q" },
    { "by a merge", "start; made=$(plumb p); git reset -q --hard; git merge -q $made", "p" },
    { "by a checkout", "start; git checkout -q $(plumb p)", "p" },
    { "by git subtree", LIBRARY .. "start; git status; git subtree add -q -P in ../lib HEAD", "in/f" },
    {
      "by a pull's hook",
      [[hook post-merge 'echo x >>p; git commit -qam "a (reset): b"'; start; theirs q; git pull -q]],
      "p",
    },
    {
      "by jj",
      "start; git update-ref -m 'export from jj' HEAD $(plumb p); sed -i '$s/^[^ ]*/'$(printf %040d)/ .git/logs/HEAD",
      "p",
    },
  },
  ["a fetch that is logged otherwise"] = {
    { "into the branch", "start; theirs q; git pull -q origin main:main", "" },
    { "by a commit's id", FETCHED .. "git checkout -q $(git rev-parse origin/main)", "" },
    {
      "by git symbolic-ref",
      "git switch -qc b; mine p; git switch -q main; start; git symbolic-ref HEAD refs/heads/b; git reset -q --hard",
      "",
    },
    { "by older git", FETCHED .. 'logged "pull --rebase: checkout $(git rev-parse origin/main)"', "" },
    { "by JGit", FETCHED .. "logged 'origin/main: updating HEAD'", "" },
    { "by jj", FETCHED .. "logged 'export from jj'", "" },
    {
      "in JGit's rebase",
      "mine p; "
        .. FETCHED
        .. [[git switch -qd origin/main; GIT_REFLOG_ACTION=rebase git cherry-pick main
      git branch -f main; git symbolic-ref -m 'rebase finished: returning to refs/heads/main' HEAD refs/heads/main]],
      "",
    },
  },
  ["a shallow clone"] = {
    { "whose only commit is amended", SHALLOW .. "start; tail_of p; git commit -qa --amend -m x", "p" },
    {
      "that is reset to a new fetch",
      SHALLOW .. "start; theirs q; git fetch -q --depth 1; git reset -q --hard origin/main",
      "",
    },
  },
  ["a submodule"] = {
    { "that a pull moved", SUBMODULE .. "start; git pull -q", "" },
    { "that is updated after a pull", SUBMODULE .. "git pull -q; start; git submodule -q update", "" },
    { "with a commit of its own", SUBMODULE .. "start; git pull -q; (cd in; mine f)", "in" },
  },
}

for subject, days in pairs(DAYS) do
  describe("a session's list, with " .. subject, function()
    for _, case in ipairs(days) do
      it(case[1], function()
        local repo = day.play(day.clone(), WORDS .. case[2])
        for _, backend in ipairs { subject == "a submodule" and "auto" or "native", "command" } do
          local result = assert(repo:workspace({ backend = backend }):changed { session = true })
          assert.same({ case[3], {} }, { table.concat(result.files, " "), result.warnings }, backend)
        end
      end)
    end
  end)
end
