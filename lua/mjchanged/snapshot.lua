--- What one call sees of a repository. Each thing is read when it is first needed and then kept, so
--- a call is consistent with itself, and the next call sees every edit. A failure is raised.
local Warnings = require("mjchanged.util.warnings")
local failure = require("mjchanged.util.failure")
local internal = require("mjchanged")._internal
local once = require("mjchanged.util.once")

---@class mjchanged.Snapshot
---@field git mjchanged.GitReader
---@field root string
---@field prefix string The directory that was opened, from the root.
---@field git_dir string
---@field common_dir string The git directory that all the repository's work trees share.
---@field backend mjchanged.Backend? The one that was asked for.
---@field beside fun(root: string): mjchanged.Snapshot Of another work tree. It is closed with this one.
---@field warnings mjchanged.Warnings
---@field find_sources? fun(snapshot: mjchanged.Snapshot): mjchanged.SourceRules[]
---@field private held table<string, { close: fun(self: any) }>
local Snapshot = {}
Snapshot.__index = Snapshot

---@param repo mjchanged.Repository
---@param find_sources? fun(snapshot: mjchanged.Snapshot): mjchanged.SourceRules[] The rules that extensions add.
---@return mjchanged.Snapshot
function Snapshot.open(repo, find_sources)
  local git, git_dir, common_dir = internal.snapshot(repo)
  return setmetatable({
    git = failure.check(git, git_dir, common_dir --[[@as mjchanged.Code]]),
    root = repo:root(),
    prefix = repo:prefix(),
    git_dir = git_dir,
    common_dir = common_dir,
    warnings = Warnings.new(),
    find_sources = find_sources,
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
  return self.git:confine(path, is_store)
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

---@type fun(self: mjchanged.Snapshot): mjchanged.Layout
Snapshot.layout = once(function(self)
  local layout = failure.check(self.git:layout()) ---@type mjchanged.Layout
  self.warnings:add_all(layout.warnings)
  return layout
end)

---HEAD and its branch. Where the call also lists changes, ask for those first: they settle which
---commit HEAD is.
---@return mjchanged.Facts
function Snapshot:facts()
  return failure.check(self.git:facts())
end

---The commits from a start that a record names to HEAD, oldest first.
---@param start string? An id, or "NONE" for the time before the first commit.
---@return string[]? commits Nil where HEAD does not descend from it.
---@return boolean is_known Whether it is a commit here, or "NONE".
function Snapshot:commits_since(start)
  if not (start == "NONE" or (start or ""):find("^[0-9a-f]+$")) then
    return nil, false
  end
  local commits, message, code = self.git:commits(start ~= "NONE" and start or nil)
  if code and code ~= "bad-revision" then
    failure.raise(code, "%s", message)
  end
  return commits, not code
end

---@type fun(self: mjchanged.Snapshot): string[]
Snapshot.tracked = once(function(self)
  return failure.check(self.git:tracked())
end)

---The rules that extensions add to the five declarations.
---@type fun(self: mjchanged.Snapshot): mjchanged.SourceRules[]
Snapshot.sources = once(function(self)
  return self.find_sources and self:find_sources() or {}
end)

---@param options mjchanged.ChangedOptions|{ for_record: boolean? }
---@return mjchanged.Result
function Snapshot:changed(options)
  local result = failure.check(self.git:changed(options, function()
    return self:sources()
  end))
  result.warnings = self.warnings:add_all(result.warnings)
  return result
end

---The status with both sides of each change, and untracked directories spelt out.
---@param options { untracked: string?, for_record: boolean?, staged: boolean? }
---@return mjchanged.SidedChange[]
function Snapshot:status(options)
  return failure.check(self.git:status(options))
end

---As `changed`, for changes that the caller has chosen.
---@param changes mjchanged.SidedChange[]|string[]
---@param options mjchanged.PartOptions
---@param change_at (fun(path: string): mjchanged.SidedChange)? For a list of paths.
---@return mjchanged.Result
function Snapshot:part(changes, options, change_at)
  local result = failure.check(self.git:part(self:classifier(), changes, options, change_at))
  result.warnings = self.warnings:add_all(result.warnings)
  return result
end

---A classifier that the caller closes. It may outlive the snapshot.
---@param options { at: string?, lazy: boolean? }
---@param sources mjchanged.SourceRules[]? In place of the extensions'.
---@return mjchanged.Classifier
function Snapshot:new_classifier(options, sources)
  return failure.check(self.git:classifier(options, sources or self:sources()))
end

---The work tree's classifier, which is closed with the snapshot.
---@type fun(self: mjchanged.Snapshot): mjchanged.Classifier
Snapshot.classifier = once(function(self)
  return self:hold("classifier", self:new_classifier { lazy = true })
end)

return Snapshot
