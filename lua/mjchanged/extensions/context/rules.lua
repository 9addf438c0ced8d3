--- The functions of `ctx` that are about what the repository declares. A failure is raised.
local Registry = require("mjchanged.extensions.registry")
local failure = require("mjchanged.util.failure")
local guards = require("mjchanged.extensions.context.guards")
local internal = require("mjchanged")._internal
local lists = require("mjchanged.util.lists")
local once = require("mjchanged.util.once")
local settings = require("mjchanged.records.settings")

local rules = {}

---The declarations of the work tree or of a commit. The methods are a classifier's.
---@class mjchanged.Declarations
---@field manifest string
---@field scope string? Absent, as is `policy`, where the manifest names a place that is refused.
---@field policy string?
---@field sources string[]
---@field fingerprint string? Of a commit's. It is the same for commits that declare the same.
---@field explain fun(self: any, path: string): mjchanged.Rule[]
---@field sift fun(self: any, paths: string[]): string[], string[]
---@field rules fun(self: any): mjchanged.Rule[]

---@param access mjchanged.Access
---@param path string
---@return mjchanged.Rule?
function rules.match(access, path)
  return guards.must(access.snapshot.classifier, access.snapshot):match(guards.path("ctx.match", path))
end

---@param entry mjchanged.Entry
---@param layout mjchanged.Layout
---@param find_classifier fun(): mjchanged.Classifier
---@return mjchanged.Declarations
local function lend(entry, layout, find_classifier)
  ---@param paths string[]
  ---@return string[], string[]
  local function sift(paths)
    return guards.must(find_classifier):sift(paths)
  end
  return {
    manifest = layout.manifest,
    scope = layout.scope.path,
    policy = layout.policy.path,
    sources = { table.unpack(Registry.DECLARATIONS) },
    explain = function(_, path)
      return guards.must(find_classifier):explain(guards.path("explain", path))
    end,
    sift = function(_, paths)
      if entry.file then
        return guards.split(entry, "sift", paths, sift)
      end
      return sift(paths)
    end,
    rules = function()
      return guards.must(find_classifier):rules()
    end,
  }
end

---@type fun(access: mjchanged.Access): mjchanged.Declarations
local of_work_tree = once(function(access)
  local snapshot = access.snapshot ---@type mjchanged.Snapshot
  local classifier = snapshot:classifier()
  local declarations = lend(access.entry, snapshot:layout(), function()
    return classifier
  end)
  lists.append(declarations.sources, lists.pluck(access.call.registry.sources, "name"))
  return declarations
end)

---@type fun(snapshot: mjchanged.Snapshot): { fingerprint: string?, classifier: mjchanged.Classifier? }
local last_compiled = once(function()
  return {}
end)

---A classifier can be large, so only that of one commit is kept at a time.
---@param snapshot mjchanged.Snapshot
---@param commit string
---@param fingerprint string
---@return mjchanged.Classifier
local function compile(snapshot, commit, fingerprint)
  local last = last_compiled(snapshot)
  if last.fingerprint ~= fingerprint then
    last.classifier = snapshot:hold("a commit's classifier", snapshot:new_classifier({ at = commit }, {}))
    last.fingerprint = fingerprint
  end
  return last.classifier
end

---@param access mjchanged.Access
---@param commit any
---@return mjchanged.Declarations
function rules.declarations(access, commit)
  if commit == nil then
    return of_work_tree(access)
  elseif type(commit) ~= "string" or #commit > 64 or not (commit == "HEAD" or commit:find("^[0-9a-f]+$")) then
    error("ctx.declarations takes the id of a commit, 'HEAD', or nothing", 0)
  end
  local snapshot, known = access.snapshot, access.by_fingerprint
  local fingerprint = failure.check(internal.declarations.fingerprint(snapshot.git, commit))
  if not known[fingerprint] then
    local layout = failure.check(internal.declarations.layout(snapshot.git, commit))
    known[fingerprint] = lend(access.entry, layout, function()
      return compile(snapshot, commit, fingerprint)
    end)
    known[fingerprint].fingerprint = internal.text.to_base64(fingerprint)
  end
  return known[fingerprint]
end

---@type table<any, fun(snapshot: mjchanged.Snapshot): any>
local SETTINGS = {
  ["checkpoint.max_body_lines"] = settings.max_body_lines,
  ["handover.required_sections"] = settings.required_sections,
}

---@param access mjchanged.Access
---@param key any
---@return any
function rules.policy(access, key)
  if not SETTINGS[key] then
    error("ctx.policy takes 'checkpoint.max_body_lines' or 'handover.required_sections'", 0)
  end
  return SETTINGS[key](access.snapshot)
end

return rules
