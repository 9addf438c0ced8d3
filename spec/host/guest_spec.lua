local Repo = require("spec.support.repo")
local mj = require("mjchanged")
local shell = require("spec.support.shell")

local MODULE = os.getenv("MJ_SPEC_PREFIX") .. "/lib/lua/5.4/mjchanged.so"

describe("the module, as a guest,", function()
  it("exports one symbol, and imports neither liblua nor a way to disturb the host #unsanitized", function()
    assert.equal("luaopen_mjchanged\n", shell.must("nm -Dj --defined-only " .. MODULE))
    assert.not_matches("liblua", shell.must("readelf -d " .. MODULE))
    local imports = "\n" .. shell.must("nm -Dj --undefined-only " .. MODULE)
    assert.matches("\nopenat", imports)
    for _, name in ipairs {
      "exit",
      "abort",
      "chdir",
      "fchdir",
      "signal",
      "sigaction",
      "setenv",
      "setlocale",
      "umask",
      "stdout",
      "stderr",
      "printf",
      "puts",
    } do
      assert.not_matches("\n" .. name .. "[@\n]", imports)
    end
    -- libgit2's functions are found by name, when it is first needed.
    assert.not_matches("libgit2", shell.must("readelf -d " .. MODULE .. " | grep NEEDED"))
    assert.is_number(shell.read(MODULE):find("git_libgit2_init\0", 1, true))
    assert.is_nil(shell.read(MODULE):find("git_libgit2_opts\0", 1, true))
  end)

  it("loads libgit2 only to read an unusual object, and asks git where it cannot #unsanitized", function()
    local repo, decoys = Repo.at(shell.directory()), shell.directory()
    repo:sh("git clone -q --shared " .. Repo.new({ "a" }).root .. " .; echo >>a")
    repo:sh('git -C "$(git remote get-url origin)" repack -adq')
    local script = [[local repo = require("mjchanged").open()
      local function loaded() return io.open("/proc/self/maps"):read("a"):match("libgit2%.so%.%d+%.%d+") end
      repo:classifier()
      print(loaded(), repo:changed().backend, loaded())]]
    local before, name = repo:sh("lua5.4 -e " .. shell.quote(script)):match("^(%S+)\tnative\t(%S+)")
    assert.same({ "nil", "libgit2" }, { before, name:match("^%w+") })
    shell.write(decoys .. "/" .. name, "not a library")
    local result = repo:json("", { env = { LD_LIBRARY_PATH = decoys } })
    assert.same({ { "a" }, "cannot start " .. name }, { result.files, result.backend_reason })
  end)

  it("serves several states on several #threads, which close with objects still open", function()
    local repo = Repo.new():write { [".mjchanged/linguist.lua"] = shell.read("fixtures/extensions/linguist.lua") }
    repo:sh("mkdir d{1..4}; touch d{1..4}/{1..600}; echo 'gen linguist-generated' >.gitattributes")
    repo:commit():write { "work", "gen" }
    assert.same({ code = 0, out = "", err = "" }, shell.run("threads_host spec/host/use_everything.lua " .. repo.root))
    assert.equal(12, #repo:files_in(".ai"))
  end)

  it("does not grow over 10,000 calls, and sees an edit on the next #unsanitized", function()
    local repo = Repo.new {
      [".mjchanged/linguist.lua"] = shell.read("fixtures/extensions/linguist.lua"),
      [Repo.SCOPE] = "out: {paths: [a]}",
    }
    local result = shell.run("lua5.4 spec/host/long_lived.lua " .. repo:write({ "a", "b" }).root)
    local files, kib, last = result.out:match("^(%S+)\t(%S+)\t(.*)\n")
    assert.same({ "0", Repo.SCOPE .. " a" }, { files, last }, result.err)
    assert.is_true(tonumber(kib) < 256, kib)
  end)

  it("does not grow in repositories of newer formats #unsanitized", function()
    for _, script in ipairs {
      "git config core.repositoryFormatVersion 1",
      "rm -rf .git; git init -q --object-format=sha256",
    } do
      local repo = Repo.new():write { "a" }
      repo:sh(script)
      local kib, files = shell.must("lua5.4 spec/host/newer_format.lua " .. repo.root):match("^(%S+)\t(.*)\n")
      assert.same({ true, "0" }, { tonumber(kib) < 256, files }, kib)
    end
  end)

  it("gives the same records and findings in any locale", function()
    local repo = Repo.new {
      [".gitattributes"] = "",
      [".mjchanged/x.lua"] = "return { writers = { note = { store = 'n', fields = function() return { B = 1, a = 'É' } end } } }",
    }
    repo:write { ["B/a"] = "# @generated", ["a/É"] = "# @generated", ["_/I"] = "# @GENERATED" }
    shell.write(
      repo.root .. "/.git/probe.lua",
      [[
      assert(os.setlocale(arg[1]))
      local ws = require("mjchanged.workspace").open(".")
      for _, finding in ipairs(ws:doctor().findings) do print(finding.message) end
      local path = ws:write("note").path
      io.write((io.open(path):read("a"):gsub("created_at[^\n]*", "")))
      os.remove(path)]]
    )
    local locales = shell.directory()
    repo:sh(("localedef -i tr_TR -f ISO-8859-9 %s/tr"):format(locales))
    assert.equal(
      repo:sh("lua5.4 .git/probe.lua C"),
      repo:sh("lua5.4 .git/probe.lua tr", { env = { LOCPATH = locales } })
    )
  end)
end)

describe("an object", function()
  local root = Repo.new({ "a" }).root

  it("raises once it is closed, and may be closed again", function()
    local repo, ws = mj.open(root), Repo.at(root):workspace()
    for object, methods in pairs {
      [mj.globset { "a" }] = { "match", "split" },
      [repo:classifier()] = { "match", "explain", "classify", "rules", "warnings" },
      [repo] = { "changed", "classifier", "root" },
      [ws] = { "changed", "records", "doctor", "start_session", "use", "kinds" },
    } do
      do
        local _ <close> = object
      end
      object:close()
      for _, method in ipairs(methods) do
        assert.error_matches(function()
          object[method](object)
        end, "closed")
      end
    end
  end)

  it("outlives a finalizer that closes it in the middle of a call", function()
    assert.equal(".ai/repo/sessions\tfalse\n", shell.must("lua5.4 spec/host/closed_midway.lua " .. root))
  end)

  it("raises for a wrong argument", function()
    local repo, set, ws = mj.open(root), mj.globset {}, Repo.at(root):workspace()
    for _, call in ipairs {
      { mj.globset, "a" },
      { mj.globset, { "a", 1 } },
      { mj.globset, { a = "b" } },
      { mj.open, 1 },
      { mj.open, "a\0b" },
      { mj.open, root, { backend = "fast" } },
      { set.match, set },
      { set.match, repo, "a" },
      { set.split, set, { {} } },
      { repo.changed, repo, "main" },
      { repo.changed, repo, { since = 1 } },
      { repo.changed, repo, { untracked = "some" } },
      { repo.classifier, repo, { at = true } },
      { ws.changed, ws, { untracked = "some" } },
      { ws.write, ws },
      { ws.write, ws, "checkpoint", { body = 1 } },
      { ws.doctor, ws, { deployed = 1 } },
    } do
      local ok, message = pcall(table.unpack(call))
      assert.is_false(ok)
      assert.matches("bad argument", message)
    end
  end)
end)
