local Repo = require("spec.support.repo")
local expect = require("spec.support.expect")
local records = require("spec.support.records")

describe("the doctor's records check", function()
  local repo, before, declared
  before_each(function()
    repo = Repo.new { "work" }
    before = repo:head()
    declared = repo:write({ [".gitattributes"] = "gen/** merge=derived\n" }):commit():head()
  end)

  local function store(name, day, fields, directory)
    fields.at = ("2026-01-%02dT00:00:00Z"):format(day)
    local path = (directory or records.SESSIONS) .. "/" .. name .. ".md"
    repo:write { [path] = records.text(fields) }
    return path
  end

  for _, backend in ipairs { "native", "command" } do
    it("tells legacy, declared later, undetermined and a regression apart, through " .. backend, function()
      local worst = store("legacy", 1, { head = declared, files = { "gen/a", "gen/b", "gen/", "work" } })
      store("clean", 2, { head = before, files = { "work" }, stamped = true })
      store("later", 3, { head = before, files = { "gen/a" }, stamped = true })
      local regression = store("regression", 4, { head = declared, files = { "work", "gen/a", "gen/b" } })
      store("absent", 5, { head = ("a"):rep(40), files = { "gen/a" } })
      store("unborn", 6, { files = { "gen/a" } })
      local newest = store("other-store", 7, { head = declared, files = { "gen/a" } }, records.CHECKPOINTS)
      repo:write { [records.SESSIONS .. "/torn.md"] = "---\ncreated_at: 2026" }

      local diagnosis = assert(repo:workspace({ backend = backend }):doctor())
      assert.same({
        total = 8,
        unreadable = 1,
        naming_derived = 6,
        legacy = 2,
        declared_later = 1,
        regressions = 1,
        undetermined = 2,
        worst = { path = worst, count = 3 },
        newest = { path = newest, count = 1, created_at = "2026-01-07T00:00:00Z" },
      }, diagnosis.records)
      local findings, levels = records.findings(diagnosis, "records"), {}
      for i, finding in ipairs(findings) do
        levels[i] = finding.level
        assert.is_true(#finding.remedy > 10)
      end
      assert.same({ "info", "fail", "warn", "warn", "warn" }, levels)
      assert.equal(regression, findings[2].subject)
      assert.matches("\ngen/a\ngen/b$", findings[2].message)
    end)
  end

  for _, backend in ipairs { "auto", "command" } do
    it("judges each record by its own head, whichever declaration changed, through " .. backend, function()
      -- A path, and the files or the script that come to declare it.
      local steps = {
        { "a", { [Repo.SCOPE] = "out: {paths: [a, deep/lib/sub/]}" } },
        { "b", { [Repo.POLICY] = "projections: [{target: b}]" } },
        { "deep/down/c", { ["deep/down/.gitattributes"] = "c merge=derived" } },
        { "deep/down/d", { ["deep/down/.gitattributes"] = "[cd] merge=derived" } },
        {
          "deep/lib/sub",
          script = "mkdir -p deep/lib/sub; git update-index --add --cacheinfo 160000,"
            .. ("1"):rep(40)
            .. ",deep/lib/sub",
        },
        {
          ".ai/mine/state/handovers/e.md",
          { [Repo.MANIFEST] = "local: {path: mine}\nsections: {sessions: repo/sessions}" },
        },
      }
      local expected = {}
      repo:write { "deep/down/work", "deep/lib/work" }
      for day, step in ipairs(steps) do
        store(day .. "-before", day, { head = repo:commit():head(), files = { step[1] }, stamped = true })
        repo:write(step[2] or {}):sh(step.script or ":")
        expected[day] =
          store(day .. "-after", day, { head = repo:commit():head(), files = { step[1] }, stamped = true })
      end
      local diagnosis, failed = repo:workspace({ backend = backend }):doctor(), {}
      for _, finding in ipairs(diagnosis.findings) do
        if finding.level == "fail" then
          failed[#failed + 1] = finding.subject
        end
      end
      assert.same({ expected, #steps }, { failed, diagnosis.records.declared_later })
    end)
  end

  it("has no proof from a record that lists a declaration, or a directory that holds one", function()
    repo:write { ["web/.gitattributes"] = "" }
    for _, listed in ipairs {
      ".gitattributes",
      "gone/.gitattributes",
      "web/",
      ".ai/",
      Repo.SCOPE,
      Repo.POLICY,
      Repo.MANIFEST,
    } do
      store("record", 1, { head = declared, files = { listed, "gen/a" }, stamped = true })
      assert.equal(1, repo:workspace():doctor().records.undetermined, listed)
    end
  end)

  it("judges long records whose heads take turns, and reports them in order", function()
    local files, expected = {}, {}
    for i = 1, 20000 do
      files[i] = "gen/" .. i
    end
    for day = 1, 9 do
      local path = store(day, day, { head = day % 2 == 0 and declared or before, files = files, stamped = true })
      if day % 2 == 0 then
        expected[#expected + 1] = path
      end
    end
    local diagnosis, failed = repo:workspace():doctor(), {}
    for _, finding in ipairs(diagnosis.findings) do
      if finding.level == "fail" then
        failed[#failed + 1] = finding.subject
      end
    end
    assert.same({ expected, 5 }, { failed, diagnosis.records.declared_later })
  end)

  it("has no proof where the declarations at a record's head cannot be read", function()
    store("record", 1, { head = declared, files = { "gen/a" }, stamped = true })
    repo:write({ [".gitattributes"] = "gen/* merge=derived\n" }):commit()
    repo:sh(("rm -f .git/objects/$(git rev-parse %s:.gitattributes | sed 's|..|&/|')"):format(declared))
    expect.contains(records.findings(repo:workspace():doctor(), "records")[2].message, "cannot be read")
  end)

  it("takes no file for a declaration because its name ends like one", function()
    repo:write({ "Go.gitattributes" }):commit()
    store("record", 1, { head = repo:head(), files = { "Go.gitattributes", "gen/a" }, stamped = true })
    assert.equal(1, repo:workspace():doctor().records.regressions)
  end)

  it("finds a regression whose name sorts before the store's first stamp", function()
    store("a", 3, { head = declared, files = { "gen/a" } })
    store("b", 1, { head = declared, files = { "gen/a" } })
    store("c", 2, { head = declared, stamped = true })
    local summary = repo:workspace():doctor().records
    assert.same({ 1, 1 }, { summary.legacy, summary.regressions })
  end)

  it("lets a record name a file that has a region, unless another rule covers it", function()
    local REGION = "<!-- majordomus:begin a b -->\nmade\n<!-- majordomus:end -->\n"
    local policy = "projections: [{target: ./A.md, mode: %s}, {target: gen/B.md, mode: region}]"
    repo:write({ ["A.md"] = REGION, [Repo.POLICY] = policy:format("region") }):commit()
    local written = repo:write({ ["A.md"] = REGION .. "by hand\n" }):workspace():write("checkpoint")
    assert.same({ "A.md" }, written.changed.files)
    expect.lacks(repo:read(written.path), "declarations differ")
    assert.equal(0, repo:workspace():doctor().records.naming_derived)

    store("record", 1, { head = repo:head(), files = { "gen/B.md" }, stamped = true })
    local summary = repo:write({ [Repo.POLICY] = policy:format("file") }):workspace():doctor().records
    assert.same({ 1, 1 }, { summary.declared_later, summary.regressions })
  end)

  for name, case in pairs {
    ["info/attributes"] = { "echo 'gen/a -merge' >.git/info/attributes", "rm .git/info/attributes" },
    ["an excluded attribute file"] = { "echo 'a -merge' >gen/.gitattributes", "rm gen/.gitattributes" },
    ["a declaration renamed away"] = { "git mv .gitattributes off", "git mv off .gitattributes" },
    ["an edit that git is told to overlook"] = {
      "git update-index --assume-unchanged .gitattributes; : >.gitattributes",
      "git show HEAD:.gitattributes >.gitattributes",
    },
  } do
    it("finds no regression in our own record when a rule was out of force through " .. name, function()
      repo:write({ "gen/a" }):commit():write({ "gen/a" }):sh(case[1])
      local text = repo:read(repo:workspace():write("checkpoint").path)
      repo:sh(case[2])
      assert.matches("\n# declarations differ from head\n# mjchanged/1 ", text)
      assert.equal("gen/a", records.load(text).changed_files[1])
      local summary = repo:workspace():doctor().records
      assert.same({ 0, 1 }, { summary.regressions, summary.undetermined })
    end)
  end

  it("finds no regression in our own record when its writer could not read its head's declarations", function()
    local object = repo:sh("git rev-parse HEAD:.gitattributes"):gsub("^(..)(.*)\n", ".git/objects/%1/%2")
    repo:write({ "gen/a" }):commit():write { "gen/a", [".git/info/attributes"] = "gen/a -merge" }
    repo:sh(("mv %s .git/away"):format(object))
    assert.same({ "gen/a" }, repo:workspace():write("checkpoint").changed.files)
    repo:sh(("mv .git/away %s; rm .git/info/attributes"):format(object))
    local summary = repo:workspace():doctor().records
    assert.same({ 0, 1 }, { summary.regressions, summary.undetermined })
  end)

  for name, script in pairs {
    ["on another branch"] = [[
      git checkout -qb topic; git mv .gitattributes off; git commit -qm off; mjchanged session start
      echo edit >>gen/a; git commit -qam work; git checkout -q -; echo 'gen/a -merge' >.git/info/attributes]],
    ["before its baseline"] = ": >.gitattributes; mjchanged session start --baseline; echo edit >>gen/a",
  } do
    it("finds no regression in a session's record when the declarations were changed " .. name, function()
      repo:write({ "gen/a", [".gitignore"] = ".ai/local/" }):commit():sh(script)
      assert.same({ "gen/a" }, repo:workspace():write("session").changed.files)
      repo:sh("git show HEAD:.gitattributes >.gitattributes; rm -f .git/info/attributes")
      local summary = repo:workspace():doctor().records
      assert.same({ 0, 1 }, { summary.regressions, summary.undetermined })
    end)
  end

  it("names a session that has been open for over a day, with a command that closes it", function()
    local ws <close> = repo:write({ [".gitignore"] = ".ai/local/" }):workspace()
    local function start(key, hours_ago)
      local path = ws:start_session({ session_key = key }).path
      local line = os.date("!started_at: %Y-%m-%dT%H:%M:%SZ", os.time() - hours_ago * 3600)
      repo:write { [path] = repo:read(path):gsub("started_at: [^\n]*", line) }
      return path
    end
    start("recent", 23)
    local path = start("crashed", 25)
    local found = records.findings(ws:doctor(), "records")
    assert.same({ 1, "warn", path }, { #found, found[1].level, found[1].subject })
    assert.equal("mjchanged session close --key crashed --outcome interrupted", found[1].remedy)
    repo:sh(found[1].remedy)
    assert.same({}, records.findings(ws:doctor(), "records"))
    assert.equal("interrupted", records.all(ws)[1].fields.outcome)

    repo:write { [path] = "started_at: 2026-01-01\n" }
    expect.contains(records.findings(ws:doctor(), "records")[1].remedy, "no usable 'session_id'")
  end)

  it("needs no mark in a record whose list shows that declarations have changed", function()
    local path = repo:write({ "gen/a", [".gitattributes"] = "" }):workspace():write("checkpoint").path
    expect.lacks(repo:read(path), "declarations differ")
  end)

  it("says where a new manifest has left sessions behind", function()
    store("old", 1, {})
    assert.same({}, records.findings(repo:workspace():doctor(), "records"))
    local found = records.findings(repo:write({ [Repo.MANIFEST] = "" }):workspace():doctor(), "records")
    assert.same({ 1, "info", records.SESSIONS }, { #found, found[1].level, found[1].subject })
    local ws = repo:workspace():use { writers = { old = { store = records.SESSIONS } } }
    assert.same({}, records.findings(ws:doctor(), "records"))
  end)

  it("takes no proof from an extension or an uncommitted declaration", function()
    repo:write {
      [".mjchanged/x.lua"] = "return { sources = { x = function() return { files = 'x' } end } }",
      [".git/info/attributes"] = "y merge=derived\n",
    }
    store("record", 1, { head = repo:commit():head(), files = { "x", "y" }, stamped = true })
    assert.equal(1, repo:workspace():doctor().records.declared_later)
  end)

  it("goes by --deployed where that is given, and fails only under --strict", function()
    store("record", 5, { head = declared, files = { "gen/a" } })
    assert.equal(0, repo:mj("doctor --strict").code)
    assert.equal(0, repo:mj("doctor --strict --deployed '2026-01-05 00:00:01'").code)
    assert.equal(0, repo:mj("doctor --deployed 2026-01-05").code)
    assert.equal(10, repo:mj("doctor --strict --deployed 2026-01-05").code)
    expect.exit(2, "takes a time", repo:mj("doctor --deployed soon"))
    expect.failure("invalid", "not a time", repo:workspace():doctor { deployed = "soon" })
  end)

  it("reports what it cannot read, reads the rest, and changes nothing", function()
    store("record", 1, { files = { "gen/a" } })
    repo
      :write({ records.CHECKPOINTS })
      :sh(("cd %s; mkfifo fifo.md; ln -s record.md link.md; truncate -s 65M huge.md"):format(records.SESSIONS))
    local function fingerprint()
      return repo:sh("find . -printf '%p %s %T@\\n' | sort")
    end
    local unchanged = fingerprint()
    local result = repo:mj("doctor")
    for _, cause in ipairs { "FIFO", "symbolic link", "64 MiB", "is not a directory", "named in 1 of 4 records" } do
      expect.contains(result.out, cause)
    end
    assert.equal(unchanged, fingerprint())
  end)

  it("says when local records have been committed", function()
    repo:mj("checkpoint -m note")
    assert.same({}, records.findings(repo:workspace():doctor(), "records"))
    assert.equal(records.CHECKPOINTS, records.findings(repo:commit():workspace():doctor(), "records")[1].subject)
  end)

  it("tells a host how far it has come", function()
    store("one", 1, {})
    store("two", 2, {})
    local steps = {}
    repo:workspace():doctor {
      progress = function(done, total)
        steps[#steps + 1] = done .. "/" .. total
      end,
    }
    assert.same({ "1/2", "2/2" }, steps)
  end)
end)

describe("the doctor's memory of paths", function()
  it("asks once about a list, and answers alike after it has had to forget", function()
    local asked = 0
    local even_among = require("mjchanged.checks.records.remembering")(function(paths)
      asked = asked + 1
      return require("mjchanged.util.lists").filter(paths, function(path)
        return path:find("[02468]$")
      end)
    end)
    assert.same({ { "2" }, { "2", "2" }, 1 }, { even_among { "1", "2" }, even_among { "2", "1", "2" }, asked })
    local many = {}
    for i = 1, 100002 do
      many[i] = tostring(i)
    end
    assert.equal(50001, #even_among(many))
    assert.same({ { "0" }, { "2" }, 4 }, { even_among { "0" }, even_among { "1", "2" }, asked })
  end)
end)
