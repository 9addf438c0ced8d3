--- How many rules does each declaration give, and which of them cannot do what was meant?
local evidence = require("mjchanged.records.evidence")
local failure = require("mjchanged.util.failure")
local lists = require("mjchanged.util.lists")
local once = require("mjchanged.util.once")
local quoting = require("mjchanged.util.quoting")
local text = require("mjchanged.util.text")
local tree = require("mjchanged.checks.tree")

---For each name at any depth, whether only directories have it.
---@type fun(ctx: mjchanged.Context): table<string, boolean>
local directory_names = once(function(ctx)
  local names, last_directory = {}, "" ---@type table<string, boolean>, string
  for _, path in ipairs(tree.beneath(ctx, "")) do
    local directory, name = path:match("^(.*/)(.*)") ---@type string?, string?
    names[name or path] = false
    for above in (directory ~= last_directory and directory or ""):gmatch("[^/]+") do
      names[above] = names[above] ~= false
    end
    last_directory = directory or ""
  end
  return names
end)

---@param rule mjchanged.Rule
---@return string?, string?
local function check_spelling(rule)
  if rule.pattern:find("{[^{}]*,[^{}]*}") then
    return "has braces, which match only themselves", "write one rule for each alternative"
  elseif text.matches_any(rule.pattern, { "[^\\/]\\[A-Za-z0-9_.]", "[^\\/]\\%*", "\\$" }) then
    return "has a backslash, which does not separate directories", "write '/' in its place"
  elseif rule.source == "policy-projection" and rule.pattern:find("*", 1, true) then
    return "is a literal path, so its '*' is no wildcard", "declare the glob under the scope's out.generated.paths"
  end
end

---A scope glob with no slash is for the root alone, unlike a line of .gitignore.
---@param rule mjchanged.Rule
---@param ctx mjchanged.Context
---@return string?, string?
local function check_depth(rule, ctx)
  local is_bare = rule.source == "scope-generated" and rule.pattern:find("^%*%.[^/]*$")
  local set = is_bare and ctx.globset { rule.pattern, "**/" .. rule.pattern }
  if not set then
    return nil
  end
  local found_deeper = false
  for path in pairs(tree.files(ctx)) do
    local matched = set:match(path)
    if matched == 1 then
      return nil
    end
    found_deeper = found_deeper or (matched == 2 and not ctx.match(path))
  end
  if found_deeper then
    return "matches only at the root, and all such files are deeper", "list it under out.generated.names"
  end
end

---Majordomus lets such a `**` span directories, so the two tools would give different lists.
---@param rule mjchanged.Rule
---@return string?, string?
local function check_double_star(rule)
  if rule.source ~= "scope-generated" and rule.source ~= "scope-never-read" then
    return nil
  end
  for name in rule.pattern:gmatch("[^/]+") do
    local bare = name:gsub("\\.", "_"):gsub("%[[!^]?.[^]]*%]", "_")
    if bare:find("**", 1, true) and bare:find("[^*]") then
      local single = name:gsub("%*+", "*")
      local at_any_depth = name:find("^%*%*") and "**/" .. single or single .. "/**"
      return "has '**' inside a name, where it is a plain '*' and stays in one directory",
        ("for '%s', write '%s' to reach any depth, or else '%s'"):format(name, at_any_depth, single)
    end
  end
end

---@param rule mjchanged.Rule
---@param ctx mjchanged.Context
---@return string?, string?
local function check_attribute_line(rule, ctx)
  if not (rule.file and rule.file:find("attributes$")) then
    return nil
  end
  local body = rule.pattern:gsub("/$", "")
  local base = text.starts(rule.file, ".git/") and "" or text.parent(rule.file)
  local floats = not body:find("/")
  local is_directory = body ~= rule.pattern
    or floats and not body:find("*", 1, true) and directory_names(ctx)[body]
    or not floats and tree.beneath(ctx, base .. body:gsub("^/", "") .. "/", 1)[1]
  if is_directory then
    local at_any_depth = floats and (", or '**/%s/**' for any depth"):format(body) or ""
    return "names a directory, and an attribute does not reach the files in one",
      ("write '%s/**' for the one beside this file%s"):format(body, at_any_depth)
  elseif text.starts(body, "./") then
    return "starts with './', which git never matches", ("write '%s'"):format(body:sub(2))
  end
end

---@type (fun(rule: mjchanged.Rule, ctx: mjchanged.Context): fault: string?, remedy: string?)[]
local RULE_CHECKS = { check_spelling, check_depth, check_double_star, check_attribute_line }

---Reports the first fault that a rule has.
---@param ctx mjchanged.Context
---@param report mjchanged.Report
---@param rule mjchanged.Rule
local function report_rule(ctx, report, rule)
  for _, check in ipairs(RULE_CHECKS) do
    local fault, remedy = check(rule, ctx)
    if fault then
      report.warn {
        subject = quoting.place(rule) or rule.source,
        file = rule.file,
        line = rule.line,
        message = ("'%s' %s"):format(quoting.printable(rule.pattern), fault),
        remedy = remedy,
      }
      return
    end
  end
end

---@param ctx mjchanged.Context
---@param report mjchanged.Report
---@param declarations mjchanged.Declarations
local function report_file_names(ctx, report, declarations)
  for _, path in ipairs { declarations.manifest, declarations.scope or "", declarations.policy or "" } do
    local misnamed = path:gsub("%.yaml$", ".yml")
    if misnamed ~= path and select(3, ctx.read(path)) == "missing" and select(3, ctx.read(misnamed)) ~= "missing" then
      report.warn { subject = misnamed, file = misnamed, message = "it is not read", remedy = "rename it to " .. path }
    end
  end
end

---The classifier reads an untracked attribute file only when it is asked about a path beside it. So
---it is first asked about each that has changed, and each whose rule leaves a change out.
---@param ctx mjchanged.Context
---@param declarations mjchanged.Declarations
---@return mjchanged.Rule[]
local function all_rules(ctx, declarations)
  local changed = tree.changed(ctx)
  local paths = lists.append({}, changed.files)
  for _, excluded in ipairs(changed.excluded) do
    lists.append(paths, { excluded.path, excluded.file })
  end
  declarations:sift(text.sorted_keys(lists.set(lists.filter(paths, evidence.is_attribute_file))))
  return declarations:rules()
end

---@param ctx mjchanged.Context
---@param report mjchanged.Report
return function(ctx, report)
  local declarations = failure.check(ctx.declarations())
  local rules = all_rules(ctx, declarations)
  local counts = {} ---@type table<string, integer>
  for _, rule in ipairs(rules) do
    counts[rule.source] = (counts[rule.source] or 0) + 1
  end
  for _, source in ipairs(declarations.sources) do
    report.ok { subject = source, message = text.count(counts[source] or 0, "rule") }
  end

  report_file_names(ctx, report, declarations)
  for _, rule in ipairs(rules) do
    report_rule(ctx, report, rule)
  end
  ctx.policy("checkpoint.max_body_lines") -- these two for their warnings, which the doctor reports
  ctx.policy("handover.required_sections")

  if #rules == (counts["record-store"] or 0) then
    report.info {
      message = "nothing is declared as generated, so every change is listed as work",
      remedy = "run 'mjchanged suggest' to see rules for the files that look generated",
    }
  end
end
