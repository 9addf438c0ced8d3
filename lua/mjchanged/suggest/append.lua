--- Adds items to a list in YAML text, in the style that it finds there. It only inserts text, except
--- for a `null` that the list replaces. It is no parser, so its caller must read the result back.
local emit = require("mjchanged.records.emit")

---A line that is neither blank nor a comment.
---@class mjchanged.YamlLine
---@field first integer Where its text starts.
---@field last integer
---@field indent integer

---@class mjchanged.YamlEdit
---@field text string
---@field keys string[]
---@field items string[] Quoted.
---@field is_string boolean Whether the list is now written as one string.
---@field eol string
---@field lines mjchanged.YamlLine[]

---@param text string
---@return mjchanged.YamlLine[] lines Those of the first document.
local function lines_of(text)
  local lines = {} ---@type mjchanged.YamlLine[]
  ---@type fun(): integer, integer, string
  local each_line = text:gmatch("() *()([^\r\n]*)", text:find("^\xef\xbb\xbf") and 4 or 1)
  for start, first, body in each_line do
    local is_marker = start == first and (body:find("^%-%-%-") or body:find("^%.%.%.") or body:find("^%%"))
    if is_marker and lines[1] then
      break
    elseif not is_marker and body:find("^[ \t]*[^ \t#]") then
      lines[#lines + 1] = { first = first, last = first + #body - 1, indent = first - start }
    end
  end
  return lines
end

---@param text string
---@param after integer
---@param inserted string
---@return string
local function insert(text, after, inserted)
  return text:sub(1, after) .. inserted .. text:sub(after + 1)
end

---The keys from `depth` on, and the items, in block style. Each line starts with its line break.
---@param edit mjchanged.YamlEdit
---@param depth integer
---@param indent integer
---@return string
local function block(edit, depth, indent)
  local start = edit.eol .. (" "):rep(indent)
  if edit.keys[depth] then
    return start .. edit.keys[depth] .. ":" .. block(edit, depth + 1, indent + 2)
  end
  return start .. "- " .. table.concat(edit.items, start .. "- ")
end

---The same in flow style, as what goes between the brackets.
---@param edit mjchanged.YamlEdit
---@param depth integer
---@return string
local function flow(edit, depth)
  if not edit.keys[depth] then
    return table.concat(edit.items, ", ")
  end
  return (depth == #edit.keys and "%s: [%s]" or "%s: {%s}"):format(edit.keys[depth], flow(edit, depth + 1))
end

---The next token in flow style: a quoted string, a mark, or a word.
---@param text string
---@param at integer
---@return integer? first
---@return integer last
local function token_at(text, at)
  local first = text:find("[^ \t\r\n]", at)
  if not first then
    return nil, #text
  end
  local mark = text:sub(first, first)
  if mark == "#" then
    return token_at(text, text:find("[\r\n]", first) or #text + 1)
  elseif mark == "'" then -- a doubled quote makes two strings, which is no harm here
    return first, text:find("'", first + 1, true) or #text
  elseif mark == '"' then
    local last = text:find('["\\]', first + 1)
    while last and text:sub(last, last) == "\\" do
      last = text:find('["\\]', last + 2)
    end
    return first, last or #text
  end
  return first, select(2, text:find("^[^][{},: \t\r\n]+", first)) or first
end

---The tokens in the brackets that open at `open`, without those in deeper brackets.
---@param text string
---@param open integer
---@return { first: integer, last: integer, text: string }[]? tokens With both brackets.
local function tokens_in(text, open)
  local tokens, level = {}, 0 ---@type { first: integer, last: integer, text: string }[], integer
  local first, last = token_at(text, open)
  while first do
    local token, outer = text:sub(first, last), level
    level = level + (token:find("^[[{]") and 1 or token:find("^[]}]") and -1 or 0)
    if math.min(outer, level) <= 1 then
      tokens[#tokens + 1] = { first = first, last = last, text = token }
    end
    if level == 0 then
      return tokens
    end
    first, last = token_at(text, last + 1)
  end
  return nil
end

---@param word string
---@return boolean
local function is_null(word)
  return word == "~" or word == "null" or word == "Null" or word == "NULL"
end

---@param edit mjchanged.YamlEdit
---@param depth integer Of the key to look for in the brackets; past the last, they are the list.
---@param open integer
---@return string?
local function edit_flow(edit, depth, open)
  local text, tokens = edit.text, tokens_in(edit.text, open)
  if not tokens then
    return nil
  end
  for i = 2, #tokens - 2 do
    if tokens[i].text:match("^['\"]?(.-)['\"]?$") == edit.keys[depth] and tokens[i + 1].text == ":" then
      local at = tokens[i + 2].text:find("^&") and i + 3 or i + 2
      local value, stop = tokens[at], at
      if value.text:find("^[[{]") then
        return edit_flow(edit, depth + 1, value.first)
      end
      while stop < #tokens and tokens[stop].text ~= "," do
        stop = stop + 1
      end
      local old = text:sub(value.first, tokens[stop - 1].last)
      local new = (edit.is_string and old .. ", " or "") .. flow(edit, depth + 1)
      new = (depth == #edit.keys and " [%s]" or " {%s}"):format(new)
      return text:sub(1, tokens[at - 1].last) .. new .. text:sub(tokens[stop - 1].last + 1)
    end
  end
  local last, close = tokens[#tokens - 1], tokens[#tokens]
  local comma = (#tokens == 2 or last.text == ",") and "" or ","
  local line_end = text:find("[\r\n]", last.last)
  if edit.keys[depth] or not line_end or line_end > close.first then
    return insert(text, last.last, comma .. (#tokens == 2 and "" or " ") .. flow(edit, depth))
  end
  -- The closing bracket is on a later line, so each item gets a line.
  local indent = text:sub(1, last.last):match("^.*%f[^\r\n\0]( *)") ---@type string
  local start = edit.eol .. indent .. (#tokens == 2 and "  " or "")
  return insert(insert(text, line_end - 1, start .. table.concat(edit.items, "," .. start) .. ","), last.last, comma)
end

---@param edit mjchanged.YamlEdit
---@param from integer
---@param to integer
---@param key string
---@return integer? line
---@return integer value Where its value starts, after any anchor or tag.
local function find_key(edit, from, to, key)
  for n = from, to do
    local line = edit.lines[n]
    local after = line.indent == edit.lines[from].indent
      and edit.text:match("^['\"]?" .. key .. "['\"]? *:%f[ \t\r\n\0][ \t]*()", line.first) ---@type integer|false|nil
    if after then
      return n, edit.text:match("^[&!][^ \t\r\n]*[ \t]*()", after) or after
    end
  end
  return nil, 0
end

---Passes the lines that look like comments and are indented further, as they may end a block of text.
---@param text string
---@param last integer The end of a line.
---@param indent integer
---@return integer
local function end_of_deeper(text, last, indent)
  local _, stop = text:find("^[ \r\n]*[\r\n]" .. (" "):rep(indent) .. " +#[^\r\n]*", last + 1)
  return stop and end_of_deeper(text, stop, indent) or last
end

---@param edit mjchanged.YamlEdit
---@param depth integer Of the key to look for; past the last, the lines are the list.
---@param from integer The first of the lines that hold one value.
---@param to integer
---@return string?
local function edit_block(edit, depth, from, to)
  local text, lines = edit.text, edit.lines
  if text:find("^[[{]", lines[from].first) and not (edit.is_string and depth > #edit.keys) then
    return edit_flow(edit, depth, lines[from].first)
  end
  local n, value = find_key(edit, from, edit.keys[depth] and to or 0, edit.keys[depth])
  if not n then
    text = insert(text, end_of_deeper(text, lines[to].last, lines[from].indent), block(edit, depth, lines[from].indent))
    return edit.is_string and insert(text, lines[from].first - 1, "- ") or text
  end

  local line, last = lines[n], n
  while last < to and (lines[last + 1].indent > line.indent or text:find("^%-[ \r\n]", lines[last + 1].first)) do
    last = last + 1
  end
  local word = text:match("^[^ \t\r\n#]*", value) ---@type string
  if word == "" and last > n then
    return edit_block(edit, depth + 1, n + 1, last)
  elseif edit.is_string and depth == #edit.keys then
    text = insert(text, line.last, block(edit, depth + 1, line.indent + 2))
    return insert(text, text:sub(1, value - 1):match("^.*[^ \t]()") - 1, edit.eol .. (" "):rep(line.indent + 2) .. "-")
  elseif word == "" or is_null(word) then
    text = insert(text, line.last, block(edit, depth + 1, line.indent + 2))
    return text:sub(1, value - 1) .. text:sub(value + #word)
  end
  return word:find("^[[{]") and edit_flow(edit, depth + 1, value) or nil
end

---@param text string
---@param keys string[] The way to the list. Those that are missing are added.
---@param items string[]
---@param is_string boolean Whether the list is now written as one string.
---@return string? edited Nil where it finds no place.
return function(text, keys, items, is_string)
  local eol = text:match("\r?\n") or text:match("\r") or "\n" ---@type string
  ---@type mjchanged.YamlEdit
  local edit = { text = text, keys = keys, items = {}, is_string = is_string, eol = eol, lines = lines_of(text) }
  for i, item in ipairs(items) do
    edit.items[i] = emit.scalar(item, "quoted")
  end
  if edit.lines[1] then
    return edit_block(edit, 1, 1, #edit.lines)
  end
  local is_at_line_start = text:find("[\r\n]$") or text == "" or text == "\xef\xbb\xbf"
  return text .. block(edit, 1, 0):sub(is_at_line_start and #eol + 1 or 1) .. eol
end
