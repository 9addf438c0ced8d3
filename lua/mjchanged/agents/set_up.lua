--- `init`: has a repository's agents and its git run mjchanged, or stop doing so.
local agents = require("mjchanged.agents.list")
local failure = require("mjchanged.util.failure")
local git_hook = require("mjchanged.agents.git_hook")
local internal = require("mjchanged")._internal
local lists = require("mjchanged.util.lists")
local settings = require("mjchanged.agents.settings")
local state = require("mjchanged.agents.state")
local text = require("mjchanged.util.text")

local LARGEST_FILE = 1 << 20

---@class mjchanged.InitOptions
---@field agents string[]? The default is those in use, or with `remove` all.
---@field git_hook boolean? False leaves git's hook alone.
---@field dry_run boolean?
---@field remove boolean?

---@class mjchanged.Initialized
---@field agents string[]
---@field changes { path: string, action: "create"|"change"|"remove" }[] A path is from the root, or else absolute.
---@field refused { path: string, cause: string, lines: string? }[] Files left alone, with the lines to paste.
---@field todo string[] What a person must still do.
---@field warnings mjchanged.Warning[]

---@class mjchanged.InitRun
---@field snapshot mjchanged.Snapshot
---@field options mjchanged.InitOptions
---@field result mjchanged.Initialized

---@param program string
---@return boolean
local function is_on_path(program)
  for directory in (os.getenv("PATH") or ""):gmatch("[^:]+") do
    if internal.files.is_executable(directory .. "/" .. program) then
      return true
    end
  end
  return false
end

---@param snapshot mjchanged.Snapshot
---@param options mjchanged.InitOptions
---@return mjchanged.Agent[]
local function chosen_agents(snapshot, options)
  local names, named = require("mjchanged.agents.names"), lists.set(options.agents or {})
  for _, name in ipairs(options.agents or {}) do
    if not lists.set(names)[name] then
      failure.raise("invalid", "unknown agent '%s'; the agents are %s", name, table.concat(names, ", "))
    end
  end
  return lists.filter(agents, function(agent)
    if next(named) then
      return named[agent.name]
    end
    return options.remove or internal.files.kind(snapshot:absolute(agent.folder)) or is_on_path(agent.program)
  end)
end

---@param snapshot mjchanged.Snapshot
---@param path string Absolute.
---@param edit fun(old: string): string?
---@return string real Where its links lead.
---@return string? old
---@return string? new
local function edited(snapshot, path, edit)
  local real = failure.check(internal.files.resolve(path))
  local old, cause, code = internal.files.read(real, LARGEST_FILE)
  local new = edit(code == "missing" and "" or failure.check(old, cause, code))
  if new == (old or "") then
    return real, old, old
  elseif not (text.starts(real, snapshot.root .. "/") or text.starts(real, snapshot:facts().common_dir .. "/")) then
    failure.raise("refused", "it is outside the repository")
  elseif old and old:find("\0", 1, true) then
    failure.raise("refused", "it is UTF-16 text or binary data")
  end
  return real, old, new
end

---Gives a file the text that `edit` makes of it, or else notes why not. An absent file's text is empty.
---@param run mjchanged.InitRun
---@param path string Absolute.
---@param edit fun(old: string): string? Nil removes the file.
---@param lines string? What to paste where it cannot be edited.
---@return "create"|"change"|"remove"|nil action
local function update(run, path, edit, lines)
  local shown = state.shown(run.snapshot, path)
  local action, cause = failure.catch(function()
    local real, old, new = edited(run.snapshot, path, edit)
    if new == old then
      return nil
    elseif new and not run.options.dry_run then
      failure.check(internal.files.replace(real:match("^(.*)/"), real:match("[^/]*$"), new))
    elseif not run.options.dry_run then
      failure.check(os.remove(real))
    end
    return not old and "create" or new and "change" or "remove"
  end)
  if action then
    table.insert(run.result.changes, { path = shown, action = action })
  elseif cause then
    table.insert(run.result.refused, { path = shown, cause = cause, lines = lines })
  end
  return action
end

