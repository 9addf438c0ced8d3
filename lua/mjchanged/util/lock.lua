--- Takes a directory's lock, and tells the caller before it waits for another holder.
local internal = require("mjchanged")._internal

---@class mjchanged.Locking
---@field on_wait fun()? Called before a wait for another holder.
---@field lock_timeout number? Seconds to wait at most.

---@param directory string Absolute.
---@param options mjchanged.Locking
---@return mjchanged.Lock?, string?, mjchanged.Code?
return function(directory, options)
  local lock, cause, code = internal.files.lock(directory, 0)
  if code ~= "refused" then
    return lock, cause, code
  elseif options.on_wait then
    options.on_wait()
  end
  return internal.files.lock(directory, options.lock_timeout)
end
