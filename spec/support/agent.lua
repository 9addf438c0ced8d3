-- A made-up agent, which sends its events through ws:follow.
local Repo = require("spec.support.repo")
local shell = require("spec.support.shell")

local Agent = {}
Agent.__index = Agent

-- A clone of a repository, `repo.upstream`, that has the files a to e. Those in gen/ are generated.
function Agent.repository()
  local files = { [".gitignore"] = ".ai/local/\n", [".gitattributes"] = "gen/** merge=derived\n", "gen/x", "gen/y" }
  for name in ("abcde"):gmatch(".") do
    files[name] = ("a line of %s\n"):format(name):rep(20)
  end
  local upstream, repo = Repo.new(files), Repo.at(shell.directory())
  repo:sh("git clone -q " .. upstream.root .. " .")
  repo.upstream = upstream
  return repo
end

-- The same, but the lines of a, b and c are all different, and git's hook runs `attach`. A warning fails the commit.
function Agent.hooked_repository(backend)
  local repo = Agent.repository()
  repo.upstream:sh('for f in a b c; do seq -f "$f %g" 20 >$f; done; git commit -qam lines')
  repo:write {
    [".git/hooks/pre-commit"] = ("#!/bin/sh\n! mjchanged -q --backend %s attach 2>&1 | grep .\n"):format(
      backend or "auto"
    ),
  }
  repo:sh("chmod +x .git/hooks/pre-commit; git pull -q")
  return repo
end

-- A fresh clone, after the upstream has squashed this branch's commits into its own.
function Agent.squashed(repo)
  repo:sh("git push -q origin +HEAD:refs/heads/request")
  repo.upstream:sh("git merge -q --squash request; git commit -qm squashed; git branch -qD request")
  local clone = Repo.at(shell.directory())
  clone:sh(("git clone -q --no-local %s ."):format(repo.upstream.root))
  return clone
end

-- Its key is its worker's name too. It sends no event yet.
function Agent.new(repo, key, backend)
  return setmetatable({ repo = repo, key = key, backend = backend, cwd = repo.root, calls = 0 }, Agent)
end

function Agent.start(repo, key, backend)
  local agent = Agent.new(repo, key, backend)
  agent:send("start")
  return agent
end

function Agent:try(event, options)
  options = options or {}
  options.key, options.worker, options.event, options.cwd = self.key, self.key, event, self.cwd
  local ws <close> = self.repo:workspace { backend = self.backend }
  return ws:follow(options)
end

function Agent:send(event, options)
  return assert(self:try(event, options))
end

-- Sends a before-event, and gives the function that sends the after-event.
function Agent:begin(paths, background)
  self.calls = self.calls + 1
  local call = { call = "call " .. self.calls, paths = paths, background = background }
  self:send("before", call)
  return function()
    return self:send("after", call)
  end
end

-- A shell command in its directory.
function Agent:run(script)
  local finish = self:begin()
  shell.must(script, { cwd = self.cwd })
  return finish()
end

-- An edit tool adds a line to a file.
function Agent:edit(path)
  local finish = self:begin { path }
  shell.must(("echo %s %d >>%s"):format(self.key, self.calls, shell.quote(path)), { cwd = self.cwd })
  return finish()
end

-- An edit tool puts lines into a file, after the line of that number.
function Agent:type(path, after, ...)
  local finish = self:begin { path }
  Agent.insert(self.cwd .. "/" .. path, after, ...)
  return finish()
end

function Agent.insert(file, after, ...)
  local lines = {}
  for line in io.lines(file) do
    lines[#lines + 1] = line
  end
  table.insert(lines, math.min(after, #lines) + 1, table.concat({ ... }, "\n"))
  shell.write(file, table.concat(lines, "\n") .. "\n")
end

-- Ends a turn with a closing message.
function Agent:say(note)
  return self:send("idle", { note = note })
end

-- Oldest first.
function Agent:records()
  local ws <close> = self.repo:workspace { backend = self.backend }
  local all = {}
  for record in assert(ws:records { kind = "session", worker = self.key }) do
    all[#all + 1] = record
  end
  return all
end

-- The list of each of its records, as "a b? | c", where "?" marks an uncertain path.
function Agent:named()
  local lists = {}
  for i, record in ipairs(self:records()) do
    local marks, words = {}, {}
    for _, path in ipairs(record.uncertain) do
      marks[path] = "?"
    end
    for n, path in ipairs(record.changed_files) do
      words[n] = path .. (marks[path] or "")
    end
    lists[i] = table.concat(words, " ")
  end
  return table.concat(lists, " | ")
end

function Agent:finish()
  self:send("end")
  return self:named()
end

-- Runs `action` with the clock moved on.
function Agent.later(seconds, action)
  local time = os.time
  rawset(os, "time", function(date)
    return date and time(date) or time() + seconds
  end)
  local ok, message = pcall(action)
  rawset(os, "time", time)
  assert(ok, message)
end

return Agent
