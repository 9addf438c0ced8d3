--- Adds an entry to a YAML text, and takes it out, so that the comments and the layout stay.
--- An entry is given as a whole document: a line for each key on the way to it, then its own, with tabs to indent.
local failure = require("mjchanged.util.failure")
local indent_at = require("mjchanged.util.text").indent_at
local internal = require("mjchanged")._internal
local lists = require("mjchanged.util.lists")

local yaml_text = {}

---@param value any
---@param addition table<any, any>
---@return table<any, any> merged It shares no changed table with `value`, so an edit that reaches an alias shows.
local function merged(value, addition)
  local copy, old = {}, type(value) == "table" and value or { value } ---@type table<any, any>, table<any, any>
  for key, item in pairs(old) do
    copy[key] = item
  end
  if addition[1] then
    return lists.append(copy, addition)
  end
  for key, item in pairs(addition) do
    copy[key] = type(item) == "table" and merged(copy[key], item) or item
  end
  return copy
end

---What a text should read as, once it has an addition. Raises "refused" if it cannot be read now.
---@param text string
---@param addition table<any, any> The items of a list go after those that are there.
---@return table<any, any>
function yaml_text.expected(text, addition)
  local old, faults = internal.text.yaml(text, "")
  if old == nil and faults[1] then
    failure.raise("refused", "it cannot be read as YAML; mend that first")
  end
  return merged(old, addition)
end

---@param document string
---@param depth integer
---@return string lines Those below so many keys, each with a line break before it, and with no indent for those keys.
local function below(document, depth)
  local lines = ("\n" .. document):gsub("\n$", ""):gsub("\n[^\n]*", "", depth)
  return (lines:gsub("\n" .. ("\t"):rep(depth), "\n"))
end

---Raises "refused" unless the result reads back as the old document and the entry.
---@param text string
---@param keys string[]
---@param document string
---@return string
function yaml_text.add(text, keys, document)
  local expected = yaml_text.expected(text, (internal.text.yaml((document:gsub("\t", "  ")), "")))
  local way, step = internal.text.yaml_places(text, keys), text:match("\n( +)[^ #\r\n]") or "  "
  local node, parent, indent, last = way[#way], way[#way - 1], "", #text
  if node then
    indent = node.kind == "null" and parent and indent_at(text, parent.first) .. step or indent_at(text, node.first)
    last = node.last
  end
  local line_end = text:match("\r?\n") or "\n"
  local lines = below(document, math.max(#way - 1, 0)):gsub("\t", step):gsub("\n", line_end .. indent)
  local written = text:sub(1, last):match("^.*()[^ \t\r\n]")
  local at = written and text:match("^[^\r\n]*()", written) ---@type integer?
  local edited = at and text:sub(1, at - 1) .. lines .. text:sub(at) or lines:sub(#line_end + 1) .. line_end
  if not lists.is_same(expected, (internal.text.yaml(edited, ""))) then
    local way_there = table.concat(keys, ".")
    failure.raise("refused", "'%s' is in brackets, is an alias or has another form: add the step by hand", way_there)
  end
  return edited
end

---Takes out the entry if it is as `add` wrote it, and the keys that held nothing else.
---@param text string
---@param keys string[]
---@param document string
---@return string?
function yaml_text.remove(text, keys, document)
  local pattern = below(document, #keys):gsub("%p", "%%%0"):gsub("\n[ \t]*", "\r?\n *")
  local first, last = text:find(pattern .. "%f[\r\n\0]")
  if not first then
    return nil
  end
  local following = text:sub(last + 1):gsub("\n *#[^\n]*", ""):match("\n( *)[^ \r\n]") or ""
  if #following > #text:match("\n( *)", first) then
    return nil
  end
  local before, after = text:sub(1, first - 1), text:sub(last + 1)
  for depth = #keys, 1, -1 do
    local place = internal.text.yaml_places(before .. after, keys)[depth + 1]
    if place and place.kind == "null" then
      before = before:gsub("\r?\n? *" .. keys[depth]:gsub("%p", "%%%0") .. ":$", "")
    end
  end
  return before == "" and after:gsub("^\r?\n", "") or before .. after
end

return yaml_text
