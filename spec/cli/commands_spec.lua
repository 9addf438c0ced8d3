local Repo = require("spec.support.repo")
local expect = require("spec.support.expect")
local random = require("spec.support.random")
local saved = require("spec.support.saved")
local shell = require("spec.support.shell")

describe("the command line", function()
  local repo
  before_each(function()
    repo = Repo.new({ "src/a", [".gitattributes"] = "gen/** merge=derived\n" }):write { "src/a", "gen/b" }
  end)

  it("lists by default, with data on one stream and the count on the other", function()
    assert.same(
      { code = 0, out = "src/a\n", err = "mjchanged: 1 path excluded (gitattributes-derived 1)\n" },
      repo:mj("")
    )
    assert.same({ code = 0, out = "gen/b\0", err = "" }, repo:mj("-qz --excluded"))
  end)

  it("takes any option before or after the command", function()
    for _, arguments in ipairs {
      "-q -C %s list --untracked no",
      "list -C %s --untracked=no -q",
      "--untracked no -qC %s",
      "--since HEAD -q -C %s list",
    } do
      assert.same(
        { code = 0, out = "src/a\n", err = "" },
        repo:mj(arguments:format(repo.root .. "/src"), { cwd = "/" })
      )
    end
    assert.matches("\n%- list\n$", repo:read(repo:mj("-qm '- list' checkpoint").out:sub(1, -2)))
  end)

  it("gets odd names through whole", function()
    repo = Repo.new():write { "a b", 'c"d', "e\nf", "g\xff", "h\\i", "é", "é\u{9b}" }
    assert.equal('a b\n"c\\"d"\n"e\\nf"\n"g\\377"\n"h\\\\i"\né\n"\\303\\251\\302\\233"\n', repo:mj("").out)
    assert.same(repo:git_status(), shell.split(repo:mj("-z").out, "\0"))
    assert.same({ "a b", 'c"d', "e\nf", { base64 = "Z/8=" }, "h\\i", "é", "é\u{9b}" }, repo:json("").files)
    assert.equal(repo:mj("").out, repo:sh("git ls-files --others | mjchanged filter"))
  end)

  it("prints empty lists and maps as such", function()
    assert.equal(
      '{"backend":"native","changes":[],"counts":{},"dirty":false,"excluded":[],"files":[],"warnings":[]}\n',
      Repo.new():mj("--json").out
    )
  end)

  it("gives a warning its file and line, even under -q", function()
    local result = repo:write({ [".git/info/attributes"] = "\n!a -merge\n" }):mj("-q")
    assert.same({ 0, "src/a\n" }, { result.code, result.out })
    assert.matches("^mjchanged: warning: %.git/info/attributes:2: [^\n]*\n$", result.err)
  end)

  it("explains paths from the current directory, and exits with 1 where none is excluded", function()
    local rule = "\tgitattributes-derived\t.gitattributes:1\tgen/**\n"
    local result = repo:mj("-C src explain a ../gen/b ../gen " .. repo.root .. "/gen/new")
    assert.same(
      { 0, "src/a\twork: no rule covers it\ngen/b" .. rule .. "gen/" .. rule .. "gen/new" .. rule },
      { result.code, result.out }
    )
    local answers, outcome = repo:json("explain -- -x .")
    assert.same({ 1, { { path = "-x", rules = {} }, { path = "./", rules = {} } } }, { outcome.code, answers })
  end)

  it("explains a submodule by the name that it is listed under", function()
    repo:write { [".gitattributes"] = "sub merge=derived\n" }
    repo:sh("git init -q sub; git -C sub commit -q --allow-empty -m x")
    assert.matches("^sub/\twork", repo:mj("explain sub").out)
    assert.matches("^sub\tgitattributes%-derived", repo:sh("git add sub 2>/dev/null; mjchanged explain sub"))
  end)

  it("prints the rules", function()
    assert.matches(
      "^gitattributes%-derived\t%.gitattributes:1\tgen/%*%*\nrecord%-store\t%(no file%)\t",
      repo:mj("rules").out
    )
    assert.same(repo:classifier():rules(), (repo:json("rules")))
  end)

  for name, text in pairs(saved('z\n\n./gen/a\n.//gen/b\n"gen/\\305\\231"\n  \n./a b \ngen/../x\n')) do
    it("filters input with " .. name, function()
      assert.equal("z\na b \ngen/../x\n", repo:mj("filter", { stdin = text }).out)
      assert.equal("gen/a\ngen/b\ngen/ř\n", repo:mj("filter --excluded", { stdin = text }).out)
    end)
  end

  it("filters a long input as the classifier does, as lines and as JSON", function()
    random.seed(1)
    local paths = random.list(20000, 20000, function()
      return random.pick { "gen/", "src/", "é/" } .. random.text(1, 3, { "a", "file name", '"', "\n", "x.c" })
    end)
    local expected, stdin = repo:classifier():classify(paths), table.concat(paths, "\0")
    assert.same(expected.files, shell.split(repo:mj("filter -z", { stdin = stdin }).out, "\0"))
    assert.same(expected, (repo:json("filter -z", { stdin = stdin })))
    expect.exit(2, "give -z", repo:mj("filter", { stdin = stdin }))
    expect.exit(2, "leave out -z", repo:mj("filter -z", { stdin = "gen/a\nwork\n" }))
  end)

  it("answers each line of a pipe as it comes", function()
    assert.equal(
      "a\n",
      repo:sh('coproc mjchanged filter; echo a >&"${COPROC[1]}"; read -rt 30 line <&"${COPROC[0]}"; echo "$line"')
    )
  end)

  for arguments, words in pairs {
    ["--since nothing"] = "bad revision 'nothing'",
    ["-C /"] = "not in a git work tree",
    ["-C none"] = "cannot open none",
    ["lst"] = "did you mean 'list'?",
    ["--untracked some"] = "must be one of",
    ["list extra"] = "too many arguments",
    ["main...HEAD"] = "as in 'mjchanged list main...HEAD'",
    ["--since main...HEAD"] = "give --since A --to B",
    ["report --since main...HEAD"] = "give --since A --to B",
    ["report main"] = "give a branch as --since main",
    ["report main...HEAD"] = "a range as --since main --to HEAD",
    ["session list"] = "'mjchanged session status' lists",
    ["session"] = "give start or close",
    ["session close --outcome done"] = "session close --help",
    ["checkpoint hello"] = "give the body with -m",
    ["explain"] = "missing argument",
    ["explain ../outside"] = "not in the work tree",
    ["write"] = "missing argument",
    ["write checkpoint --set a"] = "KEY=VALUE",
    ["checkpoint -m a -F b"] = "can not be used together",
  } do
    it("gives one line and exit 2 for: " .. arguments, function()
      local result = repo:mj(arguments)
      expect.exit(2, words, result)
      assert.matches("^mjchanged: error: [^\n]*\n$", result.out .. result.err)
    end)
  end

  it("suggests the remote's branch for one that the clone lacks", function()
    local clone = Repo.new { "a" }
    clone:sh("git update-ref refs/remotes/origin/trunk HEAD")
    for _, words in ipairs { "--since trunk", "diff trunk...HEAD", "report --since trunk", "log --since trunk" } do
      expect.exit(2, "did you mean 'origin/trunk'?", clone:mj(words))
    end
    assert.not_matches("origin", clone:mj("--since other").err)
  end)

  it("has help with an example, a version and completions, outside a repository too", function()
    local outside = Repo.at(shell.directory())
    for _, command in ipairs {
      "",
      "list",
      "filter",
      "explain",
      "rules",
      "checkpoint",
      "handover",
      "session close",
      "write",
      "doctor",
    } do
      assert.matches("Examples?:\n   [^\n]*mjchanged", outside:sh("mjchanged " .. command .. " --help"))
    end
    assert.equal("mjchanged " .. require("mjchanged").version .. "\n", outside:sh("mjchanged --version"))
    local complete =
      "source <(mjchanged completion bash); COMP_WORDS=(mjchanged doctor --str); COMP_CWORD=2; _mjchanged || :; echo $COMPREPLY"
    assert.equal("--strict\n", outside:sh(complete))
    expect.contains(outside:sh("mjchanged completion zsh"), "#compdef mjchanged")
    expect.contains(outside:sh("mjchanged completion fish"), "complete -c mjchanged")
  end)

  it("groups the commands in its help, with the everyday ones first", function()
    local help = repo:sh("mjchanged --help")
    assert.matches("\n\nEveryday commands:\n   list .-\n   init .-\n\nRules .-\n   hook ", help)
    expect.lacks(help, "Other commands")
    assert.equal(help, repo:sh("mjchanged help"))
  end)

  it("takes a command's name for a value after an option of another command", function()
    assert.matches("\ndiff\n$", repo:read(repo:mj("-qm diff checkpoint").out:sub(1, -2)))
  end)

  it("uses colour only on a terminal, and not under NO_COLOR", function()
    local function on_terminal(no_color)
      return repo:sh("script -qec 'mjchanged doctor' /dev/null", { env = { TERM = "xterm", NO_COLOR = no_color } })
    end
    expect.contains(on_terminal(""), "\27[32mok")
    expect.lacks(on_terminal("1"), "\27")
  end)

  it("fails when its output is full or closed", function()
    for _, command in ipairs {
      "list",
      "--json",
      "filter",
      "filter --json",
      "explain a",
      "rules",
      "doctor",
      "--help",
      "checkpoint -m a",
    } do
      for _, output in ipairs { " >/dev/full", " >&-" } do
        expect.exit(13, "cannot write to standard output", repo:mj(command .. output, { stdin = "a\n" }))
      end
    end
    expect.exit(13, "the record is written, as .ai/", repo:mj("checkpoint -m a >/dev/full"))
  end)

  it("loads only what a list needs", function()
    shell.write(
      repo.root .. "/.git/probe.lua",
      [[
      require("mjchanged.cli.main") { "-q" }
      for name in pairs(package.loaded) do print(name) end]]
    )
    local loaded = repo:sh("lua5.4 .git/probe.lua")
    expect.contains(loaded, "mjchanged.cli.commands.list")
    for _, part in ipairs { "cjson", "record", "doctor", "checks", "extensions" } do
      expect.lacks(loaded, part)
    end
  end)
end)
