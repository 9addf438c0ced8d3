local Repo = require("spec.support.repo")
local expect = require("spec.support.expect")
local records = require("spec.support.records")
local review = require("spec.support.review")
local shell = require("spec.support.shell")

local function report_of(repo, options, backend)
  local ws <close> = repo:workspace { backend = backend }
  return ws:report(options)
end

local function paths(group)
  local list = {}
  for i, file in ipairs(group.files) do
    list[i] = file.path
  end
  return list
end

local lines = review.lines

-- What the report says of each file, without who wrote it.
local function changes(report)
  local list = {}
  for i, file in ipairs(report.work.files) do
    local from = file.from and " from " .. file.from or ""
    list[i] = ("%s %s%s +%s -%s"):format(file.path, file.status, from, file.added, file.removed)
  end
  return list
end

-- The lines of a file's hunks, as git prints them.
local function hunk_lines(file)
  local all = {}
  for _, hunk in ipairs(file.patch.hunks) do
    all[#all + 1] = table.concat(hunk, "\n") .. "\n"
  end
  return table.concat(all)
end

describe("the report of a branch", function()
  local shop

  setup(function()
    shop = review.shop()
  end)

  for _, backend in ipairs { "native", "command" } do
    it("parts its files by session and by rule, on the " .. backend .. " back end", function()
      local report = report_of(shop, { since = "main", to = "topic" }, backend)
      assert.same({ 4, shop:head(), {} }, { report.commits, report.to, report.warnings })
      assert.same(shop:changed({ since = "main" }).files, paths(report.work))
      local third = report.sessions[3]
      assert.same({ 3, "claude-code", 24 }, { #report.sessions, third.worker, third.lines })
      assert.same({ "shop/coupon.go", "shop/expiry.go" }, paths(third))
      assert.same({ 1, 3 }, third.files[1].sessions)
      assert.same({ "docs/prices.md" }, paths(report.unnamed))
      local edit = report.hand_edited[1]
      assert.same({ 1, "api/cart.pb.go", { 2 } }, { #report.hand_edited, edit.file.path, edit.file.sessions })
      assert.same(
        { source = "gitattributes-derived", file = ".gitattributes", line = 1, pattern = "*.pb.go" },
        edit.rule
      )
      local counts = {}
      for _, group in ipairs(report.left_out.rules) do
        counts[group.rule.pattern] = group.count
      end
      assert.same({ [records.SESSIONS] = 4, ["*.pb.go"] = 1, ["web/client/**"] = 46 }, counts)
    end)
  end

  it("counts the files and lines that git does", function()
    local report = report_of(shop, { since = "main" })
    local work, left_out = report.work, report.left_out
    assert.equal(
      shop:sh("git diff --shortstat --no-renames main"),
      (" %d files changed, %d insertions(+), %d deletion(-)\n"):format(
        work.count + left_out.count,
        work.added + left_out.added,
        work.removed + left_out.removed
      )
    )
  end)

  it("is what --json prints", function()
    assert.same(report_of(shop, { since = "main" }), (shop:json("report --since main")))
  end)

  it("has the diff of the work and of hand edits only for HTML", function()
    assert.is_nil(report_of(shop, { since = "main" }).work.files[1].patch)
    local report = report_of(shop, { since = "main", format = "html" })
    for _, file in ipairs { report.hand_edited[1].file, table.unpack(report.work.files) } do
      assert.equal(shop:sh("git diff main -- " .. file.path):match("\n@@[^\n]*\n(.*)"), hunk_lines(file))
    end
  end)

  it("goes without lines where git is not on the PATH, and says so", function()
    local report, result =
      shop:json("report --since main", { env = { PATH = shell.path_with("mjchanged", "lua5.4", "bash") } })
    assert.same({ 8, 51, 3 }, { report.work.count, report.left_out.count, #report.sessions })
    assert.is_nil(report.work.added)
    expect.exit(0, "warning: no lines are counted: git is needed", result)
  end)

  it("finds its sessions from another branch, and after a squash", function()
    local clone = Repo.at(shell.directory())
    clone:sh("git clone -q --branch main " .. shop.root .. " .")
    assert.equal(3, #report_of(clone, { since = "main", to = "origin/topic" }).sessions)
    clone:sh("git merge -q --squash origin/topic; git commit -qm squash")
    assert.same({ "docs/prices.md" }, paths(report_of(clone, { since = "HEAD~" }).unnamed))
  end)

  for name, flags in pairs { ["its history"] = "--no-single-branch", ["its branch"] = "" } do
    it("names the cause where a shallow clone lacks the base: " .. name, function()
      local clone = Repo.at(shell.directory())
      clone:sh(("git clone -q --depth 1 %s file://%s ."):format(flags, shop.root))
      for _, command in ipairs { "report", "report --to HEAD", "doctor" } do
        local result = clone:mj(command .. " --since origin/main")
        expect.exit(2, "shallow", result)
        assert.equal("", result.out)
      end
    end)
  end

  it("refuses wrong arguments", function()
    expect.exit(2, "--to needs --since", shop:mj("report --to HEAD"))
    expect.failure("invalid", "'to' needs 'since'", report_of(shop, { to = "HEAD" }))
    expect.failure("bad-revision", "'nowhere'", report_of(shop, { since = "nowhere" }))
    expect.failure("invalid", "'markdown', 'html' or 'agent-trace'", report_of(shop, { format = "pdf" }))
    assert.error_matches(function()
      report_of(shop, { since = 1 })
    end, "'since' must be a string")
  end)
end)

describe("a report", function()
  it("with no 'since' is of the uncommitted work, and of the records that wait on the branch", function()
    local repo = review.branch { "a", "b" }
    review.commit_session(repo:write { "a" }, { worker = "committed", files = { "a" } })
    repo:write {
      "b",
      "new/c",
      [".git/mjchanged/waiting/1.md"] = review.record(2, { worker = "waits", files = { "new/" } }),
      [".git/mjchanged/waiting/2.md"] = review.record(3, { worker = "elsewhere", files = { "b" }, branch = "main" }),
    }
    local report = report_of(repo)
    assert.same({ 1, "waits", true }, { #report.sessions, report.sessions[1].worker, report.sessions[1].waiting })
    assert.same({ { "new/c" }, { "b" } }, { paths(report.sessions[1]), paths(report.unnamed) })
    assert.same({ 2, 1 }, { report.work.added, report.work.removed })
  end)

  it("can be made before the first commit", function()
    local report = report_of(Repo.new():write { "a", "b.gen", [".gitattributes"] = "*.gen merge=derived\n" })
    assert.same({ "NONE", 2, 1 }, { report.base, report.work.added, report.left_out.added })
  end)

  it("takes a move within the work for one file, and shows a move out of it", function()
    local rules = "gen/** merge=derived\n"
    local repo = review.branch { old = lines("old", 50), hidden = lines("hidden", 9), [".gitattributes"] = rules }
    repo:sh("git mv old new; echo 51 >>new; mkdir gen; git mv hidden gen")
    review.commit_session(repo, { files = { "old" } })
    local report = report_of(repo, { since = "main" })
    assert.same({ "hidden deleted +0 -9", "new renamed from old +1 -0" }, changes(report))
    assert.same({ "new" }, paths(report.sessions[1]))
  end)

  it("counts a new file under the old name of a rename as new", function()
    local repo = review.branch { a = lines("a", 50) }
    repo:sh("git mv a a2; echo new >a")
    assert.same({ "a untracked +1 -0", "a2 renamed from a +0 -0" }, changes(report_of(repo)))
  end)

  it("finds more renames than git does by default, and warns where it stops", function()
    local old, new = {}, {}
    for i = 1, 1050 do
      old["old/a" .. i], new["new/b" .. i] = lines(i, 6), lines(i, 7)
    end
    local repo = review.branch(old)
    repo:sh("rm -r old")
    local report = report_of(repo:write(new):commit(), { since = "main", to = "HEAD" })
    assert.same({ 1050, 1050, {} }, { report.work.count, report.work.added, report.warnings })
    repo:sh("git config diff.renameLimit 100")
    expect.warning(report_of(repo, { since = "main", to = "HEAD" }).warnings, nil, nil, "diff.renameLimit")
  end)

  it("says why its count differs from that of list, and only then", function()
    local repo = review.branch({ "a" }):write { "a" }
    expect.lacks(repo:mj("report").out, "mjchanged list")
    assert.equal("a\nnew/\n", repo:write({ "new/b", "new/c" }):mj("list").out)
    assert.matches("^## 3 files to review\n.*`mjchanged list` names 2 paths. Here", repo:mj("report").out)
  end)

  it("holds only the start of a huge line, and goes on to the next file", function()
    local repo = review.branch({ "a" }):write { z = "after\n" }
    repo:sh("head -c 40000000 /dev/zero | tr '\\0' x >huge")
    collectgarbage()
    collectgarbage("stop") -- so that even a passing copy of the line counts
    finally(function()
      collectgarbage("restart")
    end)
    local before = collectgarbage("count")
    local files = report_of(repo, { format = "html" }).work.files
    assert.is_true(collectgarbage("count") - before < 60000, "the pieces alone come to 40,000 KiB")
    assert.same({ 1, 1, "+after\n" }, { files[1].added, files[1].patch.cut, hunk_lines(files[2]) })
    assert.is_true(#hunk_lines(files[1]) < 200000)
  end)

  it("keeps a blank line of context under diff.suppressBlankEmpty", function()
    local repo = review.branch({ a = "one\n\nthree\n" }):write { a = "one\n\nthree\nfour\n" }
    repo:sh("git config diff.suppressBlankEmpty true")
    local file = report_of(repo, { format = "html" }).work.files[1]
    assert.same({ " one\n \n three\n+four\n", { { first = 4, last = 4 } } }, { hunk_lines(file), file.hunks })
  end)

  it("counts the files that only the range's own rules leave out", function()
    local repo = review.branch { "src/a.c", "src/a.gen", [".gitattributes"] = "*.gen merge=derived\n" }
    repo:write({ "src/a.c", "src/a.gen", [".gitattributes"] = "src/** merge=derived\n" }):commit()
    local group = report_of(repo, { since = "main" }).left_out.rules[1]
    assert.same({ 2, 1 }, { group.count, group.newly_covered })
    expect.contains(repo:mj("report --since main").out, "`src/**` (`.gitattributes:1`) now leaves out 1 file that")
  end)

  for _, setting in ipairs { "core.quotePath true", "core.quotePath false", "diff.noprefix true", "color.ui always" } do
    it("gives each file its own diff, with " .. setting, function()
      local repo = review.branch { "mode", link = "text\n", ['é "old"'] = lines("old", 20) }
      local names = { "a b/c b", "é", ':1 M"\t\n', "1\t2\t" }
      for _, name in ipairs(names) do
        repo:write { [name] = "diff --git a/é b/é\n" .. #name .. "\n" }
      end
      repo:write({ binary = "\0" }):sh("git config " .. setting)
      repo:sh([[chmod +x mode; ln -sf mode link; mv 'é "old"' 'é "new"'; echo 21 >>'é "new"']])
      local files = {}
      for _, file in ipairs(report_of(repo:commit(), { since = "main", format = "html" }).work.files) do
        files[file.path] = file
      end
      for _, name in ipairs(names) do
        assert.same({ 2, "+diff --git a/é b/é\n+" .. #name .. "\n" }, { files[name].added, hunk_lines(files[name]) })
      end
      assert.same({ "added", true }, { files.binary.status, files.binary.binary })
      assert.same({ "old mode 100644", "new mode 100755" }, files.mode.patch.modes)
      assert.same({ "typechange", { "new file mode 120000" } }, { files.link.status, files.link.patch.modes })
      assert.matches("^%-text\n%+mode\n", hunk_lines(files.link))
      assert.matches("\n%+21\n$", hunk_lines(files['é "new"']))
    end)
  end
end)
