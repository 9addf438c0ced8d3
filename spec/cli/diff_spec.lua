-- `diff`, against git's own.
local Repo = require("spec.support.repo")
local busy_repository = require("spec.support.busy_repository")
local expect = require("spec.support.expect")
local shell = require("spec.support.shell")

describe("diff", function()
  local function diff(repo, arguments, options)
    local result = repo:mj("-q diff " .. arguments, options)
    assert.same({ "", 0 }, { result.err, result.code })
    return result.out
  end

  it("is git's diff of the work, new files included, and writes nothing", function()
    local repo, scratch = busy_repository(), shell.directory()
    repo:write({ "$(touch ran) *", "-x", ":a", "new\nline", empty = "" }):sh("ln -s a link; chmod +x ./-x")
    repo
      :write({ [".git/hooks/post-index-change"] = "#!/bin/sh\ntouch ran\n" })
      :sh("chmod +x .git/hooks/post-index-change")
    local state = "find . -type f -exec cksum {} + | sort"
    local before = repo:sh(state)
    local options = { env = { TMPDIR = scratch } }
    local staged, whole = diff(repo, "--staged", options), diff(repo, "", options)
    local stat = diff(repo, "-C src --relative --stat --diff-filter r", options)
    assert.same({ before, "" }, { repo:sh(state), repo:sh("ls -A " .. scratch) })

    assert.equal(repo:sh("git diff --cached -- ':!*.gen'"), staged)
    repo:sh("rm .git/hooks/post-index-change; git add -A")
    assert.equal(repo:sh("git diff HEAD -- ':!*.gen'"), whole)
    assert.equal(repo:sh("git -C src diff HEAD --relative --stat -- b 'new/t*'"), stat)
    repo:commit():write { "a" }
    assert.equal(whole, diff(repo, "--since HEAD~ --to HEAD"))
    assert.equal(repo:sh("git diff HEAD~ -- a"), diff(repo, "--since HEAD~ a"))
  end)

  it("shows nothing when there is no work, and all before the first commit", function()
    assert.equal("", diff(busy_repository(), "-- '*.gen'"))
    expect.contains(diff(Repo.new():write { a = "first\n" }, ""), "+first")
  end)

  it("shows a session's work, committed or not, and narrows it as a list does", function()
    local repo = Repo.new({ "a", "src/b", "src/early" }):write { "src/early" }
    repo:sh("mjchanged session start --baseline --key k")
    repo:write({ "a", "src/b" }):sh("git commit -qm work src/b")
    assert.equal(repo:sh("git diff HEAD~ -- a src/b"), diff(repo, "--session --key k"))
    local result = repo:mj("-C src --session --relative --name-status")
    assert.same({ "M\tb\n", "mjchanged: 1 path excluded (baseline 1)\n" }, { result.out, result.err })
    assert.equal("a\n", repo:mj("--session -- ':!src'").out)
  end)

  it("takes more paths than fit in a command line", function()
    local repo, directory = Repo.new(), (("d"):rep(250) .. "/"):rep(12)
    for i = 1, 800 do
      shell.write(("%s/%s%d"):format(repo.root, directory, i), "")
    end
    expect.contains(diff(repo, "--stat"), "800 files changed")
  end)

  it("shows a directory in a file's place, and a file outside a sparse checkout, as git does", function()
    local repo = Repo.new { "a", "out/b" }
    repo:write({ "out/b" }):commit():sh("git sparse-checkout set in; rm a")
    local ours = diff(repo:write { "a/n" }, "--since HEAD~")
    assert.equal(repo:sh("git add --sparse a; git diff HEAD~"), ours)
  end)

  it("keeps git's colour and pager on a terminal", function()
    local repo = busy_repository()
    local out =
      repo:sh("script -qec 'mjchanged diff a' /dev/null", { env = { GIT_PAGER = "sed s/^/paged:/", TERM = "xterm" } })
    expect.contains(out, "paged:\27[1mdiff --git a/a b/a")
  end)

  it("warns of a new file whose name git does not allow", function()
    expect.exit(0, ".GIT/new: git does not allow its name", Repo.new({ "a" }):write({ ".GIT/new" }):mj("diff"))
  end)

  it("does not apply another repository's variables to a directory that is named", function()
    local env = { GIT_DIR = "/nowhere", GIT_ALTERNATE_OBJECT_DIRECTORIES = "/nowhere" }
    local result = Repo.new({ "src/a" }):write({ "src/a" }):mj("-C src diff --stat", { env = env })
    expect.contains(result.out, "1 file changed")
    assert.equal("", result.err)
  end)

  it("warns of a nested repository, and needs git", function()
    local repo = Repo.new { "a" }
    repo:sh("git init -q nested")
    expect.exit(0, "nested/: it is a repository of its own", repo:mj("diff"))
    local path = shell.path_with("bash", "lua5.4", "mjchanged")
    expect.exit(12, "git is needed", repo:write({ "a" }):mj("diff", { env = { PATH = path } }))
  end)

  it("takes git's display flags, before the command or after it", function()
    local repo = Repo.new {
      a = ("line of words\n"):rep(20),
      b = "one\n",
      ["x.gen"] = "",
      [".gitattributes"] = "*.gen merge=derived",
    }
    repo:write {
      a = ("line of words\n"):rep(10) .. "line of text\n" .. ("line  of words\n"):rep(9),
      b = "one \n",
      "x.gen",
    }
    for _, flags in ipairs {
      "-w --numstat",
      "-U1",
      "-bU0",
      "--unified=7",
      "--name-only -z",
      "--name-status",
      "--word-diff",
      "--stat=40 -p",
      "--word-diff=porcelain",
      "--color=always --color-words",
      "--no-prefix -R",
      "-M50% --diff-algorithm=patience",
      "-Itext",
    } do
      assert.equal(repo:sh("git diff " .. flags .. " -- a b"), diff(repo, flags), flags)
    end
    assert.equal(repo:sh("git diff -w --stat a"), repo:mj("-q -w diff --stat a").out)
    assert.equal("", diff(repo, "-- -w"))
    expect.exit(2, "--word-diff=odd", repo:mj("diff --word-diff=odd"))
    expect.exit(2, "unknown option", repo:mj("diff --output=file"))
  end)

  it("takes a range as git does, with two dots or three", function()
    local repo = Repo.new { "a", "b", "src/c", "x..y", [".gitattributes"] = "*.gen merge=derived" }
    repo:sh("git branch side")
    repo:write({ "a" }):commit():sh("git switch -q side")
    repo:write({ "b", "src/c", "x.gen" }):commit():write({ "b" }):sh("rm x..y")
    for _, range in ipairs { "main...HEAD", "main..HEAD", "main...", "..main", "...main", "HEAD~..HEAD" } do
      assert.equal(repo:sh("git diff " .. range .. " -- ':!*.gen'"), diff(repo, range), range)
    end
    assert.equal(repo:sh("git diff main..side src"), diff(repo, "main..side src"))
    assert.equal("a\nb\nsrc/c\n", repo:mj("list main..side").out)
    assert.equal(repo:sh("git diff -- x..y"), diff(repo, "x..y"))
    assert.equal(repo:sh("git diff b"), diff(repo, "-C src ../b"))
    expect.exit(2, "bad revision 'mian'", repo:mj("diff mian...HEAD"))
    expect.exit(2, "a range does not go with", repo:mj("diff --staged main...HEAD"))
  end)

  it("runs an external diff, unless that is set to nothing", function()
    local repo = Repo.new({ "a" }):write { "a" }
    local own = repo:sh("git diff")
    local counted = { GIT_CONFIG_COUNT = "1", GIT_CONFIG_KEY_0 = "diff.external", GIT_CONFIG_VALUE_0 = "" }
    repo:sh("git config diff.external 'echo external'")
    assert.matches("^external a ", diff(repo, ""))
    assert.equal(own, diff(repo, "", { env = counted }))
    assert.equal(own, diff(repo, "", { env = { GIT_EXTERNAL_DIFF = "" } }))
    repo:sh("git config diff.external ''")
    assert.equal(own, diff(repo, ""))
  end)

  it("leaves out the generated files of a directory that a file has replaced", function()
    local repo = Repo.new { "a/b", "a/x.gen", [".gitattributes"] = "*.gen merge=derived" }
    repo:sh("rm -r a; echo now >a")
    assert.equal("A\ta\nD\ta/b\n", diff(repo, "--name-status"))
  end)

  it("gives the pager the user's locale, and takes an interrupt only once it has ended #unsanitized", function()
    local repo, env = busy_repository(), { GIT_PAGER = 'kill -INT $MJ; echo "$LC_ALL"', LC_ALL = "C.UTF-8" }
    local traced = [[strace -o .git/log -e trace=wait4 -e signal=INT sh -c 'MJ=$$ exec mjchanged diff a']]
    local script = ("script -qec %s /dev/null || echo exit $?"):format(require("spec.support.shell").quote(traced))
    assert.matches("C.UTF%-8%s+exit 130", repo:sh(script, { env = env }))
    assert.matches("wait4%([^\n]* = %d+\n%-%-%- SIGINT", repo:read(".git/log"))
  end)

  it("is plain text in Lua, whatever the user's settings", function()
    local repo = Repo.new({ "a" }):write { "a", "new" }
    repo:sh("git config color.ui always; git config diff.noprefix true; git config diff.external false")
    local ws <close> = assert(require("mjchanged.workspace").open(repo.root))
    local made = assert(ws:diff(assert(ws:changed()), { flags = { "-U0" } }))
    local expected = repo:sh("rm .git/config; git add -A; git diff -U0 HEAD")
    assert.same({ text = expected, exit_code = 0, warnings = {} }, made)
  end)
end)

describe("the diff of a session", function()
  it("says which of its work is not in the work tree", function()
    local day = require("spec.support.day")
    local repo = day.play(day.clone(), "start; git switch -qc side; mine p; git switch -q main; mine q; fill n")
    local result = repo:mj("diff --session --stat")
    assert.matches("^ n | [^\n]*\n q | [^\n]*\n 2 files changed", result.out)
    assert.matches("^mjchanged: warning: p: [^\n]*another branch[^\n]*\n$", result.err)
  end)
end)
