--- Paths on lines: git's quoting, and text that is safe to show.
local internal = require("mjchanged")._internal
local text = require("mjchanged.util.text")

local quoting = {}

---@type table<string, string>
local BYTES = { a = "\a", b = "\b", f = "\f", n = "\n", r = "\r", t = "\t", v = "\v", ['"'] = '"', ["\\"] = "\\" }

---The escapes that git and YAML have in common, by the byte that each stands for.
---@type table<string, string>
quoting.escapes = {}
for letter, byte in pairs(BYTES) do
  quoting.escapes[byte] = "\\" .. letter
end

---@param byte string
---@return string
local function escape(byte)
  return quoting.escapes[byte] or ("\\%03o"):format(byte:byte())
end

---Quotes it as git does, whether or not it needs that.
---@param path string
---@return string
function quoting.always(path)
  return '"' .. path:gsub('[\0-\31"\\\127-\255]', escape) .. '"'
end

-- The C1 controls, the line separators, and the marks that reorder text on a screen.
local UNICODE_CONTROLS = { "\xc2[\x80-\x9f]", "\xe2\x80[\xa8-\xae]", "\xe2\x81[\xa6-\xa9]" }

---@param value string
---@return boolean
local function is_harmless_beyond_ascii(value)
  return utf8.len(value) ~= nil and not text.matches_any(value, UNICODE_CONTROLS)
end

---Quotes a path that holds a control character, a quote, a backslash or invalid UTF-8.
---@param path string
---@return string
function quoting.path(path)
  local plain = not path:find('[\0-\31"\\\127-\255]')
    or (not path:find('[\0-\31"\\\127]') and is_harmless_beyond_ascii(path))
  return plain and path or quoting.always(path)
end

---Escapes each control character, and each byte that is not UTF-8. The rest stays as it is.
---@param line string
---@return string
function quoting.visible(line)
  return (
    line:gsub("[\0-\31\127]", escape):gsub("[\128-\255][\128-\191]*", function(character)
      return not is_harmless_beyond_ascii(character) and character:gsub(".", escape)
    end)
  )
end

---Makes one line of any text safe to show: no terminal, and no CI runner, finds a command in it.
---@param line string
---@return string
function quoting.printable(line)
  if line:find('^[ -"$-~]*$') then
    return line
  end
  return (quoting.visible(line):gsub("##%[", "##\\133"))
end

quoting.unquote = internal.text.unquote

---"file:line", or as much of it as is known. A directory has no line.
---@param place { file: string?, line: integer? }
---@return string?
function quoting.place(place)
  local file = place.file
  return file and quoting.path(file) .. (place.line and file:sub(-1) ~= "/" and ":" .. place.line or "")
end

return quoting
