---@meta _

---@class mjchanged.internal.Process
local process = {}

---Makes a temporary directory, which is removed with all that it holds when the handle is closed.
---@return { close: fun(self: any) }? handle
---@return string path_or_message
---@return mjchanged.Code? code
function process.scratch() end

---Runs a program with no shell, on this one's standard streams, and waits for its end.
---@param arguments string[] The first is looked for on the PATH.
---@param options { directory: string?, stdout_to_stderr: boolean? }
---@return integer? exit_code 128 plus the signal's number, where one ended it.
---@return string?, mjchanged.Code?
function process.run(arguments, options) end
