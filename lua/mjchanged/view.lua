--- What one call to a workspace sees. Each thing is read when it is first needed, and then kept, so
--- a call is consistent with itself and the next call sees every edit.
local failure = require("mjchanged.failure")
local internal = require("mjchanged")._internal

local LONGEST_MESSAGE = 2000

---@class mjchanged.View
---@field repo mjchanged.Repository
---@field root string
---@field options table<string, any>
---@field warnings mjchanged.Warning[] Those that the Lua modules have raised.
---@field private warned table<string, boolean>
---@field private extensions boolean
---@field private host_extensions mjchanged.Extension[]
---@field private kept table<function, any>
---@field private held { close: fun(self: any) }[]
local View = { EXTENSIONS = ".mjchanged" }
View.__index = View

---@param repo mjchanged.Repository
---@param options table<string, any>
---@param extensions boolean Whether the repository's own are loaded.
---@param host_extensions mjchanged.Extension[]
---@return mjchanged.View
function View.new(repo, options, extensions, host_extensions)
  return setmetatable({
    repo = repo,
    root = repo:root(),
    options = options,
    warnings = {},
    warned = {},
    extensions = extensions,
    host_extensions = host_extensions,
    kept = {},
    held = {},
  }, View)
end

function View:__close()
  for _, resource in ipairs(self.held) do
    resource:close()
  end
end

---Keeps a classifier or a lock open until the view is closed.
---@generic T
---@param resource T
---@return T
function View:hold(resource)
  self.held[#self.held + 1] = resource
  return resource
end

---Calls `find` the first time, and gives the same answer after that.
---@generic T
---@param find fun(view: mjchanged.View): T
---@return T
function View:once(find)
  if self.kept[find] == nil then
    self.kept[find] = find(self)
  end
  return self.kept[find]
end

---Notes a warning, unless it has been noted.
---@param warning mjchanged.Warning
function View:warn(warning)
  warning.message = warning.message:sub(1, LONGEST_MESSAGE) -- it may quote an extension's strings
  local key = ("%s:%s:"):format(warning.file, warning.line) .. warning.message
  if not self.warned[key] then
    self.warned[key] = true
    self.warnings[#self.warnings + 1] = warning
  end
end

---Notes `more`, and returns all.
---@param more mjchanged.Warning[]
---@return mjchanged.Warning[]
function View:warn_all(more)
  for _, warning in ipairs(more) do
    self:warn(warning)
  end
  return self.warnings
end

---@param path string Relative to the root.
---@return string
function View:absolute(path)
  return self.root .. "/" .. path
end

---Reads a file that really is in the work tree, and outside .git.
---@param path string
---@return string? content
---@return string? real_path_or_cause
---@return mjchanged.Code? code
function View:read_inside(path)
  local real, cause, code = internal.confine(self.repo, path)
  if not real then
    return nil, cause, code
  end
  local content
  content, cause, code = internal.read(self:absolute(real))
  return content, cause or real, code
end

---Reads a file that the layout names, wherever its links lead.
---@param path string
---@return string? content
---@return string? cause
---@return mjchanged.Code? code
function View:read_named(path)
  local real, cause = internal.resolve(self:absolute(path))
  if not real then
    return nil, cause, "missing"
  end
  return internal.read(real)
end

---@param view mjchanged.View
---@return mjchanged.Layout
local function find_layout(view)
  local layout = failure.check(internal.layout(view.repo))
  view:warn_all(layout.warnings)
  return layout
end

---@return mjchanged.Layout
function View:layout()
  return self:once(find_layout)
end

---@private
---@return boolean
function View:has_repository_extensions()
  return self.extensions and internal.kind(self:absolute(View.EXTENSIONS)) ~= nil
end

---@private
---@return mjchanged.Registry
function View:find_registry()
  local registry = require("mjchanged.extensions.registry").new(self.host_extensions)
  if self:has_repository_extensions() then
    require("mjchanged.extensions.load")(self, registry)
  end
  return registry
end

---@return mjchanged.Registry
function View:registry()
  return self:once(View.find_registry)
end

---The built-ins add no rules here, so a plain list never loads them.
---@private
---@return mjchanged.SourceRules[]
function View:sources()
  local extended = #self.host_extensions > 0 or self:has_repository_extensions()
  return extended and self:once(require("mjchanged.extensions.sources")) or {}
end

---@param options { since: string?, untracked: string?, for_record: boolean? }
---@return mjchanged.Result
function View:changed(options)
  local result = failure.check(internal.changed(self.repo, options, self:sources()))
  result.warnings = self:warn_all(result.warnings)
  return result
end

---A classifier that is closed with the view.
---@param options { at: string?, frozen: boolean?, sources_only: boolean? }
---@param sources mjchanged.SourceRules[]? In place of the extensions'.
---@return mjchanged.Classifier
function View:new_classifier(options, sources)
  return self:hold(failure.check(internal.classifier(self.repo, options, sources or self:sources())))
end

---@param view mjchanged.View
---@return mjchanged.Classifier
local function find_classifier(view)
  return view:new_classifier {}
end

---@return mjchanged.Classifier
function View:classifier()
  return self:once(find_classifier)
end

return View
