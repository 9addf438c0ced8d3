---@meta _

---Reads git for one snapshot. It keeps all that it reads until it is closed.
---@class mjchanged.GitReader
---@field close fun(self: mjchanged.GitReader)

---@class mjchanged.internal.Snapshot
---@field open fun(repo: mjchanged.Repository): mjchanged.GitReader?, string?, mjchanged.Code?
---@field directories fun(repo: mjchanged.Repository): git_dir: string, common_dir: string

---A function that can fail returns nil, message, code.
---@class mjchanged.Internal
---@field attributes mjchanged.internal.Attributes
---@field changes mjchanged.internal.Changes
---@field declarations mjchanged.internal.Declarations
---@field files mjchanged.internal.Files
---@field git mjchanged.internal.Git
---@field history mjchanged.internal.History
---@field lines mjchanged.internal.Lines
---@field process mjchanged.internal.Process
---@field records mjchanged.internal.Records
---@field resting mjchanged.internal.Resting
---@field snapshot mjchanged.internal.Snapshot
---@field survey mjchanged.internal.Survey
---@field system mjchanged.internal.System
---@field text mjchanged.internal.Text
local internal = {}

---Runs `code` in a fresh, restricted Lua state. With no `keys` it returns a copy of the code's
---result, in which each function returns only its line. Else it calls the function that `keys` lead
---to. On a fault it returns false, the message (nil where the time ran out) and the line.
---@param code string
---@param seconds number
---@param keys string[]?
---@param ... any
---@return boolean ok
---@return any ...
function internal.sandbox(code, seconds, keys, ...) end
