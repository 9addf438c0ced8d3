--- Has git's pre-commit hook run `attach`, by a line in it or by a step of its manager. What is not safe is "refused".
local failure = require("mjchanged.util.failure")
local internal = require("mjchanged")._internal
local lists = require("mjchanged.util.lists")
local managers = require("mjchanged.agents.hook_managers")
local settings = require("mjchanged.agents.settings")
local text = require("mjchanged.util.text")

local git_hook = {}

git_hook.NOT_RUN = "git does not run `mjchanged attach` in this clone, so the agents' records reach no commit"

local LINE = managers.COMMAND .. " # added by mjchanged init\n"
local SHELLS = { "[/ ]a?sh%s", "[/ ][bd]ash%s", "[/ ][kz]sh%s" }

---@class mjchanged.GitHook
---@field path string Of the file that git runs.
---@field file string Where our line or step belongs. Without a manager, that is the same.
---@field manager mjchanged.HookManager?
---@field is_installed boolean Whether git runs the manager.
---@field has_step boolean
---@field attaches boolean Whether a commit in this clone runs `attach`.

---@param path string
---@return string text Empty where there is none.
local function read(path)
  return internal.files.read(internal.files.resolve(path) or path) or ""
end

---@param path string
---@return boolean
local function runs_attach(path)
  return settings.runs(read(path):gsub("#[^\n]*", ""), "[\"' %w-]-attach")
end

---A manager is known by the hook that it wrote, or before that by its file, unless the hooks are kept elsewhere.
---@param snapshot mjchanged.Snapshot
---@param path string The hook's.
---@return mjchanged.HookManager? manager
---@return string[] files Those of its files that exist.
---@return boolean has_written_hook
local function find_manager(snapshot, path)
  local hook, found, found_files = path .. "\n" .. read(path), nil, {} ---@type string, mjchanged.HookManager?, string[]
  for _, manager in ipairs(managers.list) do
    local paths = lists.map(manager.files, function(file)
      return snapshot:absolute(file)
    end)
    local files = lists.filter(paths, internal.files.kind)
    if text.matches_any(hook, manager.marks) then
      return manager, files, true
    elseif files[1] and not found and path == snapshot.common_dir .. "/hooks/pre-commit" then
      found, found_files = manager, files
    end
  end
  return found, found_files, false
end

---@param snapshot mjchanged.Snapshot
---@return mjchanged.GitHook
function git_hook.find(snapshot)
  local path = failure.check(snapshot.git:hooks_directory()) .. "/pre-commit"
  local manager, files, has_written_hook = find_manager(snapshot, path)
  if manager and not manager.keys then -- husky's scripts are in its folder, which need not be at the root
    files = { (path:match("^.*/%.husky%f[/]") or files[1]) .. "/pre-commit" }
  end
  local is_run = internal.files.is_executable(path)
  local with_step = lists.find(manager and files or { path }, runs_attach)
  local is_installed = has_written_hook and is_run
  local legacy = path .. ".legacy" -- the pre-commit framework moves an earlier hook there, and runs it
  return {
    path = path,
    file = with_step or files[1] or manager and snapshot:absolute(manager.files[1]) or path,
    manager = manager,
    is_installed = is_installed,
    has_step = with_step ~= nil and (manager ~= nil or is_run),
    attaches = is_run and runs_attach(path) or is_installed and (with_step ~= nil or runs_attach(legacy)),
  }
end

---The line goes first, as the hook may end in `exec` or `exit`, and its last command gives its status.
---@param path string
---@param script string
---@return string
local function with_line(path, script)
  local shebang, rest = (script == "" and "#!/bin/sh" or script):match("^(#![^\n]*)\n?(.*)") ---@type string?, string?
  if not (internal.files.resolve(path) or path):find("pre%-commit[^/]*$") then
    failure.raise("refused", "it is a link to a script that other hooks may share")
  elseif not shebang then
    return LINE .. script -- git gives it to sh
  elseif not text.matches_any(shebang .. "\n", SHELLS) then
    failure.raise("refused", "it is not a shell script: have it run the command below")
  elseif shebang:find("\r") then
    failure.raise("refused", "its lines end in CRLF, so it cannot be run")
  end
  return shebang .. "\n" .. LINE .. rest
end

---@param script string
---@return string
local function without_line(script)
  local first, last = script:find(LINE, 1, true)
  return first and script:sub(1, first - 1) .. script:sub(last + 1) or script
end

---@param hook mjchanged.GitHook
---@return mjchanged.SetupEdit[]
function git_hook.additions(hook)
  if hook.has_step then
    return {}
  end
  local manager, path = hook.manager, hook.file
  local edit = { path = path, reason = git_hook.NOT_RUN, lines = managers.COMMAND .. "\n" }
  if manager and manager.keys then
    edit.lines, edit.todo = managers.with_step(manager, path, ""), manager.todo
  else
    edit.is_program = read(path) == ""
  end
  edit.apply = function(old)
    if not manager and old ~= "" and not internal.files.is_executable(path) then
      failure.raise("refused", "it is not executable, so git does not run it")
    elseif not manager or not manager.keys then
      return with_line(path, old)
    elseif not internal.files.kind(path) then
      failure.raise("refused", "%s writes git's hook, but this file of its settings is missing", manager.name)
    end
    return managers.with_step(assert(manager), path, old)
  end
  return { edit }
end

---@param hook mjchanged.GitHook
---@return mjchanged.SetupEdit[]
function git_hook.removals(hook)
  local edits = {} ---@type mjchanged.SetupEdit[]
  for _, path in ipairs(text.sorted_keys(lists.set { hook.file, hook.path, hook.path .. ".legacy" })) do
    if read(path):find(LINE, 1, true) then
      edits[#edits + 1] = { path = path, apply = without_line }
    end
  end
  if hook.has_step and hook.manager and hook.manager.keys then
    edits[#edits + 1] = {
      path = hook.file,
      apply = function(old)
        return managers.without_step(hook.manager, hook.file, old)
          or failure.raise("refused", "the step is not as init writes it: take it out by hand")
      end,
    }
  end
  return edits
end

return git_hook
