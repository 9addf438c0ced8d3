--- Adds to and takes from a JSON text in place, so that its comments and its layout stay.
local cjson = require("cjson.safe") ---@type cjson
local failure = require("mjchanged.util.failure")
local indent_at = require("mjchanged.util.text").indent_at
local line_at = require("mjchanged.util.text").line_at

local json_text = {}

local DEEPEST = 100

---@class mjchanged.JsonNode
---@field opener string? "{" or "[", unless it is a scalar.
---@field value any Of a scalar.
---@field [integer] mjchanged.JsonNode Its members or items.
---@field members table<string, mjchanged.JsonNode> Of two with one key it has the last, which is the one that counts.
---@field parent mjchanged.JsonNode?
---@field key string? Of a member.
---@field start integer Where its key starts, or else its value.
---@field first integer Where its value starts.
---@field last integer
---@field comma integer? Where the comma after it is.

---@type table<string, string>
local CLOSERS = { ["{"] = "}", ["["] = "]" }

---@param text string
---@param at integer
---@return integer at Of what follows any blanks and comments.
local function skip(text, at)
  at = text:match("^%s*()", at)
  local after_comment = text:match("^//[^\r\n]*()", at) or text:match("^/%*.-%*/()", at) ---@type integer?
  if after_comment then
    return skip(text, after_comment)
  end
  return at
end

---@param is_met any
---@param what string
---@param text string
---@param at integer
local function expect(is_met, what, text, at)
  if not is_met then
    local place = at > #text and "at its end" or "on line " .. line_at(text, at)
    failure.raise("refused", "it is not valid JSON: %s was expected %s", what, place)
  end
end

---@param text string
---@param at integer Where a string, a number or a word starts.
---@return integer last
local function scalar_end(text, at)
  if not text:find('^"', at) then
    return text:match("^[%w.+-]*()", at) - 1
  end
  local mark = text:find('["\\]', at + 1)
  while mark and text:sub(mark, mark) == "\\" do
    mark = text:find('["\\]', mark + 2)
  end
  return mark or #text
end

