--- What one call sees of a repository. Each thing is read when it is first needed and then kept, so
--- a call is consistent with itself, and the next call sees every edit. A failure is raised.
local Warnings = require("mjchanged.util.warnings")
local failure = require("mjchanged.util.failure")
local internal = require("mjchanged")._internal

---@class mjchanged.Snapshot
---@field git mjchanged.GitReader
---@field root string
---@field prefix string The directory that was opened, from the root.
---@field git_dir string
---@field common_dir string The git directory that all the repository's work trees share.
---@field beside fun(root: string): mjchanged.Snapshot Of another work tree. It is closed with this one.
---@field warnings mjchanged.Warnings
---@field private find_sources fun(snapshot: mjchanged.Snapshot): mjchanged.SourceRules[]
---@field private kept { layout: mjchanged.Layout?, sources: mjchanged.SourceRules[]?, tracked: string[]?, classifier: mjchanged.Classifier? }
---@field private held table<string, { close: fun(self: any) }>
local Snapshot = {}
Snapshot.__index = Snapshot

---@param repo mjchanged.Repository
---@param find_sources fun(snapshot: mjchanged.Snapshot): mjchanged.SourceRules[] The rules that extensions add.
---@return mjchanged.Snapshot
function Snapshot.open(repo, find_sources)
  local git_dir, common_dir = internal.snapshot.directories(repo)
  return setmetatable({
    git = failure.check(internal.snapshot.open(repo)),
    root = repo:root(),
    prefix = repo:prefix(),
    git_dir = git_dir,
    common_dir = common_dir,
    warnings = Warnings.new(),
    find_sources = find_sources,
    kept = {},
    held = {},
  }, Snapshot)
end

function Snapshot:close()
  for _, resource in pairs(self.held) do
    resource:close()
  end
  self.git:close()
end

Snapshot.__close = Snapshot.close

---Closes `resource` with the snapshot, or sooner if another takes its name.
---@generic T
---@param name string
---@param resource T
---@return T
function Snapshot:hold(name, resource)
  if self.held[name] then
    self.held[name]:close()
  end
  self.held[name] = resource
  return resource
end

---@param path string Relative to the root.
---@return string
function Snapshot:absolute(path)
  return self.root .. "/" .. path
end

---Where a root-relative path really is. It fails outside the work tree and inside .git.
---@param path string
---@param is_store boolean? Then it fails for the root too.
---@return string?, string?, mjchanged.Code?
function Snapshot:confine(path, is_store)
  return internal.declarations.confine(self.git, path, is_store)
end

---Reads a file that the layout names, wherever its links lead.
---@param path string
---@return string? content
---@return string? cause
---@return mjchanged.Code? code
function Snapshot:read_named(path)
  local real, cause = internal.files.resolve(self:absolute(path))
  if not real then
    return nil, cause, "missing"
  end
  return internal.files.read(real)
end

---@return mjchanged.Layout
function Snapshot:layout()
  if not self.kept.layout then
    self.kept.layout = failure.check(internal.declarations.layout(self.git))
    self.warnings:add_all(self.kept.layout.warnings)
  end
  return self.kept.layout
end

---HEAD and its branch. Where the call also lists changes, ask for those first: they settle which
---commit HEAD is.
---@return mjchanged.Facts
function Snapshot:facts()
  return failure.check(internal.history.facts(self.git))
end

---@return string[]
function Snapshot:tracked()
  self.kept.tracked = self.kept.tracked or failure.check(internal.history.tracked(self.git))
  return self.kept.tracked
end

---The rules that extensions add to the five declarations.
---@return mjchanged.SourceRules[]
function Snapshot:sources()
  self.kept.sources = self.kept.sources or self.find_sources(self)
  return self.kept.sources
end

---@param options mjchanged.ChangedOptions|{ for_record: boolean? }
---@return mjchanged.Result
function Snapshot:changed(options)
  local result = failure.check(internal.changes.changed(self.git, options, function()
    return self:sources()
  end))
  result.warnings = self.warnings:add_all(result.warnings)
  return result
end

---The status with both sides of each change, and untracked directories spelt out.
---@param options { untracked: string?, for_record: boolean? }
---@return mjchanged.SidedChange[]
function Snapshot:status(options)
  return failure.check(internal.changes.status(self.git, options))
end

---As `changed`, for changes that the caller has chosen.
---@param changes mjchanged.SidedChange[]
---@param options mjchanged.PartOptions
---@return mjchanged.Result
function Snapshot:part(changes, options)
  local result = failure.check(internal.changes.part(self.git, self:classifier(), changes, options))
  result.warnings = self.warnings:add_all(result.warnings)
  return result
end

---A classifier that the caller closes. It may outlive the snapshot.
---@param options { at: string?, lazy: boolean? }
---@param sources mjchanged.SourceRules[]? In place of the extensions'.
---@return mjchanged.Classifier
function Snapshot:new_classifier(options, sources)
  return failure.check(internal.declarations.classifier(self.git, options, sources or self:sources()))
end

---The work tree's classifier, which is closed with the snapshot.
---@return mjchanged.Classifier
function Snapshot:classifier()
  self.kept.classifier = self.kept.classifier or self:hold("classifier", self:new_classifier { lazy = true })
  return self.kept.classifier
end

return Snapshot
