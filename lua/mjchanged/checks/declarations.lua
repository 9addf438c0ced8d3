--- How many rules does each declaration give, and which of them cannot do what was meant?
local builtin = require("mjchanged.extensions.builtin")
local internal = require("mjchanged")._internal
local quoting = require("mjchanged.quoting")
local text = require("mjchanged.text")
local tree = require("mjchanged.doctor.tree")

---@param view mjchanged.View
---@param rule mjchanged.Rule
---@return boolean
local function names_a_directory(view, rule)
  local base = rule.file:match("^%.git/") and "" or tree.parent(rule.file) or ""
  local path = base .. rule.pattern:gsub("^/", "")
  return view:once(tree.present)[path .. "/"] and internal.kind(view:absolute(path)) == "directory"
end

---@param view mjchanged.View
---@param rule mjchanged.Rule
---@return string? fault
---@return string? remedy
local function check_attribute_line(view, rule)
  local pattern = rule.pattern
  if pattern:sub(-1) == "/" or names_a_directory(view, rule) then
    local remedy = ("write '%s/**'"):format((pattern:gsub("/$", "")))
    return "names a directory, and an attribute does not reach the files in one", remedy
  elseif text.starts(pattern, "./") then
    return "starts with './', which git never matches", ("write '%s'"):format(pattern:sub(2))
  end
  return nil
end

---@param view mjchanged.View
---@param rule mjchanged.Rule
---@return string? fault
---@return string? remedy
local function check_rule(view, rule)
  local pattern = rule.pattern
  if pattern:find("{[^{}]*,[^{}]*}") then
    return "has braces, which match only themselves", "write one rule for each alternative"
  elseif pattern:find("[^\\/]\\[A-Za-z0-9_.]") or pattern:find("[^\\/]\\%*") or pattern:find("\\$") then
    return "has a backslash, which does not separate directories", "write '/' in its place"
  elseif rule.source == "policy-projection" and pattern:find("*", 1, true) then
    return "is a literal path, so its '*' is no wildcard", "declare the glob under the scope's out.generated.paths"
  elseif rule.file and rule.file:find("attributes$") then
    return check_attribute_line(view, rule)
  end
  return nil
end

---@param ctx mjchanged.Context
---@param report mjchanged.Report
return function(ctx, report)
  local view = ctx.view --[[@as mjchanged.View]]
  local classifier = view:classifier()
  internal.sift(classifier, view:once(tree.changed)) -- leads it to the untracked attribute files
  local rules = classifier:rules()

  local sources = { table.unpack(builtin.sources) }
  for _, source in ipairs(view:registry().sources) do
    sources[#sources + 1] = source.name
  end
  local counts = {} ---@type table<string, integer>
  for _, rule in ipairs(rules) do
    counts[rule.source] = (counts[rule.source] or 0) + 1
  end
  for _, source in ipairs(sources) do
    report.ok { subject = source, message = text.count(counts[source] or 0, "rule") }
  end

  for _, rule in ipairs(rules) do
    local fault, remedy = check_rule(view, rule)
    if fault then
      report.warn {
        subject = quoting.place(rule) or rule.source,
        file = rule.file,
        line = rule.line,
        message = ("'%s' %s"):format(quoting.printable(rule.pattern), fault),
        remedy = remedy,
      }
    end
  end
end
