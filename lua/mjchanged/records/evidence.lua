--- Which paths of a record's list are generated, and which declare that. The doctor judges a record by
--- these answers, and the writer marks a record that they would misjudge.
local lists = require("mjchanged.util.lists")
local once = require("mjchanged.util.once")

local evidence = {}

local ATTRIBUTES = ".gitattributes"
local NESTED_ATTRIBUTES = "/" .. ATTRIBUTES

---@alias mjchanged.Sifter mjchanged.Classifier|mjchanged.Declarations

---@param path string
---@return boolean
function evidence.is_attribute_file(path)
  return path == ATTRIBUTES or path:find(NESTED_ATTRIBUTES, -#NESTED_ATTRIBUTES, true) ~= nil
end

---The files that have a region. A projection's target is a literal path, less any "./" or "/" before it.
---@type fun(classifier: mjchanged.Sifter): table<string, boolean>
local region_files = once(function(classifier)
  local files = {} ---@type table<string, boolean>
  local rules = classifier:rules() ---@type mjchanged.Rule[]
  for _, rule in ipairs(rules) do
    if rule.mode == "region" then
      files[("/" .. rule.pattern):gsub("/%./", "/"):match("^/*(.*)")] = true
    end
  end
  return files
end)

---@param rule mjchanged.Rule
---@return boolean
local function covers_whole_file(rule)
  return rule.mode ~= "region"
end

---Splits a record's list. A file that only has a generated region counts as work, as people write the rest of it.
---@param classifier mjchanged.Sifter
---@param files string[]
---@return string[] work
---@return string[] generated
function evidence.sift(classifier, files)
  local work, covered = classifier:sift(files)
  local regions = covered[1] and region_files(classifier)
  if not (regions and next(regions)) then
    return work, covered
  end
  local generated = {} ---@type string[]
  for _, path in ipairs(covered) do
    local is_work = regions[path] and not lists.find(classifier:explain(path), covers_whole_file)
    table.insert(is_work and work or generated, path)
  end
  return work, generated
end

---Whether a new record gets the comment "declarations differ from head". The doctor fails a record that lists
---a path which its head declares generated, unless it lists a file of declarations too. But a writer may
---rightly list such a path, as when .git/info/attributes undoes the rule, and only the writer knows that.
---@param snapshot mjchanged.Snapshot
---@param head string
---@param files string[]
---@return boolean
function evidence.needs_mark(snapshot, head, files)
  if not files[1] or head == "NONE" then
    return false
  end
  local committed <close> = snapshot.git:classifier { at = head }
  if committed and not select(2, evidence.sift(committed, files))[1] then
    return false
  end
  local layout = snapshot.git:layout(head)
  if not (committed and layout) then
    return true -- what cannot be read here, as in a partial clone, may be read in another
  end
  local is_listed = lists.set(files)
  local lists_declarations = is_listed[layout.manifest] or is_listed[layout.scope.path] or is_listed[layout.policy.path]
  return not (lists_declarations or lists.find(files, evidence.is_attribute_file))
end

return evidence
