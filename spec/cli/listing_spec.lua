-- The options of `list` and `filter`.
local Repo = require("spec.support.repo")
local busy_repository = require("spec.support.busy_repository")
local expect = require("spec.support.expect")
local shell = require("spec.support.shell")

describe("list", function()
  local repo
  setup(function()
    repo = busy_repository()
  end)

  for arguments, out in pairs {
    ["--name-status"] = 'M\ta\nD\tgone\nM\tsrc/b\nR\tsrc/old\tsrc/moved\n?\t"src/new/t\\tab"\n',
    ["--name-status -z --diff-filter 'R?'"] = "R\0src/old\0src/moved\0?\0src/new/t\tab\0",
    ["--diff-filter=ACMRTUXB"] = "a\nsrc/b\nsrc/moved\n",
    ["--diff-filter dr -z"] = "a\0src/b\0src/new/t\tab\0",
    ["--diff-filter MDd"] = "a\nsrc/b\n",
    ["--staged"] = "a\nsrc/moved\n",
    ["--since HEAD --to HEAD"] = "",
    ["list gone 'src/m*'"] = "gone\nsrc/moved\n",
    ["-- nothing"] = "",
    ["-C src -- b ../a"] = "a\nsrc/b\n",
    ["-C src --relative --name-status -- ':!new'"] = "M\tb\nR\told\tmoved\n",
    ["-C src --relative --excluded"] = "new/y.gen\nx.gen\n",
  } do
    it("takes " .. arguments, function()
      assert.same({ out = out, err = "", code = 0 }, repo:mj("-q " .. arguments))
    end)
  end

  it("prints an old name only after an R", function()
    local moved = Repo.new { "a" }
    moved:sh("git mv a z; rm z")
    assert.equal("D\0z\0", moved:mj("--name-status -z").out)
  end)

  it("warns where a filter drops new files with the deleted file that stands for them", function()
    local replaced = Repo.new { "a", "b" }
    replaced:sh("rm a b; mkdir a; touch a/new")
    expect.warning(replaced:json("--diff-filter d").warnings, "a", nil, "--untracked all")
    assert.same({ out = "a/new\n", err = "", code = 0 }, replaced:mj("--diff-filter d --untracked all"))
  end)

  it("filters the JSON's files and changes alike", function()
    local result = repo:json("--diff-filter D")
    assert.same({ { "gone" }, { { path = "gone", status = "deleted" } } }, { result.files, result.changes })
  end)

  for arguments, words in pairs {
    ["--staged --since HEAD --to HEAD"] = "--staged",
    ["diff --to HEAD"] = "needs --since",
    ["--session --staged"] = "--session",
    ["--key k"] = "needs --session",
    ["--diff-filter AZ"] = "'Z'",
    ["--diff-filter X"] = "'X'",
    ["--excluded --name-status"] = "--excluded",
    ["diff -- ../outside"] = "outside the work tree",
    ["-- ':(glob)*'"] = "'glob'",
    ["diff HEAD"] = "--since",
    ["--since HEAD..HEAD"] = "--to B",
    ["diff --json"] = "list --json",
  } do
    it("gives one line and exit 2 for " .. arguments, function()
      local result = repo:mj(arguments)
      expect.exit(2, words, result)
      assert.matches("^[^\n]*\n$", result.err)
    end)
  end
end)

describe("filter", function()
  local repo
  setup(function()
    repo = busy_repository():write { "AD hoc" }
  end)

  it("takes arguments from the current directory, and gives them back as they came", function()
    local arguments = "-C src filter b x.gen ../a /elsewhere/z.gen " .. repo.root .. "/z.gen"
    local result = repo:mj(arguments, { stdin = "unread\n" })
    assert.equal("b\n../a\n/elsewhere/z.gen\n", result.out)
    expect.contains(result.err, "2 paths excluded")
    assert.equal("x.gen", repo:json(arguments).excluded[1].path)
  end)

  for producer, flag in pairs {
    ["status --short --branch"] = "",
    ["-c color.status=always status --short"] = "",
    ["status --porcelain -z"] = "-z",
    ["status --porcelain=v2"] = "",
    ["status"] = "",
    ["diff --name-status HEAD"] = "",
    ["diff --name-status -z HEAD"] = "-z",
    ["show --name-status"] = "",
  } do
    it("warns once of the output of git " .. producer, function()
      local result = repo:json("filter " .. flag, { stdin = repo:sh("git " .. producer) })
      expect.warning(result.warnings, nil, nil, "looks like git's status output")
    end)
  end

  it("reads standard input for a lone dash, which is a path only after --", function()
    assert.equal("a\n", repo:mj("filter -", { stdin = "a\nx.gen\n" }).out)
    assert.equal("-\n", repo:mj("filter -- -", { stdin = "a\n" }).out)
  end)

  it("judges the file that a path leads to, where .. follows a link", function()
    local linked = Repo.new { "a", "src/b", "out/a", [".gitattributes"] = "out/** merge=derived\n" }
    linked:sh("ln -s ../src out/link")
    assert.equal("out/link/../a\n", linked:mj("filter out/link/../a out/link/../out/a gone/../out/a").out)
  end)

  it("gives only the error as JSON, for input of the wrong shape", function()
    assert.matches('^{"code":"usage","error":"[^"]*"}\n$', repo:mj("filter --json", { stdin = "a\0" }).out)
  end)

  it("fails when its JSON's temporary file cannot be written", function()
    local script = "set -o pipefail; seq -f %g.gen 2000 | (ulimit -f 1; mjchanged filter --json) | cat"
    expect.exit(13, "a temporary file", shell.run(script, { cwd = repo.root }))
  end)

  it("does not take a file that is there for such output", function()
    assert.same({ out = "AD hoc\n", err = "", code = 0 }, repo:mj("filter", { stdin = "AD hoc\n" }))
  end)
end)
