--- Which changed or recorded files look generated, though nothing declares them?
local cover = require("mjchanged.suggest.cover")
local failure = require("mjchanged.util.failure")
local judge = require("mjchanged.suggest.judge")
local lists = require("mjchanged.util.lists")
local once = require("mjchanged.util.once")
local quoting = require("mjchanged.util.quoting")
local shapes = require("mjchanged.suggest.shapes")
local signs = require("mjchanged.suggest.signs")
local survey_of = require("mjchanged.checks.records.survey")
local text = require("mjchanged.util.text")
local tree = require("mjchanged.checks.tree")

-- A shorter id would turn up in names by chance.
local SHORTEST_SESSION_ID = 8

-- With more directories than this, there are too many lines to paste.
local FEW_DIRECTORIES = 10

local SUGGEST = "run 'mjchanged suggest --write'"
local BY_SESSION_ID = "a name that holds a recorded session's id" -- the one sign that `suggest` does not know

---@type fun(ctx: mjchanged.Context): mjchanged.Globset
local session_names = once(function(ctx)
  local patterns = {} ---@type string[]
  for id in pairs(survey_of(ctx).session_ids) do
    if #id >= SHORTEST_SESSION_ID then
      table.insert(patterns, "**/*" .. shapes.escape(id) .. "*")
      table.insert(patterns, "**/*" .. shapes.escape(id) .. "*/**")
    end
  end
  return failure.check(ctx.globset(patterns))
end)

---Sets `described[path]`, for each of `paths` that has a sign, to the words for it.
---@param ctx mjchanged.Context
---@param paths string[]
---@param described table<string, string>
local function describe_signs(ctx, paths, described)
  for path, sign in pairs(tree.signs(ctx, paths)) do
    described[path] = signs.descriptions[sign]
  end
  for _, path in ipairs((session_names(ctx):split(paths))) do
    if not judge.is_dismissed(path:sub(#text.parent(path) + 1), (ctx.attribute(path, signs.attribute))) then
      described[path] = BY_SESSION_ID
    end
  end
end

---The work that records name, with their directories spelt out.
---@param ctx mjchanged.Context
---@return string[]
local function recorded_files(ctx)
  local files = {} ---@type string[]
  for path in pairs(survey_of(ctx).recorded) do
    lists.append(files, path:sub(-1) == "/" and tree.beneath(ctx, path) or { path })
  end
  return (failure.check(ctx.declarations()):sift(files))
end

---@param paths string[]
---@param described table<string, string>
---@return string
local function describe(paths, described)
  local lines =
    { ("%s that nothing declares %s generated"):format(text.count(#paths, "file"), #paths == 1 and "looks" or "look") }
  for _, path in ipairs(paths) do
    lines[#lines + 1] = ("%s has %s"):format(quoting.path(path), described[path])
  end
  return table.concat(lines, "\n")
end

---The other files of each directory, with their signs added to `described`.
---@param ctx mjchanged.Context
---@param by_directory table<string, string[]>
---@param described table<string, string>
---@return table<string, string[]>
local function find_neighbours(ctx, by_directory, described)
  local neighbours, all = {}, {} ---@type table<string, string[]>, string[]
  for directory in pairs(by_directory) do
    local others = lists.filter(tree.beneath(ctx, directory), function(path)
      return not (described[path] or path:find("/", #directory + 1, true))
    end)
    neighbours[directory] = text.sorted_keys(lists.set(others))
    lists.append(all, neighbours[directory])
  end
  describe_signs(ctx, all, described)
  return neighbours
end

---`merge=derived` would replace the attribute, and so change how git merges the file.
---@param ctx mjchanged.Context
---@param path string
---@return boolean
local function may_have_merge_attribute(ctx, path)
  local value, is_known = ctx.attribute(path, "merge")
  return value ~= nil or not is_known
end

---@param glob string
---@return string line For the root's .gitattributes.
local function attribute_line(glob)
  glob = (not glob:find("/") or glob:find("^[#!]")) and "/" .. glob or glob
  local is_plain = not glob:find(" ") and quoting.path(glob) == glob
  return (is_plain and glob or quoting.always(glob):gsub("#%[", "#\\133")) .. " merge=derived"
end

---How to declare some files of one directory: by `suggest`, or by lines for .gitattributes.
---A line never covers a whole directory, nor a neighbour that lacks a sign. All else is a comment,
---so the remedy can be pasted as it is.
---@param ctx mjchanged.Context
---@param paths string[] The files to declare.
---@param neighbours string[] The directory's other files, sorted.
---@param described table<string, string> The words for each file's sign.
---@return string
local function remedy_for(ctx, paths, neighbours, described)
  local wanted, barred, for_scope = {}, {}, {} ---@type string[], string[], string[]
  local can_suggest = true
  for _, path in ipairs(paths) do
    can_suggest = can_suggest and described[path] ~= BY_SESSION_ID
    if may_have_merge_attribute(ctx, path) then
      barred[#barred + 1], for_scope[#for_scope + 1] = path, "#   " .. quoting.path(path)
    else
      wanted[#wanted + 1] = path
    end
  end
  local is_asked = lists.set(wanted)
  for _, path in ipairs(neighbours) do
    table.insert(described[path] and not may_have_merge_attribute(ctx, path) and wanted or barred, path)
  end

  local lines = {} ---@type string[]
  for _, rule in ipairs(cover(wanted, barred)) do
    local asked = lists.find(rule.files, function(path)
      return is_asked[path]
    end)
    if asked then
      lines[#lines + 1] = attribute_line(rule.pattern)
    end
  end
  if lines[1] then
    table.insert(lines, 1, ("# %sadd to .gitattributes:"):format(can_suggest and SUGGEST .. ", or " or ""))
  end
  if for_scope[1] then
    local how = can_suggest and SUGGEST .. " for these" or "declare these in the scope"
    lines[#lines + 1] = ("# %s, to keep their merge attribute:"):format(how)
  end
  return table.concat(lists.append(lines, for_scope), "\n")
end

---@param ctx mjchanged.Context
---@param report mjchanged.Report
return function(ctx, report)
  local described = {} ---@type table<string, string>
  describe_signs(ctx, tree.under_review(ctx).files, described)
  describe_signs(ctx, recorded_files(ctx), described)
  local files = lists.filter(text.sorted_keys(described), function(path)
    return path:sub(-1) ~= "/" -- an attribute cannot declare a nested repository
  end)
  local by_directory = lists.group(files, text.parent)

  local neighbours, directories = find_neighbours(ctx, by_directory, described), text.sorted_keys(by_directory)
  for _, directory in ipairs(directories) do
    local paths = by_directory[directory]
    report.warn {
      subject = #paths == 1 and paths[1] or directory == "" and "./" or directory,
      file = paths[1],
      message = describe(paths, described),
      remedy = remedy_for(ctx, paths, neighbours[directory], described),
    }
  end
  if #directories > FEW_DIRECTORIES then
    report.info {
      message = ("such files are in %d directories"):format(#directories),
      remedy = "# run 'mjchanged suggest', whose rules span directories, for fewer lines",
    }
  elseif not directories[1] then
    report.ok { message = "nothing that is listed as work looks generated" }
  end
end
