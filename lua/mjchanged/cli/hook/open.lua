--- Opens the workspace that an agent's event is about.
local internal = require("mjchanged")._internal

---The agent may have removed the directory that it was in, and its session must still close.
---@param directory string
---@return string
local function nearest_existing(directory)
  local found = directory:match("^/*") ---@type string
  for name in directory:gmatch("[^/]+/?") do
    if not internal.files.kind(found .. name) then
      break
    end
    found = found .. name
  end
  return found ~= "" and found or directory
end

---@param directory string? The default is the command's own.
---@param args mjchanged.Arguments
---@return mjchanged.Workspace? ws
---@return string? message
---@return mjchanged.Code? code
return function(directory, args)
  local options = { backend = args.backend, extensions = not args.no_extensions }
  return require("mjchanged.workspace").open(directory and nearest_existing(directory) or args.directory, options)
end