---@param text string
---@param at integer
---@param depth integer
---@return mjchanged.JsonNode
local function read(text, at, depth)
  local node = { start = at, first = at, last = at, members = {} } ---@type mjchanged.JsonNode
  local opener, closer = text:sub(at, at), CLOSERS[text:sub(at, at)]
  if not closer then
    node.last = scalar_end(text, at)
    node.value = cjson.decode(text:sub(at, node.last))
    expect(node.value ~= nil, "a value", text, at)
    return node
  end
  expect(depth < DEEPEST, "less nesting", text, at)
  node.opener, at = opener, skip(text, at + 1)
  local has_more = text:sub(at, at) ~= closer
  while has_more do
    expect(text:sub(at, at) ~= closer, "more after the last comma", text, at)
    expect(opener == "[" or text:sub(at, at) == '"', "a key in double quotes", text, at)
    local child = read(text, at, depth + 1)
    if opener == "{" then
      local key, colon = child, skip(text, child.last + 1)
      expect(text:sub(colon, colon) == ":", "':'", text, colon)
      child = read(text, skip(text, colon + 1), depth + 1)
      child.start, child.key, node.members[key.value] = at, key.value, child
    end
    node[#node + 1], child.parent = child, node
    at = skip(text, child.last + 1)
    has_more = text:sub(at, at) == ","
    if has_more then
      child.comma, at = at, skip(text, at + 1)
    end
  end
  expect(text:sub(at, at) == closer, ("',' or '%s'"):format(closer), text, at)
  node.last = at
  return node
end

---Raises "refused" unless the text is one JSON value. It may have comments and a byte-order mark.
---@param text string
---@return mjchanged.JsonNode? root Nil where there is nothing else.
local function parse(text)
  local at = skip(text, text:match("^\u{feff}()") or 1)
  if at > #text then
    return nil
  end
  local root = read(text, at, 0)
  at = skip(text, root.last + 1)
  expect(at > #text, "nothing more", text, at)
  return root
end

---@param text string
---@param keys string[]
---@return mjchanged.JsonNode? node What they lead to from the root.
function json_text.find(text, keys)
  local node = parse(text)
  for _, key in ipairs(keys) do
    node = node and node.members[key]
  end
  return node
end

---@param text string
---@param at integer
---@return integer at Where the blanks before it start.
local function before_blanks(text, at)
  while text:find("^%s", at - 1) and at > 1 do
    at = at - 1
  end
  return at
end

---Gives each member and item a line, which is the one layout that formatters leave alone.
---@param item string JSON on one line, whose strings may hold no bracket and no comma.
---@param line_start string
---@param step string
---@return string
local function laid_out(item, line_start, step)
  local depth = 0
  ---@param space string
  ---@param mark string
  ---@return string
  local function break_line(space, mark)
    local is_closer = mark == "}" or mark == "]"
    depth = depth + (is_closer and -1 or CLOSERS[mark] and 1 or 0)
    local gap = line_start .. step:rep(depth)
    return is_closer and gap .. mark or space .. mark .. gap
  end
  return (item:gsub("( ?)([][{},]) ?", break_line))
end

---Adds an item after the last, on lines of its own if that one has them.
---@param text string
---@param container mjchanged.JsonNode
---@param item string JSON on one line, with `%s` for the one string that may hold anything.
---@param value string? That string, as JSON.
---@return string
local function append(text, container, item, value)
  local line_end, step = text:match("\r?\n") or "\n", text:match('\n([ \t]+)"') or "  " ---@type string, string
  local last, at = container[#container], before_blanks(text, container.last)
  if not last then
    local outer = line_end .. indent_at(text, container.first)
    item = laid_out(item, outer .. step, step):format(value)
    return text:sub(1, at - 1) .. outer .. step .. item .. outer .. text:sub(container.last)
  end
  local is_on_lines = text:sub(container.first, last.start):find("\n") or text:sub(last.last, at):find("//", 1, true)
  local gap = is_on_lines and line_end .. indent_at(text, last.start) or " "
  item = (is_on_lines and laid_out(item, gap, step) or item):format(value)
  return text:sub(1, last.last) .. "," .. text:sub(last.last + 1, at - 1) .. gap .. item .. text:sub(at)
end

---Adds an item to the list or the object that `keys` lead to, after whatever is missing on the way.
---@param text string
---@param keys string[]
---@param item string As for `append`. A member starts with its key.
---@param value string?
---@return string
function json_text.add(text, keys, item, value)
  local node, opener = parse(text), item:find('^"') and "{" or "["
  if not node then
    local line_end = text:match("\r?\n") or "\n"
    return json_text.add(text .. (text:find("/[^\n]*$") and line_end or "") .. "{}" .. line_end, keys, item, value)
  end
  local depth = 0
  while node.members[keys[depth + 1]] do
    node, depth = node.members[keys[depth + 1]], depth + 1
  end
  for i = #keys, depth + 1, -1 do
    item, opener = ('"%s": %s%s%s'):format(keys[i], opener, item, CLOSERS[opener]), "{"
  end
  if node.opener ~= opener then
    local subject = keys[depth] and ("its '%s'"):format(keys[depth]) or "it"
    failure.raise("refused", "%s must be %s", subject, opener == "{" and "an object" or "a list")
  end
  return append(text, node, item, value)
end

---Takes an item out with one comma, with its line if it has that to itself, and with what held nothing else.
---@param text string
---@param item mjchanged.JsonNode
---@return string
function json_text.remove(text, item)
  local container = assert(item.parent)
  if #container == 1 and container.parent then
    return json_text.remove(text, container)
  end
  local comma = item.comma or container[2] and container[#container - 1].comma
  local before, after = text:sub(1, item.start - 1), text:sub(item.last + 1)
  if item.comma then
    after = text:sub(item.last + 1, comma - 1) .. text:sub(comma + 1)
  elseif comma then
    before = text:sub(1, comma - 1) .. text:sub(comma + 1, item.start - 1)
  end
  local kept = before:sub(1, before_blanks(before, #before + 1) - 1)
  if not container[2] and #kept == container.first and after:find("^%s*[]}]") then
    return kept .. after:gsub("^%s+", "")
  end
  -- What follows on the item's line must not end up in a comment.
  return (kept:find("//[^\n]*$") and not after:find("^[ \t]*\r?\n") and before or kept) .. after
end

return json_text
