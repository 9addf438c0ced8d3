--- A repository with its records and its extensions.
local View = require("mjchanged.view")
local failure = require("mjchanged.failure")
local mjchanged = require("mjchanged")

local workspace = {}

---@class mjchanged.Workspace
---@field package repo mjchanged.Repository
---@field package extensions boolean
---@field package host_extensions mjchanged.Extension[]
local Workspace = { __name = "mjchanged.workspace" }
Workspace.__index = Workspace

---Raises at the caller of a method, unless `value` is nil or has the type `expected`.
---@param name string
---@param value any
---@param expected type
local function check_type(name, value, expected)
  if value ~= nil and type(value) ~= expected then
    error(("bad argument: '%s' must be a %s, not a %s"):format(name, expected, type(value)), 3)
  end
end

---@param directory string? Any directory of a work tree. The default is ".".
---@param options { extensions: boolean?, backend: mjchanged.Backend? }?
---@return mjchanged.Workspace? workspace
---@return string? message
---@return mjchanged.Code? code
function workspace.open(directory, options)
  check_type("options", options, "table")
  local extensions = options and options.extensions
  check_type("extensions", extensions, "boolean")
  local repo, message, code = mjchanged.open(directory, { backend = options and options.backend })
  if not repo then
    return nil, message, code
  end
  return (setmetatable({ repo = repo, extensions = extensions ~= false, host_extensions = {} }, Workspace))
end

---What one call sees. For the rock's own modules.
---@param options table?
---@return mjchanged.View
function Workspace:_view(options)
  return View.new(self.repo, options or {}, self.extensions, self.host_extensions)
end

---@param ws mjchanged.Workspace
---@param options table?
---@param action fun(view: mjchanged.View, ...: any): any
---@param ... any
---@return any ...
local function with_view(ws, options, action, ...)
  local view <close> = ws:_view(options)
  return failure.catch(action, view, ...)
end

---As `repo:changed`, with the extensions' sources and stores.
---@param options mjchanged.ChangedOptions?
---@return mjchanged.Result? result
---@return string? message
---@return mjchanged.Code? code
function Workspace:changed(options)
  check_type("options", options, "table")
  return with_view(self, options, View.changed, options or {})
end

---@class mjchanged.WriteOptions
---@field body string?
---@field since string?
---@field untracked "normal"|"all"|nil
---@field outcome "closed"|"interrupted"|nil For a session.
---@field worker string? For a session.
---@field [string] any For an extension's `ctx.options`.

---Writes a record of any kind. Its `changed_files` always comes from the classifier.
---@param kind string
---@param options mjchanged.WriteOptions?
---@return mjchanged.Written? written
---@return string? message
---@return mjchanged.Code? code
function Workspace:write(kind, options)
  if type(kind) ~= "string" then
    error("bad argument: 'kind' must be a string, such as \"checkpoint\"", 2)
  end
  check_type("options", options, "table")
  for _, name in ipairs { "body", "since", "untracked", "worker" } do
    check_type(name, options and options[name], "string")
  end
  return with_view(self, options, require("mjchanged.record.write"), kind)
end

---@param options { worker: string? }?
---@return mjchanged.OpenSession? session
---@return string? message
---@return mjchanged.Code? code
function Workspace:start_session(options)
  check_type("options", options, "table")
  check_type("worker", options and options.worker, "string")
  return with_view(self, options, require("mjchanged.record.open_session").start)
end

---The readable records of every store, oldest first. The doctor names those that are not.
---@return (fun(): mjchanged.Record?)? iterator
---@return string? message
---@return mjchanged.Code? code
function Workspace:records()
  return with_view(self, nil, require("mjchanged.record.stores").oldest_first)
end

---The names of the record kinds, extensions' included.
---@return string[]
function Workspace:kinds()
  local view <close> = self:_view()
  return view:registry():kind_names()
end

---@param options { deployed: string?, progress: fun(done: integer, total: integer)? }?
---@return mjchanged.Diagnosis? diagnosis
---@return string? message
---@return mjchanged.Code? code
function Workspace:doctor(options)
  check_type("options", options, "table")
  check_type("deployed", options and options.deployed, "string")
  check_type("progress", options and options.progress, "function")
  return with_view(self, options, require("mjchanged.doctor"))
end

---Adds a host's own extension, which runs unrestricted. A wrong shape or a taken name raises.
---@param extension mjchanged.Extension
---@return mjchanged.Workspace self
function Workspace:use(extension)
  self.repo:root() -- raises once closed
  local registry = require("mjchanged.extensions.registry").new(self.host_extensions)
  local fault = registry:add(extension)[1]
  if fault then
    error("bad extension: " .. fault.message, 2)
  end
  table.insert(self.host_extensions, extension)
  return self
end

---@return string root The work tree's absolute path.
function Workspace:root()
  return self.repo:root()
end

function Workspace:close()
  self.repo:close()
end

Workspace.__close = Workspace.close

return workspace
