--- The `ctx` that sources, writers and checks are given. The built-in ones get nothing more.
local failure = require("mjchanged.util.failure")
local guards = require("mjchanged.extensions.context.guards")
local mjchanged = require("mjchanged")

local context = {}

---What a source gets.
---@class mjchanged.BasicContext
---@field options table<string, any>
---@field read fun(path: string): string?, string?, mjchanged.Code?
---@field yaml fun(path: string): any, string?, mjchanged.Code?
---@field globset fun(patterns: string[]): mjchanged.Globset

---What a writer or a check gets. docs/extensions.md describes each function.
---@class mjchanged.Context: mjchanged.BasicContext
---@field changed fun(options: { untracked: string?, files_only: boolean? }?): mjchanged.Result?, string?, mjchanged.Code?
---@field tracked fun(): string[]?, string?, mjchanged.Code?
---@field peek fun(path: string): string?, string?, mjchanged.Code?
---@field attribute fun(path: string, name: string): string|boolean|nil, boolean
---@field signs fun(paths: string[]): table<string, mjchanged.SignName>?, string?, mjchanged.Code?
---@field setup fun(): mjchanged.Initialized?, string?, mjchanged.Code?
---@field match fun(path: string): mjchanged.Rule?
---@field declarations fun(commit: string?): mjchanged.Declarations?, string?, mjchanged.Code?
---@field policy fun(key: string): any
---@field records fun(filters: mjchanged.Query?): fun(): mjchanged.Record?
---@field waiting fun(): mjchanged.Record[]?, string?, mjchanged.Code?
---@field stores fun(): mjchanged.ListedStore[]?, string?, mjchanged.Code?
---@field record fun(path: string): mjchanged.Record|false|nil, string?
---@field sessions fun(): mjchanged.OpenSession[]?, string?, mjchanged.Code?

---What the functions of one `ctx` work with.
---@class mjchanged.Access
---@field entry mjchanged.Entry The writer or the check that has the `ctx`.
---@field find_changed fun(call: mjchanged.Call): mjchanged.Result
---@field call mjchanged.Call
---@field snapshot mjchanged.Snapshot
---@field records_in_loops integer How many names of records its unfinished loops hold.
---@field by_fingerprint table<string, mjchanged.Declarations> Those of the commits that it has asked about.

---The functions of each module. One is loaded when first used, as most writers use none.
---@type table<string, string[]>
local MODULES = {
  ["mjchanged.extensions.context.work_tree"] = { "changed", "tracked", "peek", "attribute", "signs", "setup" },
  ["mjchanged.extensions.context.rules"] = { "match", "declarations", "policy" },
  ["mjchanged.extensions.context.records"] = { "records", "waiting", "stores", "record", "sessions" },
}

---@param call mjchanged.Call
---@param entry mjchanged.Entry
---@return mjchanged.BasicContext ctx
---@return { files: table<string, boolean>, failure: string? } reads What was read through it, and the last that could not be.
function context.basic(call, entry)
  local snapshot = call.snapshot
  local reads = { files = {} } ---@type { files: table<string, boolean>, failure: string? }

  ---@param path string
  ---@return string?, string?, mjchanged.Code?
  local function read(path)
    local real, cause, code = guards.readable(snapshot, entry, guards.path("ctx.read", path))
    local content ---@type string?
    if real then
      content, cause, code = mjchanged._internal.files.read(snapshot:absolute(real))
    end
    if not (real and content) then
      reads.failure = path .. ": " .. cause
      return nil, reads.failure, code
    end
    reads.files[real] = true
    if not ("/" .. path):find("/%.*/") then -- the path may be a link, which git names only in this plain spelling
      reads.files[path] = true
    end
    return content
  end

  ---@param path string
  ---@return any, string?, mjchanged.Code?
  local function yaml(path)
    local content, message, code = read(path)
    if not content then
      return nil, message, code
    end
    local value, warnings = mjchanged._internal.text.yaml(content, snapshot:confine(path) or "")
    snapshot.warnings:add_all(warnings)
    if value == nil and warnings[1] then
      return nil, path .. ": " .. warnings[1].message, "invalid"
    end
    return value or {}
  end

  local ctx = { options = call.options, read = read, yaml = yaml, globset = mjchanged.globset }
  if entry.file then
    ctx.options, ctx.globset = guards.options(call.options), guards.globsets(entry)
  end
  return ctx, reads
end

---@param call mjchanged.Call
---@param entry mjchanged.Entry
---@param find_changed fun(call: mjchanged.Call): mjchanged.Result It gives the same result each time.
---@return mjchanged.Context
function context.full(call, entry, find_changed)
  local ctx = context.basic(call, entry) --[[@as table<string, any>]]
  local access = { call = call, snapshot = call.snapshot, entry = entry, find_changed = find_changed }
  access.records_in_loops, access.by_fingerprint = 0, {}
  for module, names in pairs(MODULES) do
    for _, name in ipairs(names) do
      ctx[name] = function(...)
        return failure.catch(require(module)[name], access, ...)
      end
    end
  end
  return ctx --[[@as mjchanged.Context]]
end

return context
