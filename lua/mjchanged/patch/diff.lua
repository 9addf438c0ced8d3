--- Has git make the diff of a result's changes, and of no others. `git diff` does not see new files,
--- so it is given an index of its own, which holds the chosen paths alone.
local ScratchGit = require("mjchanged.patch.scratch_git")
local failure = require("mjchanged.util.failure")
local internal = require("mjchanged")._internal
local lists = require("mjchanged.util.lists")
local text = require("mjchanged.util.text")

---@class mjchanged.DiffOptions
---@field staged boolean? These three are as they were given to `changed`.
---@field relative boolean?
---@field session boolean?
---@field flags string[]? For `git diff`, such as "--stat".
---@field show boolean? Let git print the diff, with the user's colours and pager.
---@field sealed boolean? git is to run no other program.
---@field take fun(piece: string)? Gets the text as it comes, in place of the result.

---@class mjchanged.Diff
---@field text string Empty with `show`.
---@field exit_code integer With `show`, git's: 128 plus the signal's number, where one ended it.
---@field warnings mjchanged.Warning[] One for each change that has no diff, and one if renames were missed.

-- Up to this length, paths fit any command line, and git matches them sooner than it writes a tree.
local MOST_BYTES_OF_PATHS = 48 * 1024

-- Text that a program reads must not depend on the user's settings.
local PLAIN = { "--no-color", "--no-ext-diff", "--no-textconv", "--src-prefix=a/", "--dst-prefix=b/" }

