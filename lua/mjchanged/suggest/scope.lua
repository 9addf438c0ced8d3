--- Rules as the text of a scope. Its file is replaced only by text that reads back as the old plus the rules.
local append = require("mjchanged.suggest.append")
local emit = require("mjchanged.records.emit")
local failure = require("mjchanged.util.failure")
local internal = require("mjchanged")._internal
local lists = require("mjchanged.util.lists")
local quoting = require("mjchanged.util.quoting")
local signs = require("mjchanged.suggest.signs")
local text = require("mjchanged.util.text")
local yaml_text = require("mjchanged.agents.yaml_text")

local scope = {}

---The rules as a scope, with comments that say what each covers and why.
---@param rules mjchanged.SuggestedRule[]
---@return string
function scope.show(rules)
  local lines, last = { "out:", "  generated:" }, {} ---@type string[], mjchanged.SuggestedRule|{}
  for _, rule in ipairs(rules) do
    if rule.key ~= last.key then
      lines[#lines + 1] = ("    %s:"):format(rule.key)
    end
    if rule.key ~= last.key or rule.sign ~= last.sign then
      lines[#lines + 1] = "      # files that have " .. signs.descriptions[rule.sign]
    end
    local example = rule.count == 1 and "" or ", such as " .. quoting.always(rule.examples[1])
    local item = emit.scalar(rule.pattern, "quoted")
    lines[#lines + 1] = ("      - %s # %s%s"):format(item, text.count(rule.count, "file"), example)
    last = rule
  end
  return rules[1] and table.concat(lines, "\n") .. "\n" or ""
end

---@param content string
---@param key "paths"|"names"
---@param patterns string[]
---@return string edited
local function add_to_list(content, key, patterns)
  local dotted, keys = "out.generated." .. key, { "out", "generated", key } ---@type string, string[]
  local expected = yaml_text.expected(content, { out = { generated = { [key] = patterns } } })
  local edited = append(content, keys, patterns)
  local is_right = lists.is_same(expected, (internal.text.yaml(edited, "")))
    and lists.is_same(expected.out.generated[key], (internal.text.yaml(edited, "", dotted)))
  if not is_right then
    failure.raise("refused", "%s cannot be added to without changing something else, as with an alias", dotted)
  end
  return edited
end

---The text of a scope with the rules added. It raises "refused" where that cannot be done safely.
---@param content string
---@param rules { key: "paths"|"names", pattern: string }[]
---@return string
function scope.edited(content, rules)
  if content:find("\0", 1, true) then
    failure.raise("refused", "it is not UTF-8")
  end
  local by_key = lists.group(rules, function(rule)
    return rule.key
  end)
  for _, key in ipairs { "paths", "names" } do
    if by_key[key] then
      content = add_to_list(content, key, lists.pluck(by_key[key], "pattern"))
    end
  end
  return content
end

---@param snapshot mjchanged.Snapshot
---@param rules mjchanged.SuggestedRule[]
---@param deleted table<string, boolean>
---@return string file Absolute, with its links followed.
---@return string content
local function prepare(snapshot, rules, deleted)
  local place = snapshot:layout().scope
  local path = failure.check(place.path, place.refusal, "refused")
  local file = snapshot:absolute(failure.check(snapshot:confine(path)))
  local content, cause, code = internal.files.read(file)
  if code == "missing" and not deleted[path] and lists.set(snapshot:tracked())[path] then
    failure.raise("refused", "git tracks it, but it is not checked out, and a new one would lose its rules")
  end
  return file, scope.edited(code == "missing" and "" or failure.check(content, cause, code), rules)
end

---@param snapshot mjchanged.Snapshot
---@param rules mjchanged.SuggestedRule[]
---@param deleted table<string, boolean> The files that git lists as deleted.
---@return boolean written Where it is false, a warning says why.
function scope.add(snapshot, rules, deleted)
  local path = snapshot:layout().scope.path
  local file, content = failure.catch(prepare, snapshot, rules, deleted) ---@type string?, string
  if not file then
    snapshot.warnings:add { file = path, message = "the scope is left as it is: " .. content }
    return false
  end
  local directory, name = file:match("^(.*)/(.*)$") ---@type string, string
  return failure.about(path or name, internal.files.replace(directory, name, content))
end

return scope
