--- Makes a note fit to be committed. Each pattern takes linear time, since one that can fail after a
--- long run starts only at that run's edge. None uses a class that follows the locale.
local body = require("mjchanged.records.body")
local lists = require("mjchanged.util.lists")
local strings = require("mjchanged.util.text")

local clean = {}

local CUT_MARK, LONGEST_MESSAGE, MOST_PASSES, SHORTEST = "… [cut]", 2048, 4, 8
local WORD, EDGE = "[A-Za-z0-9_-]", "%f[A-Za-z0-9]"
local LONG_TAIL, KEY_DATA = "(" .. WORD:rep(16) .. "+)", "^[ \t\r\n]*" .. ("[A-Za-z0-9+/=\\]"):rep(16) .. "+()"

-- stylua: ignore start
local PREFIXES = {
  "gh[pousr]_", "github_pat_", "glpat%-", "xox[abeprs]%-", "xapp%-", "A[KS]IA", "AIza", "GOCSPX%-", "ya29%.", "hvs%.",
  "[sr]k_live_", "[sr]k_test_", "whsec_", "do[opr]_v1_", "shpat_", "dckr_pat_", "npm_", "pypi%-", "xai%-",
  EDGE .. "sk%-", EDGE .. "hf_", EDGE .. "gsk_",
}
local SECRET_NAMES = {
  "passwo?r?d$", "passphrase$", "_pass$", "pwd$", "secret$", "token$", "api.?key$", "secret.?key$", "secret_key_base$",
  "access.?key$", "private.?key$",
}
local STAGES = { prod = "", production = "", live = "", staging = "", dev = "", test = "" } -- as in PASSWORD_PROD
-- What stands for a value: a variable, a placeholder or a path; and with no quotes, a call or a field.
local STAND_INS = { "^%$[{(]", "^%$[A-Z0-9_]+$", "^%$[a-z_]+$", "^[<{[]", "^%%[(s]", "^[*.]+$", "^[~.]*/[a-z_./-]+$" }
local CODE = { "^[(&]", "^[A-Za-z_][A-Za-z_.:>!-]*[([<]", "^[a-z_]+%.[A-Za-z0-9_.]*[A-Za-z]$" }
-- stylua: ignore end