---@param git mjchanged.ScratchGit
---@param snapshot mjchanged.Snapshot
---@param commit string? Nil for the empty tree.
---@param paths string[]
local function fill_from_commit(git, snapshot, commit, paths)
  local entries = {} ---@type string[]
  for _, path in ipairs(paths) do
    local side, message, code = snapshot.git:side(commit, path)
    if side or code then
      entries[#entries + 1] = failure.check(side, message, code) .. "\t" .. path .. "\0"
    end
  end
  git:set_index(entries)
end

---The entries are given no file times, so git reads each file from the work tree, and any id will
---do for a new one. A file that git has been told not to look at keeps that mark.
---@param git mjchanged.ScratchGit
---@param snapshot mjchanged.Snapshot
---@param statuses table<string, mjchanged.Status>
---@param any_id string? With it, the files that the index lacks are added, under this id.
local function fill_from_index(git, snapshot, statuses, any_id)
  local entries, unwatched, is_tracked = {}, {}, {} ---@type string[], string[], table<string, boolean>
  local listing, start = git:real_index(), 1
  while start <= #listing do -- a pattern would take several times as long over a large index
    local tab, stop = assert(listing:find("\t", start, true)), assert(listing:find("\0", start, true))
    local path = listing:sub(tab + 1, stop - 1)
    if statuses[path] then
      entries[#entries + 1], is_tracked[path] = listing:sub(start + 2, stop), true
      if listing:find("^[Sa-z]", start) then
        unwatched[#unwatched + 1] = path .. "\0"
      end
    end
    start = stop + 1
  end
  for path, status in pairs(any_id and statuses or {}) do
    if not is_tracked[path] and status ~= "deleted" and internal.files.kind(snapshot:absolute(path)) ~= "directory" then
      entries[#entries + 1] = ("100644 %s\t"):format(any_id) .. path .. "\0"
    end
  end
  git:set_index(entries)
  if unwatched[1] then
    git:run({ "update-index", "--assume-unchanged", "-z", "--stdin" }, table.concat(unwatched))
  end
end

---What git is to compare the index with. Where it can be, that is the commit, limited by pathspecs.
---But a pathspec also takes in a directory of its name, so otherwise it is a tree of the paths alone.
---@param git mjchanged.ScratchGit
---@param snapshot mjchanged.Snapshot
---@param commit string?
---@param paths string[]
---@param new_paths string[] Those that may have been directories.
---@return string[] words An id, "--", and any pathspecs.
local function old_side(git, snapshot, commit, paths, new_paths)
  local fits = commit ~= nil and #table.concat(paths, " ") <= MOST_BYTES_OF_PATHS
  for _, path in ipairs(new_paths) do
    local directory, _, code = snapshot.git:side(commit, path, true)
    fits = fits and not directory and not code
  end
  if fits then
    return lists.append({ commit, "--" }, paths)
  end
  fill_from_commit(git, snapshot, commit, paths)
  return { git:write_tree(), "--" }
end

---@param snapshot mjchanged.Snapshot
---@param paths string[]
---@param reason string
local function warn_of_each(snapshot, paths, reason)
  for _, path in ipairs(paths) do
    snapshot.warnings:add { file = path, message = reason .. ", so it has no diff" }
  end
end

---A session's work may be on another branch, or be the undoing of what was never committed.
---@param git mjchanged.ScratchGit
---@param old string[]
---@param paths string[]
---@return string[]
local function without_difference(git, old, paths)
  local listing = git:run(lists.append({ "diff", "--name-only", "--no-renames", "-z" }, old))
  local differs = lists.set(text.words(listing, "[^\0]+"))
  return lists.filter(paths, function(path)
    return not (differs[path] or git.refused[path])
  end)
end

---@param snapshot mjchanged.Snapshot
---@param options mjchanged.DiffOptions
---@return string[] flags
local function display_flags(snapshot, options)
  local flags = lists.append({}, options.show and {} or PLAIN)
  -- Some programs set this to nothing to turn it off, and git then tries to run "".
  if options.show and (os.getenv("GIT_EXTERNAL_DIFF") or snapshot.git:setting("diff.external")) == "" then
    flags[#flags + 1] = "--no-ext-diff"
  end
  return lists.append(flags, options.flags or {})
end

---@param snapshot mjchanged.Snapshot
---@param result mjchanged.Result With its `changes`.
---@param options mjchanged.DiffOptions
---@param prefix string? The directory that the result's paths are named from. The default is the root.
---@return mjchanged.Diff
return function(snapshot, result, options, prefix)
  prefix = prefix or ""
  local diff = { text = "", exit_code = 0, warnings = snapshot.warnings.list }
  local statuses, names, new_paths = {}, {}, {} ---@type table<string, mjchanged.Status>, table<string, true>, string[]
  for _, change in ipairs(result.changes) do
    local path = prefix .. change.path
    if path:sub(-1) == "/" then
      warn_of_each(snapshot, { path }, "it is a repository of its own")
    else
      statuses[path], names[path], names[prefix .. (change.from or change.path)] = change.status, true, true
      if change.status ~= "modified" and change.status ~= "deleted" then
        new_paths[#new_paths + 1] = path
      end
    end
  end
  local paths = text.sorted_keys(statuses)
  if not paths[1] then
    return diff
  end

  local git, flags = ScratchGit.new(snapshot), display_flags(snapshot, options)
  if options.sealed then
    git:seal()
    flags[#flags + 1] = "--ignore-submodules=dirty" -- git would look into one under that repository's own config
  end
  local base = result.base or snapshot:facts().head
  local old = old_side(git, snapshot, base ~= "NONE" and base or nil, text.sorted_keys(names), new_paths)
  if result.to then
    fill_from_commit(git, snapshot, result.to, paths)
  else
    fill_from_index(git, snapshot, statuses, not options.staged and old[1] or nil)
  end
  warn_of_each(snapshot, text.sorted_keys(git.refused), "git does not allow its name")
  if options.session then
    local reason = "the session's change to it is not in the work tree (is it on another branch?)"
    warn_of_each(snapshot, without_difference(git, old, paths), reason)
  end

  local command = { "diff", prefix == "" and "--no-relative" or "--relative=" .. prefix }
  if options.staged or result.to then
    command[#command + 1] = "--cached"
  end
  lists.append(lists.append(command, flags), old)
  if options.show then
    diff.exit_code = git:show(command)
  else
    local errors
    diff.text, errors = git:run(command, nil, options.take)
    if errors:find("diff.renameLimit", 1, true) then -- the name is in every translation of git's warning
      snapshot.warnings:say("too many files to search for renames, so some may count twice; raise diff.renameLimit")
    end
  end
  return diff
end
