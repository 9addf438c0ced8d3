--- Tells whether a shell command leaves something running, by a lone `&`.

---@param command string
---@return string command With the text of its here-documents taken out.
local function without_documents(command)
  local parts, from = {}, 1 ---@type string[], integer
  while true do
    local word, text = command:match("<<%-?[ \t]*['\"\\]?([%a_][%w_]*)[^\n]*()", from) ---@type string?, integer
    local after = word and command:match("\n\t*" .. word .. "()\n", text) ---@type integer?
    if not after then
      return table.concat(parts) .. command:sub(from)
    end
    parts[#parts + 1] = command:sub(from, text - 1)
    from = after
  end
end

---Quoted text is no command, unless it ends as that of `sh -c 'server &'` does.
---@param _ string The quote.
---@param text string
---@return string
local function unquoted(_, text)
  return text:find("[^&]&%s*$") and " & " or " "
end

---@param command string
---@return boolean
return function(command)
  local code = without_documents("\n" .. command .. "\n"):gsub("\\.", " "):gsub("\n[ \t]*#[^\n]*", "")
  return code:gsub("(['\"])(.-)%1", unquoted):find("[^&<>|]&[^&>]") ~= nil
end