---"Basic usage" and "Bearer tokens" are prose, so outside a header the value must look like no word.
---@param text string
---@param from integer
---@param basic string? That scheme's value is base64.
---@return integer?, integer?, boolean?
local function credential(text, from, basic)
  local value = text:match("^[A-Za-z0-9_.~+/=-]*", from):match("^.*[^.]") or "" ---@type string
  local is_header = strings.lower(text:sub(math.max(1, from - 27), from)):find("authorization[\"']?[:=]")
  local is_word = #value < 24 and not strings.matches_any(value, { "[0-9=]", "[a-z][A-Z].*[a-z][A-Z]" })
  local has_form = not basic or (#value % 4 == 0 and value:find("^[A-Za-z0-9+/=]+$"))
  if (is_header and value ~= "") or (has_form and #value >= SHORTEST and not is_word) then
    return from, from + #value, true
  end
end

---With no quotes, a word may be a variable, or the next word of a sentence.
---@param value string
---@param name string
---@param operator string
---@param ends_line boolean
---@return boolean
local function is_bare_literal(value, name, operator, ends_line)
  if strings.matches_any(value, CODE) or value == name then
    return false
  elseif value:find("[^A-Za-z_-]") or (operator == "=" and not name:find("[a-z]")) then
    return true
  end
  return not value:find("_") and (operator == "=" or (ends_line and operator ~= " "))
end

---@param text string
---@param from integer
---@param name string
---@param operator string
---@return integer?, integer?, boolean?
local function assigned(text, from, name, operator)
  local ending = strings.lower(name:sub(-32)):gsub("_?[0-9]+$", ""):gsub("_([a-z]+)$", STAGES)
  if not strings.matches_any(ending, SECRET_NAMES) then
    return nil
  end
  from = text:match('^""()"', from) or text:match("^''()'", from) or from -- the last of three quotes
  local quote, first = text:match("^[bru]?(\\?[\"'])()", from) ---@type string?, integer?
  local stop = quote and text:match("[^\\]()" .. quote, first - 1) ---@type integer?
  if first and stop and not text:sub(first, stop):find("\n") then
    return first, stop, stop - first >= SHORTEST
  end
  first = first or text:match("^`?()", from)
  stop = first - 1
  repeat -- up to the word's end, or the next field of a query or of a connection string
    stop = text:match("^[^ \t\r\n\"'`&;,]*()", stop + 1) ---@type integer
  until not text:find("^[&;,]", stop) or text:find("^." .. WORD .. "+=", stop)
  local value = text:sub(first, stop - 1):match("^.*[^.,;:&)}\\]") or "" ---@type string
  local ends_line = not text:find("^[^\r\n\"'`]", first + #value)
  return first, first + #value, #value >= SHORTEST and is_bare_literal(value, name, operator, ends_line)
end

---Where a pattern matches, `read` gets the position after the match, and the captures. It gives the start
---of a value, the position after it, and whether it is a secret. With no `read`, the captures are those places.
---@type { pattern: string, read?: fun(text: string, from: integer, a: any, b: any): integer?, integer?, any }[]
local RULES = {
  {
    pattern = "()%-%-%-%-%-BEGIN ([A-Z0-9 ]*)%-%-%-%-%-",
    read = function(text, from, first, label)
      local stop = text:match("^%-%-%-%-%-END [A-Z0-9 ]*%-%-%-%-%-()", text:find("-----", from, true) or from)
      local last = stop or from ---@type integer
      while not stop and text:find(KEY_DATA, last) do -- a key that was cut short ends with its data
        last = text:match(KEY_DATA, last) ---@type integer
      end
      return first, last, last > from and label:find("PRIVATE KEY", 1, true)
    end,
  },
  { pattern = "%f" .. WORD .. "()eyJ" .. WORD .. "+%." .. WORD .. "+%." .. WORD .. "*()" },
  { pattern = '://[^/:" \t\n]*:()[^/" \t\n]+()@' },
  {
    pattern = "%f[A-Za-z0-9_.-]()(" .. ("[A-Za-z0-9_.-]"):rep(19) .. "+)",
    read = function(_, _, start, word)
      for _, prefix in ipairs(PREFIXES) do
        local first, last, tail = string.find(word, prefix .. LONG_TAIL)
        local is_phrase = first and tail:find("^[a-z_-]+$") and not tail:find(("[a-z]"):rep(16))
        if first and not is_phrase then
          return start + first - 1, start + last, true
        end
      end
    end,
  },
  { pattern = EDGE .. "[Bb][Ee][Aa][Rr][Ee][Rr][ \t]+[\"'`]?", read = credential },
  { pattern = EDGE .. "([Bb]asic) +[\"'`]?", read = credential },
  { pattern = EDGE .. "[Aa]uthorization: [Tt]oken +", read = credential },
  { pattern = "%f" .. WORD .. "(" .. WORD .. "+): ?&?[A-Za-z]+( = )%f[\"']", read = assigned }, -- with a type
  { pattern = EDGE .. "([Aa][Pp][Ii] [Kk]ey)[*]*( ?[:=][*]* *)", read = assigned },
  { pattern = "%f" .. WORD .. "(" .. WORD .. "+)[]\\\"'`*]*([ \t]*[:=][=>*]?%*?[ \t]*)", read = assigned },
  { pattern = "%f" .. WORD .. "(%-%-" .. WORD .. "+)( )", read = assigned },
}

---@param text string
---@return string cleaned
---@return integer removed
local function remove_secrets(text)
  local removed = 0
  for _, rule in ipairs(RULES) do
    local parts, kept = {}, 1 ---@type string[], integer
    local _, last, a, b = text:find(rule.pattern)
    while last do
      local first, stop, is_secret = a, b, true ---@type integer?, integer?, any
      if rule.read then
        first, stop, is_secret = rule.read(text, last + 1, a, b)
      end
      if first and stop and is_secret and not strings.matches_any(text:sub(first, stop - 1), STAND_INS) then
        parts[#parts + 1], kept = text:sub(kept, first - 1) .. "[removed]", stop
      end
      _, last, a, b = text:find(rule.pattern, stop or last + 1)
    end
    text, removed = table.concat(parts) .. text:sub(kept), removed + #parts
  end
  return text, removed
end

---Puts `name` for the directory, where that starts a path. Before a file's name, "./" is left out.
---@param text string
---@param directory string
---@param name string
---@return string
local function shorten(text, directory, name)
  local literal = (directory:match("^/.*[^/]") or ""):gsub("[$%%()*+.?[%]^-]", "%%%0") ---@type string
  return literal == "" and text
    or text:gsub("()" .. literal .. "()(/?)", function(at, stop, slash)
      local before = text:sub(math.max(1, at - 7), at - 1)
      local is_inside = before:find("[A-Za-z0-9_.~/\128-\255-]$") and before ~= "file://"
      if not is_inside and not text:find("^%.?[A-Za-z0-9_\128-\255-]", stop) then
        return name == "." and text:find("^/[^/ \t\r\n`'\")]", stop) and "" or name .. slash
      end
    end)
end

---Takes the work trees' paths off, makes the home directory `~`, and puts `[removed]` for each secret.
---@param text string
---@param roots string[]
---@return string cleaned
---@return integer removed How many secrets.
function clean.secrets(text, roots)
  local longest_first, total = lists.slice(roots, 1), 0 ---@type string[], integer
  table.sort(longest_first, function(a, b)
    return #a > #b
  end)
  for _ = 1, MOST_PASSES do -- a removal can lay bare another secret, or a path
    for _, root in ipairs(longest_first) do
      text = shorten(text, root, ".")
    end
    local cleaned, removed = remove_secrets(shorten(text, os.getenv("HOME") or "", "~"))
    text, total = cleaned, total + removed
    if removed == 0 then
      break
    end
  end
  return text, total
end

---At most `bytes`, which include the mark of a cut. No character is cut in two.
---@param text string
---@param bytes integer
---@return string
function clean.cut(text, bytes)
  if #text <= bytes then
    return text
  end
  local mark = bytes >= #CUT_MARK and CUT_MARK or ""
  local start = text:sub(1, bytes - #mark + 1) -- with a byte of the first character that goes
  return start:sub(1, (start:find("[\194-\244][\128-\191]*$") or #start) - 1) .. mark
end

---UTF-8 with LF line ends, and with no control character but the tab.
---@param text string
---@return string
local function printable(text)
  local parts, from = {}, 1 ---@type string[], integer
  repeat
    local _, broken = utf8.len(text, from)
    parts[#parts + 1], from = text:sub(from, (broken or 0) - 1), (broken or 0) + 1
  until not broken
  text = table.concat(parts, "\u{fffd}"):gsub("\r\n?", "\n"):gsub("\27%[[0-9;?]*[A-Za-z]", "")
  text = text:gsub("[\0-\8\11-\31\127]", ""):gsub("\194[\128-\159]", ""):gsub("\u{feff}", "")
  return (text:gsub("\226\128[\170-\174]", ""):gsub("\226\129[\166-\169]", "")) -- these reverse text
end

---A line that neither a record's reader nor `git diff --check` objects to.
---@param line string
---@return string
local function harmless(line)
  local indent, rest = line:match("^([ \t]*)(.*)")
  local marker = (line .. " "):match("^([<=>|]+)[ \t]")
  local is_marker = marker and marker == marker:sub(1, 1):rep(7)
  if is_marker or body.computed_keys[line:match("^([a-z_]+):")] then
    return " " .. line
  end
  return indent:gsub("%f[ ] +\t", "\t") .. rest
end

---An agent's closing message as a note, with no final newline. Its first line may need its indent.
---@param text string
---@param roots string[]
---@return string? note Nil if nothing is left.
function clean.message(text, roots)
  local cleaned = clean.secrets(printable(text):gsub("%f[ \t][ \t]+\n", "\n"), roots)
  local note = clean.cut(strings.trim(cleaned):gsub("[^\n]+", harmless), LONGEST_MESSAGE)
  return strings.given(note)
end

---What a person's or an agent's own words go through on their way into a record that will be committed.
---@param snapshot mjchanged.Snapshot
---@param note string
---@return string note With no secret, no local path, and no white space that git would refuse.
function clean.for_record(snapshot, note)
  local cleaned, removed = clean.secrets(note, { snapshot.root })
  if removed > 0 then
    local message = "the note will be committed, so %s been replaced with [removed]"
    snapshot.warnings:say(message, removed == 1 and "a secret has" or removed .. " secrets have")
  end
  local written = cleaned:gsub("[^\n]+", harmless):match("^.*[^ \t\n]") ---@type string?
  return written and written:gsub("%f[ \t][ \t]+\n", "\n") .. "\n" or ""
end

return clean
