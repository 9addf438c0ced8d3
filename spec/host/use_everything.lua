-- Run by a host on a repository that has changed "work" and a declared "gen". It closes nothing.
setmetatable(_G, {
  __newindex = function(_, name)
    error("the global " .. name .. " was set")
  end,
})
local mj = require("mjchanged")
local workspace = require("mjchanged.workspace")

assert(mj.globset({ "**/*.c" }):match("a/b.c") == 1)
assert(mj.open(arg[1]):classifier():match(".ai/repo/sessions/a"))
for _, backend in ipairs { "native", "command" } do
  assert(table.concat(assert(workspace.open(arg[1], { backend = backend }):changed()).files) == "work")
end
local ws = workspace.open(arg[1])
assert(table.concat(assert(ws:write("checkpoint")).changed.files) == "work")
assert(ws:doctor().records.total > 0)
