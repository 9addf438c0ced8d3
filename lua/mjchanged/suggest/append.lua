--- Adds items to a list in YAML text, in the style that it finds there. It only inserts text, except
--- for a `null` that the list replaces. An alias can mislead it, so its caller must read the result back.
local emit = require("mjchanged.records.emit")
local indent_at = require("mjchanged.util.text").indent_at
local internal = require("mjchanged")._internal

---@class mjchanged.YamlEdit
---@field text string
---@field keys string[] Those that the text lacks, on the way to the list.
---@field items string[] Quoted.
---@field eol string

---@param text string
---@param after integer
---@param inserted string
---@return string
local function insert(text, after, inserted)
  return text:sub(1, after) .. inserted .. text:sub(after + 1)
end

---@param text string
---@param at integer
---@return integer last The end of the line that holds the byte at `at`, before its line break.
local function line_end(text, at)
  return (text:find("[\r\n]", at + 1) or #text + 1) - 1
end

---@param text string
---@param at integer
---@return integer last The last byte up to `at` that is not white space.
local function last_written(text, at)
  return text:sub(1, at):match("^.*()[^ \t\r\n]")
end

---The missing keys and the items, in block style. Each line starts with its line break.
---@param edit mjchanged.YamlEdit
---@param indent string
---@return string
local function block(edit, indent)
  local lines = {} ---@type string[]
  for i, key in ipairs(edit.keys) do
    lines[i], indent = indent .. key .. ":", indent .. "  "
  end
  for _, item in ipairs(edit.items) do
    lines[#lines + 1] = indent .. "- " .. item
  end
  return edit.eol .. table.concat(lines, edit.eol)
end

---The same in flow style, as what goes between the brackets.
---@param edit mjchanged.YamlEdit
---@return string
local function flow(edit)
  local inner = table.concat(edit.items, ", ")
  for i = #edit.keys, 1, -1 do
    inner = (i == #edit.keys and "%s: [%s]" or "%s: {%s}"):format(edit.keys[i], inner)
  end
  return inner
end

---@param edit mjchanged.YamlEdit
---@param node mjchanged.YamlPlace A list or a map in brackets.
---@return string
local function extend_flow(edit, node)
  local text, is_empty = edit.text, node.last < node.first
  local after_comma = text:match("^[ \t]*,()", node.last + 1) ---@type integer?
  local last = after_comma and after_comma - 1 or node.last
  local comma = (is_empty or after_comma) and "" or ","
  if edit.keys[1] or not text:find("^[ \t]*[#\r\n]", last + 1) then
    return insert(text, last, comma .. (is_empty and "" or " ") .. flow(edit))
  end
  -- The closing bracket is on a later line, so each item gets a line.
  local start = edit.eol .. indent_at(text, last) .. (is_empty and "  " or "")
  text = insert(text, line_end(text, last), start .. table.concat(edit.items, "," .. start) .. ",")
  return insert(text, last, comma)
end

---Puts a list, or a map that leads to it, where there is a null or one string. The string becomes an item.
---@param edit mjchanged.YamlEdit
---@param node mjchanged.YamlPlace
---@param parent mjchanged.YamlPlace
---@return string
local function replace_scalar(edit, node, parent)
  local text, is_null = edit.text, node.kind == "null"
  local before, after = text:sub(1, node.first - 1), text:sub(node.last + 1)
  if parent.is_flow then
    local kept = is_null and "" or text:sub(node.first, node.last) .. ", "
    local brackets = edit.keys[1] and " {%s}" or " [%s]"
    return before:gsub(" $", "") .. brackets:format(kept .. flow(edit)) .. after
  end
  local indent = indent_at(text, parent.first) .. "  "
  local is_on_own_line = not is_null and before:find("[\r\n] *$")
  if is_on_own_line then
    indent = indent_at(text, node.first)
  end
  after = insert(after, line_end(after, 0), block(edit, indent))
  if is_null then
    return before .. after
  end
  local item = text:sub(node.first, node.last) .. after
  if is_on_own_line then
    return before .. "- " .. item
  end
  return insert(before, last_written(before, #before), edit.eol .. indent .. "-") .. item
end

---@param text string Valid YAML.
---@param keys string[] The way to the list. Those that are missing are added.
---@param items string[]
---@return string edited
return function(text, keys, items)
  local way = internal.text.yaml_places(text, keys)
  local eol = text:match("\r?\n") or text:match("\r") or "\n" ---@type string
  ---@type mjchanged.YamlEdit
  local edit = { text = text, keys = { table.unpack(keys, math.max(#way, 1)) }, items = {}, eol = eol }
  for i, item in ipairs(items) do
    edit.items[i] = emit.scalar(item, "quoted")
  end
  local node, parent = way[#way], way[#way - 1]
  if not node then
    local is_at_line_start = text:find("[\r\n]$") or text == "" or text == "\xef\xbb\xbf"
    return text .. block(edit, ""):sub(is_at_line_start and #eol + 1 or 1) .. eol
  elseif node.is_flow then
    return extend_flow(edit, node)
  elseif parent and node.kind ~= "collection" then
    return replace_scalar(edit, node, parent)
  end
  return insert(text, line_end(text, last_written(text, node.last)), block(edit, indent_at(text, node.first)))
end
