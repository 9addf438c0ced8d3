--- The options by which `list` and `diff` choose changes.
local failure = require("mjchanged.util.failure")
local internal = require("mjchanged")._internal
local lists = require("mjchanged.util.lists")
local options = require("mjchanged.cli.options")
local typed_path = require("mjchanged.cli.typed_path")

local selection = {}

---@type table<mjchanged.Status, string>
selection.LETTERS = {
  added = "A",
  modified = "M",
  deleted = "D",
  renamed = "R",
  typechange = "T",
  conflicted = "U",
  untracked = "?",
}

-- git has these too. No change here has one, but filters such as ACMR are too common to refuse.
local UNUSED_LETTERS = "CXBcxb"

---@param parser argparse.Parser
function selection.add_options(parser)
  parser
    :argument("paths", "Only these, as git reads them: src, '*.c', ':!test'. The first may be a range: main...HEAD.")
    :argname("PATHSPEC")
    :args("*")
  options.since(parser)
  parser:mutex(
    parser:option("--to", "With --since, compare with REV instead of the work tree."):argname("REV"),
    parser:flag("--staged --cached", "Only what is staged."),
    parser:flag("--session", "The open session's work so far, committed or not.")
  )
  options.key(parser)
  parser:option("--untracked", "How to show new files, as in git status."):choices { "normal", "all", "no" }
  parser:option("--diff-filter", "Only these statuses, of AMDRTU?. Lower case leaves one out."):argname("LETTERS")
  parser:flag("--relative", "Only what is beneath the current directory, named from there.")
end

---Where a directory has replaced a file, git lists only the deleted file. A filter that drops deleted
---files would then hide the new ones in that directory.
---@param ws mjchanged.Workspace
---@param args mjchanged.Arguments
---@param result mjchanged.Result
local function warn_of_replaced_files(ws, args, result)
  local prefix = args.relative and ws:prefix() or ""
  for _, change in ipairs(result.changes) do
    local path = prefix .. change.path
    if change.status == "deleted" and internal.files.kind(ws:root() .. "/" .. path) == "directory" then
      local message = "a directory has replaced this file: give --untracked all to list the new files in it"
      table.insert(result.warnings, { file = path, message = message })
    end
  end
end

---@param letters string
---@return table<mjchanged.Status, boolean> wanted
local function read_filter(letters)
  local unknown = letters:gsub("[" .. UNUSED_LETTERS .. "]", ""):match("[^AMDRTU?amdrtu][\x80-\xbf]*") ---@type string?
  if not unknown and not letters:find("[AMDRTU?]") then
    unknown = letters:match("[A-Z]") -- an unused letter alone would select nothing
  end
  if unknown then
    failure.raise("usage", "--diff-filter: no status has the letter '%s'; use A M D R T U ?", unknown)
  end
  local wanted = {} ---@type table<mjchanged.Status, boolean>
  for status, letter in pairs(selection.LETTERS) do
    local is_taken = not letters:find("[A-Z?]") or letters:find(letter, 1, true) ~= nil
    wanted[status] = is_taken and (letter == "?" or not letters:find(letter:lower(), 1, true))
  end
  return wanted
end

---@param result mjchanged.Result
---@param prefix string
---@return table<string, boolean> names Each changed path, and each directory above one.
local function names_in(result, prefix)
  local names = {} ---@type table<string, boolean>
  for _, list in ipairs { result.changes, result.excluded } do
    for _, entry in ipairs(list) do
      local path = prefix .. entry.path .. "/"
      for stop in path:gmatch("()/") do
        names[path:sub(1, stop - 1)] = true
      end
    end
  end
  return names
end

---A plain word before "--" that names no path is more likely a slip or a revision, and an empty list
---would be a wrong answer to either.
---@param ws mjchanged.Workspace
---@param args mjchanged.Arguments
---@param result mjchanged.Result
local function refuse_bare_words(ws, args, result)
  local changed ---@type table<string, boolean>?
  for i = 1, #args.paths - #args.after_dashes do
    local word = args.paths[i] ---@type string
    local path = not (word:find("^:") or word:find("[*?[\\]")) and typed_path.from_root(ws, args, word)
    if path and not internal.files.kind(ws:root() .. "/" .. path) then
      changed = changed or names_in(result, args.relative and ws:prefix() or "")
      if not changed[path] then
        failure.raise("usage", "too many arguments: '%s' is no path here (a revision goes after --since)", word)
      end
    end
  end
end

---@param ws mjchanged.Workspace
---@param args mjchanged.Arguments
---@param files_only boolean?
---@return mjchanged.Result
local function changed(ws, args, files_only)
  if args.to and not args.since then
    failure.raise("usage", "--to needs --since, the revision to count from")
  elseif args.key and not args.session then
    failure.raise("usage", "--key needs --session")
  end
  local wanted = args.diff_filter and read_filter(args.diff_filter)
  local result, message, code = ws:changed {
    since = args.since,
    to = args.to,
    direct = args.direct,
    staged = args.staged,
    session = args.session,
    session_key = args.key,
    untracked = args.untracked,
    paths = args.paths,
    relative = args.relative,
    files_only = files_only and not wanted and #args.paths == #args.after_dashes,
  }
  result = failure.check(result, message, code == "invalid" and "usage" or code)
  refuse_bare_words(ws, args, result)
  if wanted then
    if wanted.untracked and not wanted.deleted and result.dirty and (args.untracked or "normal") == "normal" then
      warn_of_replaced_files(ws, args, result)
    end
    result.changes = lists.filter(result.changes, function(change)
      return wanted[change.status]
    end)
    result.files = lists.pluck(result.changes, "path")
  end
  return result
end

---Reads a first word such as A...B or A..B as a range, unless it can only be a path.
---@param ws mjchanged.Workspace
---@param args mjchanged.Arguments
---@return mjchanged.Arguments? args With the range as options.
local function with_range(ws, args)
  local word = #args.paths > #args.after_dashes and args.paths[1] or "" ---@type string
  local from, dots, to = word:match("^(.-)(%.%.%.?)(.*)$")
  local is_path = not dots or word:find("^:") or word:find("[*?[\\]") or ("/" .. word .. "/"):find("/../", 1, true)
  if is_path or internal.files.kind(ws:root() .. "/" .. ws:prefix() .. word) then
    return nil
  end
  return setmetatable({
    since = from == "" and "HEAD" or from,
    to = to == "" and "HEAD" or to,
    direct = dots == "..",
    paths = lists.slice(args.paths, 2),
  }, { __index = args })
end

---@param ws mjchanged.Workspace
---@param args mjchanged.Arguments
---@param files_only boolean? The caller has no use for `changes`.
---@return mjchanged.Result
function selection.changed(ws, args, files_only)
  local ranged = with_range(ws, args)
  if not ranged then
    return changed(ws, args, files_only)
  end
  local result, message, code ---@type mjchanged.Result?, string?, mjchanged.Code|"usage"|nil
  if args.since or args.to or args.staged or args.session then
    message, code = "a range does not go with --since, --to, --staged or --session", "usage"
  else
    result, message, code = failure.catch(changed, ws, ranged, files_only)
  end
  -- The word may yet be the name of a deleted file.
  return failure.check(result or failure.catch(changed, ws, args, files_only), message, code)
end

return selection
