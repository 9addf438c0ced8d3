--- Has git show the diff of some changes, and of no others.
---
--- `git diff` takes paths only as arguments, which are limited in number, and it does not see new
--- files. So it is given a tree and an index that hold nothing but the chosen paths.
local ScratchGit = require("mjchanged.cli.changes.scratch_git")
local internal = require("mjchanged")._internal
local text = require("mjchanged.util.text")

---The entries of `git ls-tree -z` or `git ls-files -z` that are for one of `paths`.
---@param listing string
---@param paths table<string, any>
---@return string[] entries Each with its NUL.
local function entries_for(listing, paths)
  local entries = {} ---@type string[]
  for entry in listing:gmatch("[^\0]*\0") do
    if paths[entry:match("\t(.*)\0")] then
      entries[#entries + 1] = entry
    end
  end
  return entries
end

---@param git mjchanged.ScratchGit
---@param revision string
---@param paths table<string, any>
local function fill_from_commit(git, revision, paths)
  git:set_index(entries_for(git:ask { "ls-tree", "-r", "-z", "--full-tree", revision }, paths))
end

---The entries are given no file times, so git reads each file from the work tree, and any id will
---do for a new one. A file that git has been told not to look at keeps that mark.
---@param git mjchanged.ScratchGit
---@param root string
---@param statuses table<string, mjchanged.Status>
---@param any_id string? Add the files that the index lacks, with this id.
local function fill_from_index(git, root, statuses, any_id)
  local listing = git:ask { "--no-literal-pathspecs", "ls-files", "-z", "--stage", "-v", "--full-name", ":/" }
  local entries, unwatched, is_tracked = {}, {}, {} ---@type string[], string[], table<string, boolean>
  for _, tagged in ipairs(entries_for(listing, statuses)) do
    local tag, entry, path = tagged:match("^(.) ([^\t]*\t(.*)\0)$") ---@type string, string, string
    entries[#entries + 1], is_tracked[path] = entry, true
    if tag:find("[Sa-z]") then
      unwatched[#unwatched + 1] = root .. "/" .. path .. "\0"
    end
  end
  for path, status in pairs(any_id and statuses or {}) do
    if not is_tracked[path] and status ~= "deleted" and internal.files.kind(root .. "/" .. path) ~= "directory" then
      entries[#entries + 1] = ("100644 %s 0\t"):format(any_id) .. path .. "\0"
    end
  end
  git:set_index(entries)
  if unwatched[1] then
    git:change({ "update-index", "--assume-unchanged", "-z", "--stdin" }, table.concat(unwatched))
  end
end

---A session's work may be on another branch, or be the undoing of what was never committed.
---@param git mjchanged.ScratchGit
---@param before string A tree.
---@param statuses table<string, mjchanged.Status>
---@param warnings mjchanged.Warning[]
local function warn_of_work_elsewhere(git, before, statuses, warnings)
  local differs = {} ---@type table<string, boolean>
  local listing = git:change { "-c", "diff.relative=false", "diff", "--name-only", "--no-renames", "-z", before, "--" }
  for path in listing:gmatch("[^\0]+") do
    differs[path] = true
  end
  for _, path in ipairs(text.sorted_keys(statuses)) do
    if not (differs[path] or git.refused[path] or path:sub(-1) == "/") then
      local message = "the session's change to it is not in the work tree (is it on another branch?), so it has no diff"
      table.insert(warnings, { file = path, message = message })
    end
  end
end

---@param ws mjchanged.Workspace
---@param args mjchanged.Arguments
---@param result mjchanged.Result A warning is added for each change that has no diff.
---@return integer exit_code
return function(ws, args, result)
  local prefix = args.relative and ws:prefix() or ""
  local old_names, statuses = {}, {} ---@type table<string, boolean>, table<string, mjchanged.Status>
  for _, change in ipairs(result.changes) do
    local path = prefix .. change.path
    old_names[path], old_names[prefix .. (change.from or change.path)] = true, true
    statuses[path] = change.status
    if path:sub(-1) == "/" then
      table.insert(result.warnings, { file = path, message = "it is a repository of its own, so it has no diff here" })
    end
  end

  local git <close> = ScratchGit.new(args.directory)
  local empty_tree = git:ask({ "hash-object", "-t", "tree", "--stdin" }):sub(1, -2)
  local base = result.base or git:ask({ "rev-parse", "--revs-only", "HEAD^{commit}" }):match("^%x+") or "NONE"
  fill_from_commit(git, base == "NONE" and empty_tree or base, old_names)
  local before = git:change({ "write-tree", "--missing-ok" }):sub(1, -2)
  if result.to then
    fill_from_commit(git, result.to, statuses)
  else
    fill_from_index(git, ws:root(), statuses, not args.staged and empty_tree or nil)
  end
  for _, path in ipairs(text.sorted_keys(git.refused)) do
    table.insert(result.warnings, { file = path, message = "git does not allow its name, so it has no diff" })
  end
  if args.session then
    warn_of_work_elsewhere(git, before, statuses, result.warnings)
  end

  local command = { "-c", "diff.relative=" .. tostring(args.relative or false), "diff", before }
  if args.staged or args.to then
    command[#command + 1] = "--cached"
  end
  if args.stat then
    command[#command + 1] = "--stat"
  end
  command[#command + 1] = "--"
  return git:show(command)
end
