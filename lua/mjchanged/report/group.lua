--- Some files of a report, and how much they have changed.

---@class mjchanged.ReviewGroup
---@field files mjchanged.ReviewFile[]
---@field count integer
---@field added integer? Lines. Absent where no file's were counted.
---@field removed integer?

---@param files mjchanged.ReviewFile[]
---@param group table? Its other fields.
---@return any group With the files and their totals.
return function(files, group)
  group = group or {} ---@type table<string, any>
  group.files, group.count = files, #files
  for _, file in ipairs(files) do
    if file.added then
      group.added, group.removed = (group.added or 0) + file.added, (group.removed or 0) + file.removed
    end
  end
  return group
end
