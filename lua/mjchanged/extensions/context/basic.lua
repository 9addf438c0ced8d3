--- The `ctx` of a source. That of a writer or a check has all of this too.
local guards = require("mjchanged.extensions.context.guards")
local mjchanged = require("mjchanged")

---@class mjchanged.BasicContext
---@field options table<string, any>
---@field read fun(path: string): string?, string?, mjchanged.Code?
---@field yaml fun(path: string): any, string?, mjchanged.Code?
---@field globset fun(patterns: string[]): mjchanged.Globset

---@param call mjchanged.Call
---@param entry mjchanged.Entry
---@return mjchanged.BasicContext ctx
---@return { files: table<string, boolean>, failure: string? } reads What was read through it, and the last that could not be.
return function(call, entry)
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
    ctx.options, ctx.globset = {}, guards.globsets(entry)
    for key, value in pairs(call.options) do
      if type(value) ~= "function" then -- a repository's extension may not call the caller's functions
        ctx.options[key] = value ---@type any
      end
    end
  end
  return ctx, reads
end
