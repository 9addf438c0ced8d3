-- strace stops a command at each point where it turns to the repository, and a commit lands there.
local Repo = require("spec.support.repo")
local records = require("spec.support.records")
local shell = require("spec.support.shell")

local WORK = { "edit", "new", "staged" }

-- It reads strace's log. With -D, the traced command keeps the id of the shell that started it.
local COMMITTER = [[
while read -r line; do
  case $line in
    *'stopped by SIGSTOP'*) git add edit new && git commit -qm race; kill -CONT "$TRACED" ;;
  esac
done >/dev/null]]

local function start()
  local repo = Repo.new { "edit", [".gitignore"] = ".ai/local/\n" }
  repo:sh("git tag base; mjchanged -q session start")
  repo:write(WORK):sh("git add staged")
  local saved = shell.directory() .. "/saved"
  shell.must(("cp -a %s %s"):format(repo.root, saved))
  return repo, ("find . -mindepth 1 -delete; cp -a %s/. ."):format(saved)
end

local function traced(repo, options, arguments)
  local command = "export TRACED=$$; exec strace -D %s mjchanged -q %s"
  return repo:sh(command:format(options, arguments), { stdin = "A body.\n" })
end

-- The calls that look into .git, start git or put a question to it, as { name, its number }.
local function moments(repo, arguments)
  local log = shell.directory() .. "/log"
  repo:sh(("strace -o %s mjchanged -q %s"):format(log, arguments), { stdin = "A body.\n" })
  local found, counts = {}, {}
  for line in io.lines(log) do
    local name = line:match("^([%w_]+)%(") or ""
    counts[name] = (counts[name] or 0) + 1
    local asks_git = name == "wait4" or line:find('^write%(%d+, "HEAD') or name == "clone3" or name == "vfork"
    if asks_git or line:find('/%.git/index"') or line:find('/HEAD"') or line:find('/refs/heads/main"') then
      found[#found + 1] = { name, counts[name], line = line }
    end
  end
  return found
end

describe("a commit at any moment loses no path #unsanitized", function()
  local LISTS = {
    ["list --since base"] = function(_, out)
      return shell.split(out, "\n")
    end,
    ["session close"] = function(repo)
      return records.load(repo:read(repo:files_in(records.SESSIONS)[1])).changed_files
    end,
  }
  for _, backend in ipairs { "native", "command" } do
    for command, listed in pairs(LISTS) do
      it(("of %s, on the %s back end"):format(command, backend), function()
        local repo, restore = start()
        local arguments = ("--backend %s %s"):format(backend, command)
        repo:sh(restore)
        local raced = 0
        for _, call in ipairs(moments(repo, arguments)) do
          repo:sh(restore)
          local options = ("-o %s -e inject=%s:signal=STOP:when=%d"):format(
            shell.quote("|" .. COMMITTER),
            call[1],
            call[2]
          )
          assert.same(WORK, listed(repo, traced(repo, options, arguments)), call.line)
          raced = raced + (repo:sh("git log -1 --format=%s") == "race\n" and 1 or 0)
        end
        assert.is_true(raced >= 8, raced)
      end)
    end
  end
end)
