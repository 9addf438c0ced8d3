---@meta _

---Text, whatever the locale.
---@class mjchanged.internal.Text
local group = {}

---Text as UTF-8 with LF line ends and no byte-order mark.
---@param bytes string
---@return string?, string?, mjchanged.Code?
function group.decode(bytes) end

---Joins letters with their combining accents (NFC). It leaves text that is not UTF-8, or past 4 KiB.
---@param text string
---@return string
function group.compose(text) end

---@param bytes string
---@return string
function group.to_base64(bytes) end

---Reads the string that `quoted` starts with, in git's or YAML's double quotes.
---@param quoted string
---@return string? value Nil where there is none, or it is broken.
---@return string? rest What follows it.
function group.unquote(quoted) end

---@param bytes string
---@return string digest In hex.
function group.sha256(bytes) end

---Lower case, for ASCII letters alone.
---@param text string
---@return string
function group.lower(text) end

---Byte order, whatever the locale.
---@param a string
---@param b string
---@return boolean
function group.before(a, b) end

---Appends to `list` each whole line from `position` on, and stops at the
---first line that is not printable ASCII or may need unquoting or trimming.
---@param list string[]
---@param text string
---@param position integer
---@param terminator string
---@return integer position Where it stopped.
function group.plain_lines(list, text, position, terminator) end

---A document, or its value at a key such as "checkpoint.max_body_lines". Scalars are strings.
---@param text string
---@param file string For the warnings.
---@param key string?
---@return any value
---@return mjchanged.Warning[] warnings
---@return integer line
function group.yaml(text, file, key) end

---Where a node is written, in bytes. For a list or a map, that is where its items are.
---@class mjchanged.YamlPlace
---@field kind "collection"|"text"|"null"
---@field is_flow boolean Whether it is in brackets of its own.
---@field first integer
---@field last integer

---The root, and then the value at each of `keys`, as far as the document has them.
---@param text string
---@param keys string[]
---@return mjchanged.YamlPlace[]
function group.yaml_places(text, keys) end
