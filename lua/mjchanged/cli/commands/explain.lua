--- mjchanged explain
local failure = require("mjchanged.failure")
local internal = require("mjchanged")._internal
local output = require("mjchanged.cli.output")
local quoting = require("mjchanged.quoting")
local text = require("mjchanged.text")

---@param path string Absolute.
---@return string
local function without_dots(path)
  local segments = {} ---@type string[]
  for segment in path:gmatch("[^/]+") do
    if segment == ".." then
      table.remove(segments)
    elseif segment ~= "." then
      segments[#segments + 1] = segment
    end
  end
  return "/" .. table.concat(segments, "/")
end

---A submodule goes by its bare name, as it does in git's status.
---@param view mjchanged.View
---@param directory string
---@return boolean
local function is_submodule(view, directory)
  local is_repository = directory ~= "" and internal.kind(view:absolute(directory .. "/.git"))
  for _, path in ipairs(is_repository and failure.check(internal.tracked(view.repo)) or {}) do
    if path == directory then
      return true
    end
  end
  return false
end

---Links are followed on the way to the path, but not at its end: a link is a file like any other.
---@param view mjchanged.View
---@param base string
---@param given string
---@return string path From the root. A directory ends in a slash.
local function locate(view, base, given)
  local directory, name = without_dots(given:find("^/") and given or base .. "/" .. given):match("^(.*/)(.*)$")
  local absolute = without_dots((internal.resolve(directory) or directory) .. "/" .. name)
  local root = view.root:gsub("/?$", "/", 1)
  if given == "" or not text.starts(absolute .. "/", root) then
    failure.raise("usage", "'%s' is not in the work tree %s", given, view.root)
  end
  local path = absolute:sub(#root + 1)
  local is_directory = internal.kind(absolute) == "directory" and not is_submodule(view, path)
  return (is_directory or given:find("/$")) and (path == "" and "./" or path .. "/") or path
end

---@param ws mjchanged.Workspace
---@param args mjchanged.Arguments
---@return integer
return function(ws, args)
  local view <close> = ws:_view()
  local classifier = view:classifier()
  local base = failure.check(internal.resolve(args.directory or "."))
  local answers = {} ---@type { path: string, rules: mjchanged.Rule[] }[]
  local lines, any_excluded = {}, false ---@type string[], boolean
  for i, given in ipairs(args.paths) do
    local path = locate(view, base, given)
    local rules = classifier:explain(path)
    answers[i] = { path = path, rules = rules }
    any_excluded = any_excluded or rules[1] ~= nil
    lines[#lines + 1] = not rules[1] and quoting.path(path) .. "\twork: no rule covers it\n" or nil
    for _, rule in ipairs(rules) do
      lines[#lines + 1] = quoting.path(path) .. "\t" .. output.describe_rule(rule) .. "\n"
    end
  end
  if args.json then
    output.json(answers)
  else
    output.write(table.concat(lines))
  end
  output.warnings(view:warn_all(classifier:warnings()))
  return any_excluded and 0 or 1
end
