--- Records name the same paths again and again, so the doctor remembers its answer for each path.
local lists = require("mjchanged.util.lists")

local MOST_PATHS = 100000

---@alias mjchanged.Chooser fun(paths: string[]): string[] Gives some of the paths, judging each by itself.

---@param choose mjchanged.Chooser
---@return mjchanged.Chooser same It calls `choose` only with the paths that are new to it.
return function(choose)
  local verdicts, remembered = {}, 0 ---@type table<string, boolean>, integer
  return function(paths)
    if remembered > MOST_PATHS then
      verdicts, remembered = {}, 0
    end
    local known, chosen, new = verdicts, {}, {} ---@type table<string, boolean>, string[], string[]
    for i = 1, #paths do
      local verdict = known[paths[i]]
      if verdict then
        chosen[#chosen + 1] = paths[i]
      elseif verdict == nil then
        new[#new + 1], known[paths[i]] = paths[i], false
      end
    end
    remembered = remembered + #new
    local newly_chosen = new[1] and choose(new) or new
    for _, path in ipairs(newly_chosen) do
      known[path] = true
    end
    return not newly_chosen[1] and chosen or lists.filter(paths, function(path)
      return known[path]
    end)
  end
end