---@param run mjchanged.InitRun
local function ignore_local_records(run)
  local directory = state.unignored_directory(run.snapshot)
  if not directory then
    return
  end
  local path, line = run.snapshot:absolute(".gitignore"), directory:gsub("[\\*?[!#]", "\\%0")
  update(run, path, function(old)
    if internal.files.kind(path) == "link" then
      failure.raise("refused", "it is a symbolic link, which git does not follow")
    elseif ("\n" .. old):find("\n" .. line:gsub("%p", "%%%0") .. "\r?\n$") then
      failure.raise("refused", "it has the line, but a rule further down the tree undoes it")
    end
    local line_end = old:match("\r?\n") or "\n"
    return old:gsub("[^\n]$", "%0" .. line_end) .. line .. line_end
  end, line .. "\n")
end

---@param run mjchanged.InitRun
---@param agent mjchanged.Agent
local function add_agent(run, agent)
  local action = update(run, run.snapshot:absolute(agent.settings.file), function(old)
    return settings.add(agent, old)
  end, settings.add(agent, ""))
  if action and agent.todo then
    table.insert(run.result.todo, ("in %s, %s"):format(agent.title, agent.todo))
  end
end

---@param run mjchanged.InitRun
---@param agent mjchanged.Agent
local function remove_agent(run, agent)
  local snapshot, file = run.snapshot, agent.settings.file
  if not (snapshot:read_named(file) or ""):find("mjchanged", 1, true) then
    return
  end
  local action = update(run, snapshot:absolute(file), function(old)
    -- Only HEAD can tell an empty list or file that was there before from one that `add` made.
    local committed = internal.history.read(snapshot.git, "HEAD", file, LARGEST_FILE)
    if committed and not committed:find("mjchanged") and failure.catch(settings.add, agent, committed) == old then
      return committed
    end
    return settings.remove(agent, old) or internal.files.kind(snapshot:absolute(file)) == "link" and "{}\n" or nil
  end)
  -- An empty folder would have the next `init` take the agent to be in use.
  if
    action == "remove"
    and not run.options.dry_run
    and internal.files.kind(snapshot:absolute(agent.folder)) ~= "link"
  then
    os.remove(snapshot:absolute(agent.folder))
  end
end

---@param run mjchanged.InitRun
local function add_git_hook(run)
  local hook = git_hook.find(run.snapshot)
  local action = not hook.runs_attach
    and update(run, hook.path, function(old)
      return git_hook.add(hook, old)
    end, hook.lines)
  if action == "create" and not run.options.dry_run then
    failure.about(hook.path, internal.files.make_executable(hook.path))
  end
end

---@param run mjchanged.InitRun
local function remove_git_hook(run)
  local removed = lists.set(run.result.agents)
  for _, agent in ipairs(state.agents(run.snapshot)) do
    if agent.is_followed and not removed[agent.name] then
      return
    end
  end
  local hook = git_hook.find(run.snapshot)
  if hook.text ~= "" then
    update(run, hook.path, git_hook.remove)
  end
end

---@param run mjchanged.InitRun
local function add_todo(run)
  local todo = run.result.todo
  if not run.result.agents[1] then
    todo[#todo + 1] = "name your agent with --agent, as none was found"
  end
  if not is_on_path("mjchanged") then
    todo[#todo + 1] = "put mjchanged on the PATH: until then, the hooks do nothing"
  end
  local to_commit = {} ---@type string[]
  for _, change in ipairs(run.result.changes) do
    if change.path:sub(1, 1) ~= "/" and run.snapshot:confine(change.path) then
      to_commit[#to_commit + 1] = change.path
    end
  end
  if to_commit[1] then
    todo[#todo + 1] = "commit " .. table.concat(to_commit, ", ")
  end
end

---@param snapshot mjchanged.Snapshot
---@param options mjchanged.InitOptions
---@return mjchanged.Initialized
return function(snapshot, options)
  local result = { agents = {}, changes = {}, refused = {}, todo = {}, warnings = snapshot.warnings.list }
  local run, chosen = { snapshot = snapshot, options = options, result = result }, chosen_agents(snapshot, options)
  local change_agent, change_git_hook = remove_agent, remove_git_hook
  if not options.remove then
    change_agent, change_git_hook = add_agent, add_git_hook
    ignore_local_records(run)
  end
  for i, agent in ipairs(chosen) do
    result.agents[i] = agent.name
    change_agent(run, agent)
  end
  if options.git_hook ~= false then
    change_git_hook(run)
  end
  if not options.remove then
    add_todo(run)
  end
  return result
end
