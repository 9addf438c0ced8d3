--- How much some files have changed.
local size = {}

---@class mjchanged.ReviewSize
---@field count integer Of files.
---@field added integer? Lines. Absent where no file's were counted.
---@field removed integer?

---@class mjchanged.ReviewGroup: mjchanged.ReviewSize
---@field files mjchanged.ReviewFile[]

---@param total mjchanged.ReviewSize|mjchanged.ReviewGroup A group takes the file into its list too.
---@param file mjchanged.ReviewFile
function size.add(total, file)
  total.count = total.count + 1
  if total.files then
    total.files[total.count] = file
  end
  if file.added then
    total.added, total.removed = (total.added or 0) + file.added, (total.removed or 0) + file.removed
  end
end

return size
