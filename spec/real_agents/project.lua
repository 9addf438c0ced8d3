-- A repository that `mjchanged init` has set up for every agent, and what the specs ask of it.
local Repo = require("spec.support.repo")
local shell = require("spec.support.shell")

local project = { AGENTS = { "claude-code", "codex", "gemini-cli", "copilot-cli" } }

function project.new()
  local repo = Repo.new {
    ["src/old"] = "first\n",
    ["notes"] = "first\n",
    ["gen/table"] = "first\n",
    [".gitattributes"] = "gen/** merge=derived\n",
  }
  -- An agent's HOME has no name to commit under.
  repo:sh("git config user.name Spec; git config user.email spec@example.invalid")
  repo:sh("mjchanged init --agent cursor --agent " .. table.concat(project.AGENTS, " --agent "))
  return repo:commit()
end

-- The session records that `log` gives with these options.
function project.records(repo, options)
  return (repo:json("log --kind session " .. (options or "")))
end

-- Each of those as its worker, and the files that it names.
function project.work(repo, options)
  local lines = {}
  for i, record in ipairs(project.records(repo, options)) do
    lines[i] = record.worker .. ": " .. table.concat(record.changed_files, " ")
  end
  table.sort(lines)
  return lines
end

function project.clone(repo)
  local clone = Repo.at(shell.directory())
  clone:sh(("git clone --quiet --no-local %s ."):format(shell.quote(repo.root)))
  return clone
end

return project
