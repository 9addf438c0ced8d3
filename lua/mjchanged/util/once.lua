--- Remembers a function's answer for as long as its first argument lives.

---@generic F: function
---@param find F Its first argument is a table, or a string, which lives for ever; its answer is never nil.
---@return F
return function(find)
  local answers = setmetatable({}, { __mode = "k" }) ---@type table<table|string, any>
  return function(owner, ...)
    if answers[owner] == nil then
      answers[owner] = find(owner, ...)
    end
    return answers[owner]
  end
end
