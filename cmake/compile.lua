-- compile.lua SOURCE OUTPUT: as luac, which not every system installs beside its Lua.
local output <close> = assert(io.open(arg[2], "wb"))
assert(output:write(string.dump(assert(loadfile(arg[1])))))
assert(output:flush())
