--- Seeks proof that a record names a path which was declared when it was written. A record cannot
--- be mended, so a false regression would fail for ever: without proof there is none.
local departure = require("mjchanged.record.departure")
local failure = require("mjchanged.failure")
local internal = require("mjchanged")._internal
local stores = require("mjchanged.record.stores")
local tree = require("mjchanged.doctor.tree")

local ATTRIBUTES = ".gitattributes"
local MOST_PATHS_KEPT = 100
local UNREADABLE = "the declarations at its head cannot be read"

-- libgit2 keeps the trees that it has read until the call ends.
local HEADS_IN_A_CALL = 1000

---@param set table<string, boolean>
---@param file string?
local function add_with_directories(set, file)
  while file do
    set[file] = true
    file = tree.parent(file)
  end
end

---@param set table<string, boolean>
---@param layout mjchanged.Layout
local function add_layout(set, layout)
  add_with_directories(set, layout.manifest)
  add_with_directories(set, layout.scope.path)
  add_with_directories(set, layout.policy.path)
end

---Today's files of declarations, and the directories that hold them.
---@param view mjchanged.View
---@return table<string, boolean>
local function declaration_files(view)
  local files = {} ---@type table<string, boolean>
  add_layout(files, view:layout())
  for path in pairs(view:once(tree.present)) do
    if path:sub(-#ATTRIBUTES) == ATTRIBUTES then
      add_with_directories(files, path)
    end
  end
  return files
end

---An edit to a declaration may not have been committed when the record was written.
---@param view mjchanged.View
---@param paths string[]
---@param layout mjchanged.Layout
---@param then_files table<string, boolean>
---@return boolean
local function lists_a_declaration(view, paths, layout, then_files)
  local now_files = view:once(declaration_files)
  for i = 1, #paths do
    if then_files[paths[i]] or now_files[paths[i]] then
      return true
    end
  end
  return departure.shows(layout, paths)
end

---@param verdicts mjchanged.Verdicts
---@param file mjchanged.Surveyed
---@param reason string
local function leave_undetermined(verdicts, file, reason)
  table.insert(verdicts.undetermined, { path = file.path, reason = reason })
end

---Judges records whose heads all have the same built-in declarations.
---@param view mjchanged.View
---@param verdicts mjchanged.Verdicts
---@param files mjchanged.Surveyed[]
---@param step fun()
local function judge_alike(view, verdicts, files, step)
  local head = files[1].head
  local classifier <close> = internal.classifier(view.repo, { at = head })
  local layout = classifier and internal.layout(view.repo, head)
  local then_files = {} ---@type table<string, boolean>
  if layout then
    add_layout(then_files, layout)
  end
  for _, file in ipairs(files) do
    local record = stores.read(view, file)
    if not (classifier and layout and record) then
      leave_undetermined(verdicts, file, UNREADABLE)
    elseif record.departs_from_head then
      leave_undetermined(verdicts, file, "it says that the declarations in force differed from its head's")
    elseif lists_a_declaration(view, record.changed_files, layout, then_files) then
      leave_undetermined(verdicts, file, "it lists a file of declarations, which may have differed from its head's")
    else
      local _, derived_then = internal.sift(classifier, record.changed_files)
      local _, proven = internal.sift(view:classifier(), derived_then)
      if proven[1] then
        local paths = table.move(proven, 1, math.min(#proven, MOST_PATHS_KEPT), 1, {})
        table.insert(verdicts.regressions, { path = file.path, count = #proven, paths = paths })
      end
    end
    step()
  end
end

---@param view mjchanged.View
---@param files mjchanged.Surveyed[]
---@return table<string, string|false> fingerprints By head.
local function fingerprint_heads(view, files)
  local heads, seen = {}, {} ---@type string[], table<string, boolean>
  for _, file in ipairs(files) do
    local head = file.head ---@type string?
    if head and not seen[head] then
      seen[head], heads[#heads + 1] = true, head
    end
  end
  local fingerprints = {} ---@type table<string, string|false>
  for from = 1, #heads, HEADS_IN_A_CALL do
    local some = table.move(heads, from, math.min(from + HEADS_IN_A_CALL - 1, #heads), 1, {})
    for head, fingerprint in pairs(failure.check(internal.fingerprints(view.repo, some))) do
      fingerprints[head] = fingerprint
    end
  end
  return fingerprints
end

---@param view mjchanged.View
---@param files mjchanged.Surveyed[] Those written since the classifier was deployed.
---@return mjchanged.Verdicts verdicts With no summary yet.
return function(view, files)
  local verdicts = { regressions = {}, undetermined = {} } --[[@as mjchanged.Verdicts]]
  local fingerprints = fingerprint_heads(view, files)
  local groups, group_of = {}, {} ---@type mjchanged.Surveyed[][], table<string, mjchanged.Surveyed[]>
  for _, file in ipairs(files) do
    local fingerprint = fingerprints[file.head] ---@type string|false|nil
    if not file.head then
      leave_undetermined(verdicts, file, "it names no commit as its head")
    elseif not fingerprint then
      leave_undetermined(
        verdicts,
        file,
        fingerprint == nil and "the commit at its head is not in this clone" or UNREADABLE
      )
    elseif group_of[fingerprint] then
      table.insert(group_of[fingerprint], file)
    else
      group_of[fingerprint] = { file }
      groups[#groups + 1] = group_of[fingerprint]
    end
  end
  local done = #verdicts.undetermined
  local function step()
    done = done + 1
    if view.options.progress then
      view.options.progress(done, #files)
    end
  end
  for _, group in ipairs(groups) do
    judge_alike(view, verdicts, group, step)
  end
  return verdicts
end
