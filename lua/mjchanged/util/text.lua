--- Small helpers for text. Lua's %a, %s, lower and < follow the host's locale, so none is used.
local internal = require("mjchanged")._internal

local text = {}

---@param value string
---@return string
function text.trim(value)
  local first = value:find("[^ \t\r\n]")
  return first and value:match(".*[^ \t\r\n]", first) or ""
end

---For a value that anyone may have written.
---@param value any
---@return string? text Nil unless it is a string with something in it.
function text.given(value)
  return type(value) == "string" and value ~= "" and value or nil
end

text.lower = internal.text.lower

---@param value string
---@param prefix string
---@return boolean
function text.starts(value, prefix)
  return value:sub(1, #prefix) == prefix
end

---@param value string
---@param patterns string[]
---@param are_plain boolean? They are text to find as it is, not Lua patterns.
---@return boolean
function text.matches_any(value, patterns, are_plain)
  for _, pattern in ipairs(patterns) do
    if value:find(pattern, 1, are_plain) then
      return true
    end
  end
  return false
end

---@param path string
---@return string directory With its final slash; empty at the root.
function text.parent(path)
  return path:match("^(.*/).") or ""
end

---@param path string
---@return string name What follows its last slash.
function text.name(path)
  return path:match("[^/]*$")
end

---A short name for some bytes. Records and the journal store it, so it must stay as it is.
---@param bytes string
---@return string digest The first 16 hex digits of their SHA-256.
function text.digest(bytes)
  return internal.text.sha256(bytes):sub(1, 16)
end

---Every match of a pattern. The default gives the words that spaces or line ends part.
---@param value string
---@param pattern string?
---@return string[]
function text.words(value, pattern)
  local words = {} ---@type string[]
  for word in value:gmatch(pattern or "[^ \n]+") do
    words[#words + 1] = word
  end
  return words
end

---The number, from 1, of the line that holds the byte at `position`.
---@param content string
---@param position integer
---@return integer
function text.line_at(content, position)
  return select(2, content:sub(1, position - 1):gsub("\n", "")) + 1
end

---The blanks that start the line that holds the byte at `position`.
---@param content string
---@param position integer
---@return string
function text.indent_at(content, position)
  return ("\n" .. content:sub(1, position)):match("^.*[\r\n]([ \t]*)")
end

---"1 rule", "2 rules".
---@param count integer
---@param noun string
---@return string
function text.count(count, noun)
  return ("%d %s%s"):format(count, noun, count == 1 and "" or "s")
end

---Whether `a` comes before `b` in byte order.
text.before = internal.text.before

---In byte order. A key that is no string comes out as its `tostring`, which finds nothing in `map`.
---@param map table<any, any>
---@return string[]
function text.sorted_keys(map)
  local keys = {} ---@type string[]
  for key in pairs(map) do
    keys[#keys + 1] = tostring(key)
  end
  table.sort(keys, text.before)
  return keys
end

---@generic T
---@param map table<string, T>
---@return T[] values In the order of their keys.
function text.sorted_values(map)
  local values = {} ---@type any[]
  for i, key in ipairs(text.sorted_keys(map)) do
    values[i] = map[key]
  end
  return values
end

---@param counts table<string, integer>
---@return integer
function text.total(counts)
  local total = 0
  for _, count in pairs(counts) do
    total = total + count
  end
  return total
end

---The first `most` lines, and a count of the others.
---@param lines string[]
---@param most integer
---@return string[]
function text.cut(lines, most)
  local kept = table.move(lines, 1, math.min(#lines, most), 1, {}) ---@type string[]
  if #lines > most then
    kept[most + 1] = ("... and %d more"):format(#lines - most)
  end
  return kept
end

return text
