--- The options by which `list` and `diff` choose changes.
local failure = require("mjchanged.util.failure")
local internal = require("mjchanged")._internal
local options = require("mjchanged.cli.options")

local selection = {}

---@param parser argparse.Parser
function selection.add_options(parser)
  parser
    :argument("paths", "Only these, as git reads them: src, '*.c', ':!test'. The first may be a range: main...HEAD.")
    :argname("PATHSPEC")
    :args("*")
  options.since(parser)
  parser:option("--to", "With --since, compare with REV instead of the work tree."):argname("REV")
  parser:flag("--staged --cached", "Only what is staged.")
  parser:flag("--session", "The open session's work so far, committed or not.")
  options.key(parser)
  parser:option("--untracked", "How to show new files, as in git status."):choices { "normal", "all", "no" }
  parser:option("--diff-filter", "Only these statuses, of AMDRTU?. Lower case leaves one out."):argname("LETTERS")
  parser:flag("--relative", "Only what is beneath the current directory, named from there.")
end

---@param args mjchanged.Arguments
local function check_combination(args)
  local fault = args.to and args.staged and "--to compares two commits, so it does not go with --staged"
    or args.to and not args.since and "--to needs --since, the revision to count from"
    or args.session and (args.to or args.staged) and "--session does not go with --staged or --to"
    or args.key and not args.session and "--key needs --session"
  if fault then
    failure.raise("usage", "%s", fault)
  end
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

---@param ws mjchanged.Workspace
---@param args mjchanged.Arguments
---@param files_only boolean?
---@return mjchanged.Result
local function changed(ws, args, files_only)
  check_combination(args)
  local wanted = args.diff_filter and require("mjchanged.cli.changes.statuses").read_filter(args.diff_filter)
  local has_bare_paths = #args.paths > #args.after_dashes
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
    files_only = files_only and not wanted and not has_bare_paths,
  }
  result = failure.check(result, message, code == "invalid" and "usage" or code)
  if has_bare_paths then
    require("mjchanged.cli.changes.bare_paths")(ws, args, result)
  end
  if wanted then
    if wanted.untracked and not wanted.deleted and result.dirty and (args.untracked or "normal") == "normal" then
      warn_of_replaced_files(ws, args, result)
    end
    require("mjchanged.cli.changes.statuses").keep_only(result, wanted)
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
    paths = table.move(args.paths, 2, #args.paths, 1, {}),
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
