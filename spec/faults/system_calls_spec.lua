-- strace kills a writer, or fails one of its system calls, at each point in turn.
local Repo = require("spec.support.repo")
local expect = require("spec.support.expect")
local lfs = require("lfs")
local records = require("spec.support.records")
local shell = require("spec.support.shell")
local trace = require("spec.support.trace")

local BODY = "precious words\n"

local function remove_tree(path)
  if lfs.symlinkattributes(path, "mode") == "directory" then
    for name in lfs.dir(path) do
      if name ~= "." and name ~= ".." then
        remove_tree(path .. "/" .. name)
      end
    end
  end
  os.remove(path)
end

describe("a writer #unsanitized", function()
  local repo, ws, log
  setup(function()
    repo = Repo.new({ "a" }):write { "work" }
    ws, log = repo:workspace(), shell.directory() .. "/log"
  end)

  local function traced(kind, options)
    remove_tree(repo.root .. "/.ai")
    assert(ws:start_session { baseline = false })
    local command = "exec strace -o %s %s mjchanged -q write %s"
    return shell.run(command:format(log, options, kind), { cwd = repo.root, stdin = BODY })
  end

  -- Each call that a sound run makes from `first` on.
  local function calls_of(kind, first, options)
    assert.equal(0, traced(kind, options or "").code)
    return trace.calls(log, first)
  end

  -- There is a whole record or none, and what comes next works. Gives how many there were.
  local function check_aftermath(kind, context)
    local found = records.all(ws)
    assert.is_true(#found <= 1, context)
    assert.equal(0, ws:doctor().records.unreadable, context)
    assert.same(
      found[1] and { BODY, { "work" } } or {},
      found[1] and { found[1].body, found[1].changed_files } or {},
      context
    )

    local again, _, code = ws:write(kind, { body = "again" })
    if kind == "session" and found[1] then
      assert.is_true(code == "missing" or again.existing, context)
    else
      assert.same({ "work" }, assert(again, context).changed.files, context)
    end
    return #found
  end

  -- Until it reads its body, a writer only loads code. CI kills it there too.
  local first = os.getenv("CI") and "" or "^read%(0,"

  for _, kind in ipairs { "checkpoint", "session" } do
    it("of a " .. kind .. " can be killed at any system call", function()
      local outcomes = { [0] = 0, 0 }
      for _, call in ipairs(calls_of(kind, first)) do
        traced(kind, trace.kill_at(call))
        local written = check_aftermath(kind, call.line)
        outcomes[written] = outcomes[written] + 1
      end
      assert.is_true(outcomes[0] > 50 and outcomes[1] > 3)
      trace.figure(("%s: killed %d times before its record, %d after"):format(kind, outcomes[0], outcomes[1]))
    end)

    for system, always in pairs { ["with hard links"] = "", ["without them"] = "-e inject=linkat:error=EPERM" } do
      it(("of a %s survives the failure of each step, %s"):format(kind, system), function()
        local ERRORS = {
          mkdirat = "EROFS",
          openat = "EROFS",
          write = "ENOSPC",
          fsync = "EIO",
          close = "EDQUOT",
          linkat = "ENOSPC",
          renameat = "EIO",
          fchmod = "EPERM",
          unlinkat = "EIO",
          unlink = "EIO",
        }
        local tried, failed = 0, 0
        for _, call in ipairs(calls_of(kind, "^mkdirat", always)) do
          if ERRORS[call[1]] and not call.line:find("^write%([12],") and not call.line:find("INJECTED") then
            local result =
              traced(kind, ("%s -e inject=%s:error=%s:when=%d"):format(always, call[1], ERRORS[call[1]], call[2]))
            assert.equal(result.code == 0 and 1 or 0, check_aftermath(kind, call.line), call.line)
            if result.code ~= 0 then
              expect.exit(13, "is not recorded", result)
              assert.equal(BODY, shell.read(result.err:match("kept in (.-):")))
              failed = failed + 1
            end
            tried = tried + 1
          end
        end
        assert.is_true(failed >= 7, failed)
        trace.figure(("%s, %s: %d calls failed, %d of them fatal"):format(kind, system, tried, failed))
      end)
    end
  end

  it("shows the body when no disk will take it", function()
    local result = traced("session", "-e inject=fsync:error=ENOSPC")
    expect.exit(13, "No space left on device", result)
    expect.contains(result.err, "copy it from here:\nmjchanged: " .. BODY)
    assert.same(
      { ".ai/local/state/session-current.yaml", ".ai/local/state/sessions-open/hand.yaml" },
      repo:files_in(".ai")
    )
  end)

  it("never overwrites, with hard links or without", function()
    shell.write(
      repo.root .. "/.git/probe.lua",
      'print(require("mjchanged")._internal.files.publish(arg[1], "work", "new"))'
    )
    local before = repo:read("work")
    for _, options in ipairs { "", "-e inject=linkat:error=EPERM" } do
      expect.contains(
        repo:sh(("strace -o %s %s lua5.4 .git/probe.lua $PWD"):format(log, options)),
        "already exists\trefused"
      )
    end
    assert.equal(before, repo:read("work"))
  end)
end)
