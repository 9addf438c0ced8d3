--- The lines for .gitattributes that would declare some generated files of one directory.
local cover = require("mjchanged.suggest.cover")
local quoting = require("mjchanged.util.quoting")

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

---@param files string[]
---@param set table<string, boolean>
---@return boolean
local function any_in(files, set)
  for _, path in ipairs(files) do
    if set[path] then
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
---@param signs table<string, string> By path.
---@return string
return function(ctx, paths, neighbours, signs)
  local wanted, barred, is_asked = {}, {}, {} ---@type string[], string[], table<string, boolean>
  local for_scope = {} ---@type string[]
  for _, path in ipairs(paths) do
    is_asked[path] = not may_have_merge_attribute(ctx, path)
    table.insert(is_asked[path] and wanted or barred, path)
    if not is_asked[path] then
      for_scope[#for_scope + 1] = "#   " .. quoting.path(path)
    end
  end
  for _, path in ipairs(neighbours) do
    table.insert(signs[path] and not may_have_merge_attribute(ctx, path) and wanted or barred, path)
  end

  local lines = {} ---@type string[]
  for _, rule in ipairs(cover(wanted, barred)) do
    if any_in(rule.files, is_asked) then
      lines[#lines + 1] = attribute_line(rule.pattern)
    end
  end
  if lines[1] then
    table.insert(lines, 1, "# add to .gitattributes:")
  end
  if for_scope[1] then
    lines[#lines + 1] =
      "# to keep their merge attribute, declare these in the scope, as 'mjchanged suggest --write' does:"
  end
  return table.concat(table.move(for_scope, 1, #for_scope, #lines + 1, lines), "\n")
end
