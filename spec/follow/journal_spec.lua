local Agent = require("spec.support.agent")
local expect = require("spec.support.expect")
local shell = require("spec.support.shell")

local JOURNAL = ".git/mjchanged/journal/"

describe("the journal", function()
  local repo, one, two
  before_each(function()
    repo = Agent.repository()
    one, two = Agent.start(repo, "one"), Agent.start(repo, "two")
    one:run("echo 1 >>a; git commit -qam a; echo 1 >>b")
    two:edit("c")
  end)

  local DAMAGE = { emptied = ": >$f", ["cut short"] = "truncate -s -9 $f", altered = "sed -i 's/\"/-/' $f" }

  for how, damage in pairs(DAMAGE) do
    for _, file in ipairs { "one+*.log", "one.session", "main.look", "main.paths" } do
      it(("hides nothing, and warns, when %s is %s"):format(file, how), function()
        local finish = one:begin()
        repo:write({ "d" }):sh(("f=$(echo %s%s); %s"):format(JOURNAL, file, damage))
        local warnings = { finish().warnings[1], one:send("end").warnings[1] }
        expect.contains((warnings[1] or warnings[2]).message, "is damaged")
        assert.matches("^a%?? b%?? [c?]* ?d%??$", one:named())
        assert.equal("c", two:finish())
      end)
    end
  end

  for setting, modes in pairs { group = "2770 660", all = "2775 664", ["0640"] = "2750 640", ["false"] = "700 600" } do
    it("follows core.sharedRepository=" .. setting, function()
      local event = 'echo \'{"session_id":"k","hook_event_name":"%s"}\' | mjchanged hook --agent codex; '
      repo:sh("rm -r .git/mjchanged; git config core.sharedRepository " .. setting)
      repo:sh("umask 077; " .. event:format("PreToolUse") .. "echo 1 >>a; " .. event:format("SessionEnd"))
      local found = repo:sh("for type in d f; do find .git/mjchanged -type $type -printf '%m\\n' | sort -u; done")
      assert.equal(modes, table.concat(shell.split(found, "\n"), " "))
    end)
  end

  it("leaves a session of a later version alone, and goes on with the others", function()
    local later = "mjchanged-journal/3 anything\n"
    repo:write { [JOURNAL .. "one.session"] = later }
    expect.failure("unsupported", "needs a newer mjchanged", one:try("prompt"))
    expect.contains(repo:mj("session status").err, "needs a newer mjchanged")
    assert.equal("c", two:finish())
    assert.equal(later, repo:read(JOURNAL .. "one.session"))
    assert.equal(1, #shell.split(repo:sh("ls " .. JOURNAL .. "one+*"), "\n"))
  end)

  it("loses nothing of events from many processes at once", function()
    local script = [[
      local ws, key = require("mjchanged.workspace").open(), arg[1]
      for n = 1, 5 do
        local call = { key = key, worker = key, call = arg[2] .. n, paths = { key .. arg[2] .. n }, event = "before" }
        assert(ws:follow(call))
        io.open(call.paths[1], "w"):close()
        call.event = "after"
        assert(ws:follow(call))
      end]]
    repo:write { [".git/agent.lua"] = script }
    repo:sh("printf '%s\\n' {p,q,r}' '{x,y} | xargs -P 6 -L 1 lua5.4 .git/agent.lua")
    for key in ("pqr"):gmatch(".") do
      assert.equal((("Kx1 Kx2 Kx3 Kx4 Kx5 Ky1 Ky2 Ky3 Ky4 Ky5"):gsub("K", key)), Agent.new(repo, key):finish())
    end
  end)
end)
