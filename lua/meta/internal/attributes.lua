---@meta _

---A snapshot's attribute files. It may outlive the snapshot, and its owner closes it.
---@class mjchanged.Attributes
---@field close fun(self: mjchanged.Attributes)
local Attributes = {}

---@param path string
---@param name string
---@return string|boolean|nil value True where it is set, false where unset, nil where unspecified.
---@return boolean is_known False beneath an attribute file that could not be read whole.
function Attributes:get(path, name) end

---The line that decides an attribute. Both results are empty where none does.
---@param path string
---@param name string
---@return string pattern
---@return string directory That of the line's file.
function Attributes:line(path, name) end

---About the files that have been read so far.
---@return mjchanged.Warning[]
function Attributes:warnings() end

---Attributes, as `git check-attr` gives them: the user's and the system's files count too.
---@class mjchanged.internal.Attributes
local attributes = {}

---@param snapshot mjchanged.GitReader
---@return mjchanged.Attributes?, string?, mjchanged.Code?
function attributes.open(snapshot) end
