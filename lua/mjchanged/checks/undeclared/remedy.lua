--- How to declare some generated files of one directory: by `suggest`, or by lines for .gitattributes.
local cover = require("mjchanged.suggest.cover")
local lists = require("mjchanged.util.lists")
local quoting = require("mjchanged.util.quoting")
local signs = require("mjchanged.suggest.signs")

local SUGGEST = "run 'mjchanged suggest --write'"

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

---@param description string
---@return boolean
local function is_known_to_suggest(description)
  for _, known in pairs(signs.descriptions) do
    if known == description then
      return true
    end
  end
  return false
end

---A line never covers a whole directory, nor a neighbour that lacks a sign. All else is a comment,
---so the remedy can be pasted as it is.
---@param ctx mjchanged.Context
---@param paths string[] The files to declare.
---@param neighbours string[] The directory's other files, sorted.
---@param described table<string, string> The words for each file's sign.
---@return string
return function(ctx, paths, neighbours, described)
  local wanted, barred, for_scope = {}, {}, {} ---@type string[], string[], string[]
  local can_suggest = true
  for _, path in ipairs(paths) do
    can_suggest = can_suggest and is_known_to_suggest(described[path])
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
