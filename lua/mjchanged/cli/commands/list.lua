--- mjchanged list
local failure = require("mjchanged.util.failure")
local lists = require("mjchanged.util.lists")
local options = require("mjchanged.cli.options")
local output = require("mjchanged.cli.output")
local quoting = require("mjchanged.util.quoting")
local selection = require("mjchanged.cli.selection")

---@param changes mjchanged.Change[]
---@param nul boolean? End each field in a NUL, as git does, and quote none.
local function print_statuses(changes, nul)
  local show = nul and tostring or quoting.path
  local between, last = nul and "\0" or "\t", nul and "\0" or "\n"
  for _, change in ipairs(changes) do
    -- A reader takes a second name only after an R, though a rename that was then deleted has one too.
    local from = change.status == "renamed" and show(change.from) .. between or ""
    output.write(selection.LETTERS[change.status], between, from, show(change.path), last)
  end
end

---@type mjchanged.Command
return {
  summary = "List the changed paths that are work.",
  example = "mjchanged list --since main --diff-filter d -- '*.c'",
  add_options = function(parser)
    selection.add_options(parser)
    parser:flag("--name-status", "Put each path's status, and a rename's old name, before it.")
    options.listing(parser)
  end,
  run = function(ws, args)
    if args.excluded and (args.name_status or args.diff_filter) then
      failure.raise("usage", "--excluded does not go with --name-status or --diff-filter: only work has a status")
    end
    collectgarbage("stop") -- the result is needed until the exit, so a search for garbage finds little
    local result = selection.changed(ws, args, not (args.json or args.name_status))
    if args.json then
      output.json(result)
    elseif args.excluded then
      output.paths(lists.pluck(result.excluded, "path"), args.nul)
    elseif args.name_status then
      print_statuses(result.changes, args.nul)
    else
      output.paths(result.files, args.nul)
    end
    output.epilogue(result)
  end,
}
