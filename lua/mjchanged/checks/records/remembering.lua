--- Records name the same paths again and again, so the doctor remembers its answer for each path.
local lists = require("mjchanged.util.lists")

local MOST_PATHS = 100000

---@alias mjchanged.Chooser fun(paths: string[]): string[] Gives some of the paths, judging each by itself.

---@param choose mjchanged.Chooser
---@return mjchanged.Chooser same It calls `choose` only for a list that has a new path.
return function(choose)
  local verdicts, remembered = {}, 0 ---@type table<string, boolean>, integer

  ---@param paths string[]
  ---@return string[]
  local function learn(paths)
    if remembered > MOST_PATHS then
      verdicts, remembered = {}, 0
    end
    local chosen = choose(paths)
    local is_chosen = lists.set(chosen)
    for _, path in ipairs(paths) do
      if verdicts[path] == nil then
        verdicts[path], remembered = is_chosen[path] or false, remembered + 1
      end
    end
    return chosen
  end

  return function(paths)
    local chosen, count, known = {}, 0, verdicts ---@type string[], integer, table<string, boolean>
    for i = 1, #paths do
      local verdict = known[paths[i]]
      if verdict then
        count = count + 1
        chosen[count] = paths[i]
      elseif verdict == nil then
        return learn(paths)
      end
    end
    return chosen
  end
end
