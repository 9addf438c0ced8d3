--- `init`: has a repository's agents and its git run mjchanged, or stop doing so. The doctor reads a dry run of it.
local failure = require("mjchanged.util.failure")
local git_hook = require("mjchanged.agents.git_hook")
local internal = require("mjchanged")._internal
local lists = require("mjchanged.util.lists")
local settings = require("mjchanged.agents.settings")
local text = require("mjchanged.util.text")

local files = internal.files

local agents, all_names = {}, {} ---@type table<string, mjchanged.Agent>, string[]
for _, agent in ipairs(require("mjchanged.agents.list")) do
  agents[agent.name], all_names[#all_names + 1] = agent, agent.name
end

local set_up = {}

local READ_BITS = 292 -- 0444: whoever can read a program may run it

-- What is left of a file that held nothing but the hooks.
local BARE = { "^{}%s*$", '^{%s*"version": %d+%s*}%s*$', "^#!/bin/sh\n$" }

---@class mjchanged.InitOptions
---@field agents string[]? The default is those in use, or with `remove` those that are set up.
---@field git_hook boolean? False leaves git's hook alone.
---@field notes boolean? Whether closing messages are kept. The default is yes, unless settings already say no.
---@field dry_run boolean?
---@field remove boolean?

---@alias mjchanged.SetupFile { path: string, reason: string?, action: string?, cause: string?, lines: string? }

---@class mjchanged.Initialized
---@field agents string[]
---@field changes mjchanged.SetupFile[] Each has an `action`.
---@field refused mjchanged.SetupFile[] Those that were left alone. Each has a `cause`.
---@field obstacles { path: string, reason: string, remedy: string }[] What is amiss that no edit can mend.
---@field todo string[] What a person must still do.
---@field notes boolean Whether the agents' closing messages are to be committed.
---@field attaches boolean Whether a commit in this clone ran `attach`, before these changes.
---@field warnings mjchanged.Warning[]

---@class mjchanged.SetupEdit
---@field path string Absolute.
---@field apply fun(old: string): string, string? Gives the new text, and perhaps a reason. An absent file is empty.
---@field reason string? What goes wrong without the edit.
---@field lines string? What to paste where it cannot be made.
---@field todo string? What a person must do once it is made.
---@field is_program boolean?

---@param program string
---@return boolean
local function is_on_path(program)
  return lists.find(text.words(os.getenv("PATH") or "", "[^:]+"), function(directory)
    return files.is_executable(directory .. "/" .. program)
  end) ~= nil
end

---@param snapshot mjchanged.Snapshot
---@param arguments string A pattern for them.
---@return string[] names Of the agents whose settings run mjchanged so.
local function running(snapshot, arguments)
  return lists.filter(all_names, function(name)
    return settings.runs(snapshot:read_named(agents[name].settings.file) or "", arguments)
  end)
end

---@param snapshot mjchanged.Snapshot
---@return mjchanged.SetupEdit? edit Nil where git ignores the local records.
local function ignoring(snapshot)
  local state = snapshot:layout().state.path
  if not state or snapshot.git:is_ignored(state .. "/record.md") ~= false then
    return nil
  end
  local path, directory = snapshot:absolute(".gitignore"), state:match("^.*/") or state .. "/" ---@type string, string
  local line = directory:gsub("[\\*?[!#]", "\\%0") ---@type string
  local reason = ("git does not ignore %s, so checkpoints and handovers would be committed"):format(directory)
  ---@param old string
  ---@return string
  local function apply(old)
    local line_end = old:match("\r?\n") or "\n"
    if files.kind(path) == "link" then
      failure.raise("refused", "it is a symbolic link, which git does not follow")
    elseif old:sub(-#line - #line_end) == line .. line_end then
      failure.raise("refused", "it has the line, but a rule further down the tree undoes it")
    end
    return old:gsub("[^\n]$", "%0" .. line_end) .. line .. line_end
  end
  return { path = path, apply = apply, reason = reason, lines = line .. "\n" }
end

---@param snapshot mjchanged.Snapshot
---@param edit mjchanged.SetupEdit
---@param is_dry_run boolean?
---@return "create"|"change"|"remove"|nil action
---@return string? reason
local function make(snapshot, edit, is_dry_run)
  local real = failure.check(files.resolve(edit.path))
  local old = files.kind(real) and failure.check(files.read(real, 1 << 20))
  if old and old:find("\0", 1, true) then
    failure.raise("refused", "it is UTF-16 text or binary data")
  end
  local new, reason = edit.apply(old or "")
  local directory, name = real:match("^(.*)/(.*)") ---@type string, string
  if new == (old or "") then
    return nil
  elseif not (text.starts(real, snapshot.root .. "/") or text.starts(real, snapshot.common_dir .. "/")) then
    failure.raise("refused", "it is outside the repository")
  end
  local is_removed = real == edit.path and text.matches_any(new, BARE)
  if is_removed and not is_dry_run then
    failure.check(os.remove(real))
    os.remove(directory) -- if it is empty: the next `init` would take the agent to be in use
  elseif not is_dry_run then
    failure.check(files.replace(directory, name, new))
    local mode = files.mode(real)
    failure.check(not edit.is_program or files.set_mode(real, mode | (mode & READ_BITS) >> 2))
  end
  return is_removed and "remove" or old and "change" or "create", reason
end

---@param snapshot mjchanged.Snapshot
---@param names string[]
---@param notes mjchanged.NotesChoice? Nil for a removal.
---@param hook mjchanged.GitHook? Nil to leave it alone.
---@return mjchanged.SetupEdit[]
local function plan(snapshot, names, notes, hook)
  local edits, is_named = { notes and ignoring(snapshot) }, lists.set(names) ---@type mjchanged.SetupEdit[], table
  for _, name in ipairs(names) do
    local agent = agents[name] or failure.raise("invalid", "unknown agent '%s'", name)
    edits[#edits + 1] = settings.edit(agent, snapshot:absolute(agent.settings.file), notes)
  end
  local staying = lists.find(notes and {} or running(snapshot, settings.HOOK), function(name)
    return not is_named[name]
  end)
  if hook and not staying then -- an agent that stays still needs git's hook
    lists.append(edits, notes and git_hook.additions(hook) or git_hook.removals(hook))
  end
  return edits
end

---@param directory string
---@return string? directory This one or one beneath it.
local function first_unwritable(directory)
  local names = files.list(directory)
  if not names or not files.is_writable(directory) then
    return directory
  end
  for _, name in ipairs(names) do
    local found = name:find("/$") and first_unwritable(directory .. "/" .. name:sub(1, -2))
    if found then
      return found
    end
  end
  return nil
end

---@param snapshot mjchanged.Snapshot
---@param path string Absolute.
---@return string
local function shown(snapshot, path)
  return text.starts(path, snapshot.root .. "/") and path:sub(#snapshot.root + 2) or path
end

---@param snapshot mjchanged.Snapshot
---@param hook mjchanged.GitHook
---@return { path: string, reason: string, remedy: string }[]
local function find_obstacles(snapshot, hook)
  local obstacles, journal = {}, snapshot.common_dir .. "/mjchanged" ---@type table[], string
  if hook.manager and not hook.is_installed and not hook.attaches then
    local remedy = ("run `%s` in this clone, so that git runs %s"):format(hook.manager.install, hook.manager.name)
    obstacles[1] = { path = shown(snapshot, hook.path), reason = git_hook.NOT_RUN, remedy = remedy }
  end
  local locked = first_unwritable(journal)
  if not files.kind(journal) then
    locked = not files.is_writable(snapshot.common_dir) and snapshot.common_dir or nil
  end
  if locked then
    local path, reason = shown(snapshot, locked), "the journal cannot be written, so no agent's work is recorded"
    local remedy = ("let this user write to %s; where users share a clone, set core.sharedRepository"):format(path)
    obstacles[#obstacles + 1] = { path = path, reason = reason, remedy = remedy }
  end
  return obstacles
end

---@param snapshot mjchanged.Snapshot
---@param options mjchanged.InitOptions
---@return mjchanged.Initialized
function set_up.run(snapshot, options)
  local names = options.agents and options.agents[1] and options.agents
    or options.remove and running(snapshot, settings.HOOK)
    or lists.filter(all_names, function(name)
      return files.kind(snapshot:absolute(agents[name].folder)) or is_on_path(agents[name].program)
    end)
  local changes, refused, todo, to_commit = {}, {}, {}, {} ---@type table[], table[], string[], string[]
  local hook, keeps = git_hook.find(snapshot), options.notes
  if keeps == nil then -- each teammate runs a plain `init`, which must not undo the team's choice to keep no notes
    keeps = not running(snapshot, "[^;&|\n]-%-%-no%-notes")[1]
  end
  local notes = not options.remove and { keeps = keeps, is_given = options.notes ~= nil } or nil
  for _, edit in ipairs(plan(snapshot, names, notes, options.git_hook ~= false and hook or nil)) do
    local path = shown(snapshot, edit.path)
    local action, detail = failure.catch(make, snapshot, edit, options.dry_run)
    if action then
      changes[#changes + 1] = { path = path, action = action, reason = detail or edit.reason }
      todo[#todo + 1] = edit.todo
      to_commit[#to_commit + 1] = snapshot:confine(path) -- nil for one in the git directory
    elseif detail then
      refused[#refused + 1] = { path = path, cause = detail, reason = edit.reason, lines = edit.lines }
    end
  end
  local obstacles = options.remove and {} or find_obstacles(snapshot, hook)
  lists.append(todo, lists.pluck(obstacles, "remedy"))
  if not options.remove and not names[1] then
    todo[#todo + 1] = "name your agent with --agent, as none was found"
  end
  if not options.remove and not is_on_path("mjchanged") then
    todo[#todo + 1] = "put mjchanged on the PATH: until then, the hooks do nothing"
  end
  if to_commit[1] then
    todo[#todo + 1] = "commit " .. table.concat(to_commit, ", ")
  end
  return {
    agents = names,
    changes = changes,
    refused = refused,
    obstacles = obstacles,
    todo = todo,
    notes = names[1] ~= nil and keeps and not options.remove,
    attaches = hook.attaches,
    warnings = snapshot.warnings.list,
  }
end

---What a dry run finds for the agents that run the hook.
---@param snapshot mjchanged.Snapshot
---@return mjchanged.Initialized
function set_up.survey(snapshot)
  local hooked = running(snapshot, settings.HOOK)
  local nothing = { agents = {}, changes = {}, refused = {}, obstacles = {} }
  return hooked[1] and set_up.run(snapshot, { agents = hooked, dry_run = true }) or nothing
end

return set_up
