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
