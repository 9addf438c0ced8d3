--- Records name the same paths again and again, so the doctor remembers which of them are generated.
local evidence = require("mjchanged.records.evidence")
local lists = require("mjchanged.util.lists")

local MOST_PATHS = 100000

---@param declarations mjchanged.Declarations
---@param on_work fun(paths: string[])? It is given each path that is work, at least once.
---@return fun(paths: string[]): string[] generated_among
return function(declarations, on_work)
  local is_generated, remembered = {}, 0 ---@type table<string, boolean>, integer

  ---@param paths string[]
  ---@return string[] generated
  local function learn(paths)
    if remembered > MOST_PATHS then
      is_generated, remembered = {}, 0
    end
    local work, generated = evidence.sift(declarations, paths)
    local is_covered = lists.set(generated)
    for _, path in ipairs(paths) do
      remembered = remembered + (is_generated[path] == nil and 1 or 0)
      is_generated[path] = is_covered[path] or false
    end
    if on_work then
      on_work(work)
    end
    return generated
  end

  return function(paths)
    local generated, count, known = {}, 0, is_generated ---@type string[], integer, table<string, boolean>
    for i = 1, #paths do
      local verdict = known[paths[i]]
      if verdict then
        count = count + 1
        generated[count] = paths[i]
      elseif verdict == nil then
        return learn(paths)
      end
    end
    return generated
  end
end
