--- A followed session's list. Each tree's paths are judged by that tree's declarations.
local change_of = require("mjchanged.work.change")
local lists = require("mjchanged.util.lists")
local look = require("mjchanged.follow.look")
local text = require("mjchanged.util.text")
local trees = require("mjchanged.follow.trees")

---@class mjchanged.FollowedResult: mjchanged.Result
---@field uncertain string[] Those of `files` that may be someone else's.
---@field hand_edited string[] The generated files that an edit tool of the session changed.

---@param snapshot mjchanged.Snapshot
---@param tree mjchanged.TreeWork
---@param options mjchanged.PartOptions
---@param skipped table<string, any>? Paths of the session's to leave out.
---@return mjchanged.Result
local function part(snapshot, tree, options, skipped)
  local paths = lists.filter(text.sorted_keys(tree.paths), function(path)
    return not (skipped and skipped[path])
  end)
  return snapshot:part(lists.append(paths, text.sorted_keys(tree.others)), options, function(path)
    local trail = tree.paths[path]
    return trail and change_of(path, trail) or { path = path, status = "modified", left_out = "others" }
  end)
end

---For a tree that has gone, the verdicts are those of the last look. Any other path is judged as in the caller's tree.
---@param journal mjchanged.Journal
---@param id string
---@param tree mjchanged.TreeWork
---@return mjchanged.Result
local function part_as_last_seen(journal, id, tree)
  local last = journal:last_look(id) or {} ---@type mjchanged.Look
  local message = "the work tree %s has been removed or moved, so its part of the list is as it was last seen"
  journal.snapshot.warnings:say(message, last.root or "of the session")
  local known = journal:read(id .. ".paths")[1] or {} ---@type table<string, mjchanged.ChangedPath>
  local parted = part(journal.snapshot, tree, {}, known)
  for path, entry in pairs(known) do
    if tree.paths[path] and entry.rule then
      table.insert(parted.excluded, entry.rule)
    elseif tree.paths[path] then
      table.insert(parted.files, path)
      table.insert(parted.changes, { path = path, status = change_of(path, tree.paths[path]).status })
    end
  end
  return parted
end

---@class mjchanged.Gathered
---@field work table<string, mjchanged.Change>
---@field excluded table<string, mjchanged.Exclusion>
---@field is_certain table<string, boolean> For each path that is work.
---@field by_hand table<string, true>

---@param all mjchanged.Gathered
---@param parted mjchanged.Result
---@param trails table<string, mjchanged.Trail>
---@param prefix string What the paths of `parted` lack.
local function gather(all, parted, trails, prefix)
  for _, listed in ipairs(parted.files) do
    local trail = trails[prefix .. listed] -- `since` adds paths that have none
    local path = listed:gsub("/$", "") -- a nested repository
    all.is_certain[path] = all.is_certain[path] or not trail or trail.is_certain or false
  end
  for _, change in ipairs(parted.changes or {}) do
    change.path = change.path:gsub("/$", "")
    all.work[change.path] = change
  end
  for _, exclusion in ipairs(parted.excluded) do
    local trail = trails[prefix .. exclusion.path]
    if trail or not all.excluded[exclusion.path] then
      all.excluded[exclusion.path] = exclusion
    end
    if trail and trail.by_hand and exclusion.source ~= "record-store" then
      all.by_hand[exclusion.path] = true
    end
  end
end

---@param journal mjchanged.Journal
---@param session mjchanged.Followed
---@param done mjchanged.SessionWork
---@param options mjchanged.ChangedOptions Pathspecs and `relative` are about the caller's tree alone.
---@return mjchanged.FollowedResult
return function(journal, session, done, options)
  local snapshot, here = journal.snapshot, trees.own(journal.snapshot).id
  local own = done.trees[here] or { paths = {}, others = {} }
  local result = part(snapshot, own, {
    base = session.trees[here] and (session.trees[here].head or "NONE"),
    since = options.since,
    paths = options.paths,
    relative = options.relative,
    files_only = options.files_only,
  }) --[[@as mjchanged.FollowedResult]]
  local all = { work = {}, excluded = {}, is_certain = {}, by_hand = {} } ---@type mjchanged.Gathered
  gather(all, result, own.paths, options.relative and snapshot.prefix or "")

  local is_narrowed = options.relative or options.paths and options.paths[1]
  for id, tree in pairs(is_narrowed and {} or done.trees) do
    if id ~= here then
      local there = look.open(journal, id)
      gather(all, there and part(there, tree, {}) or part_as_last_seen(journal, id, tree), tree.paths, "")
    end
  end

  for path in pairs(all.is_certain) do
    all.excluded[path], all.by_hand[path] = nil, nil
  end
  result.files, result.excluded, result.counts = text.sorted_keys(all.is_certain), text.sorted_values(all.excluded), {}
  result.changes = not options.files_only and text.sorted_values(all.work) or nil
  for _, exclusion in ipairs(result.excluded) do
    result.counts[exclusion.source] = (result.counts[exclusion.source] or 0) + 1
  end
  result.hand_edited = text.sorted_keys(all.by_hand)
  result.uncertain = lists.filter(result.files, function(path)
    return not all.is_certain[path]
  end)
  return result
end
