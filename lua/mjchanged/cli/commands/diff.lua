--- mjchanged diff
local failure = require("mjchanged.util.failure")
local lists = require("mjchanged.util.lists")
local output = require("mjchanged.cli.output")
local selection = require("mjchanged.cli.selection")

-- git's long flags that change only how a diff is shown. Each may have "no-" before it, or a value after "=".
local DISPLAY_FLAGS = [[
  patch raw patch-with-raw patch-with-stat stat stat-width stat-name-width stat-graph-width stat-count numstat
  shortstat dirstat dirstat-by-file cumulative summary compact-summary name-only name-status unified
  inter-hunk-context function-context ignore-all-space ignore-space-change ignore-space-at-eol ignore-cr-at-eol
  ignore-blank-lines ignore-matching-lines word-diff word-diff-regex color-words color color-moved color-moved-ws
  ws-error-highlight minimal patience histogram anchored diff-algorithm indent-heuristic renames find-renames
  find-copies break-rewrites irreversible-delete prefix src-prefix dst-prefix default-prefix line-prefix binary
  text full-index abbrev submodule ext-diff textconv
]]

local GIT_FAILED, GIT_USAGE = 128, 129

---@param word string
---@return boolean
local function is_display_flag(word)
  local name = word:gsub("^%-%-no%-", "--"):match("^%-%-([%l-]+)%f[=\0]")
  if name then
    return DISPLAY_FLAGS:gsub("\n", " "):find(" " .. name .. " ", 1, true) ~= nil
  end
  return (word:find("^%-[abpsuwzDRW]+$") or word:find("^%-[abpsuwzDRW]*[BMU][%d%%/.]*$") or word:find("^%-I.")) ~= nil
end

---@type mjchanged.Command
return {
  summary = "Show git's diff of the work, new files included.",
  example = "mjchanged diff main...HEAD --stat",
  add_options = function(parser)
    selection.add_options(parser)
    parser:flag("--stat", "As in git, like its other display flags: -w, -U5, --numstat, --name-only, --word-diff...")
  end,
  passes_on = is_display_flag,
  run = function(ws, args)
    if args.json then
      failure.raise("usage", "diff has no JSON form: 'list --json' gives the changes")
    end
    args.untracked = args.untracked == "no" and "no" or "all" -- a directory has no diff
    local result = selection.changed(ws, args)
    local diff = failure.check(ws:diff(result, {
      staged = args.staged,
      relative = args.relative,
      session = args.session,
      flags = args.passed_on,
      show = true,
    }))
    if diff.exit_code == GIT_USAGE then
      failure.raise("usage", "git does not take these flags: %s", table.concat(args.passed_on, " "))
    elseif diff.exit_code ~= 0 and diff.exit_code <= GIT_FAILED then
      failure.raise("io", "git could not show the diff")
    end
    lists.append(result.warnings, diff.warnings)
    output.epilogue(result)
    return diff.exit_code
  end,
}
