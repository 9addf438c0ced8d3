---@meta _

---@class mjchanged.Sifted
---@field status mjchanged.SidedChange[] With all untracked files, less those that rest.
---@field staged mjchanged.SidedChange[] Less those too.
---@field woken string? The rows that no longer hold, if there are any.
---@field resting string? The others then, if there are any.

---Rows of dirty files, which src/lua/resting.c describes.
---@class mjchanged.internal.Resting
local resting = {}

---@param snapshot mjchanged.GitReader
---@param rows string
---@return mjchanged.Sifted?, string?, mjchanged.Code?
function resting.sift(snapshot, rows) end

---@param rows string
---@param path string
---@return string? row
function resting.find(rows, path) end
