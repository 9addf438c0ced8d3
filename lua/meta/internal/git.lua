---@meta _

---Runs git on a snapshot's repository. The arguments start with "git", and a variable is "NAME=value".
---@class mjchanged.internal.Git
local git = {}

---Any exit but 0 is the failure "io", in git's words.
---@param snapshot mjchanged.GitReader
---@param arguments string[]
---@param variables string[]
---@param input string
---@param take fun(piece: string)? Gets the output as it comes, in place of the result. git must then read no input.
---@return string? output
---@return string? errors_or_message
---@return mjchanged.Code? code
function git.capture(snapshot, arguments, variables, input, take) end

---As `process.run`.
---@param snapshot mjchanged.GitReader
---@param arguments string[]
---@param variables string[]
---@return integer?, string?, mjchanged.Code?
function git.show(snapshot, arguments, variables) end

---Nil, with no message, where it is not set.
---@param snapshot mjchanged.GitReader
---@param key string In lower case.
---@return string?, string?, mjchanged.Code?
function git.setting(snapshot, key) end
