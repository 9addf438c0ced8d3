-- compile.lua OUTPUT VERSION NAME...: writes the C that defines src/lua/command/chunks.h. A name is
-- that of a file here, or of an installed module. Unless this Lua is of VERSION, the source is kept.
local output_path, version = arg[1], arg[2]

local escapes = {} ---@type table<string, string>
for byte = 0, 255 do
  escapes[string.char(byte)] = ("\\%03o"):format(byte)
end

local lines = { '#include "lua/command/chunks.h"', "const mj_chunk mj_chunks[] = {" }
for i = 3, #arg do
  local given = arg[i]
  local file = assert(io.open(given:find("/") and given or assert(package.searchpath(given, package.path)), "rb"))
  local code = file:read("a"):gsub("^#[^\n]*", "") ---@type string
  file:close()
  if _VERSION == "Lua " .. version then
    code = string.dump(assert(load(code, "@" .. given)))
  end
  local name = given:gsub("%.lua$", ""):gsub("/", ".")
  lines[#lines + 1] = ('{"%s", "%s", %d},'):format(name, code:gsub("[^A-Za-z0-9 _]", escapes), #code)
end
lines[#lines + 1] = "{NULL, NULL, 0}};\n"

local output = assert(io.open(output_path, "w"))
assert(output:write(table.concat(lines, "\n")))
assert(output:close())
