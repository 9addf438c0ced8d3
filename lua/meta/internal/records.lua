---@meta _

---What a record must hold to be worth parsing.
---@class mjchanged.Wanted
---@field branch string?
---@field values string[] Each is the value of some line of the front matter.
---@field paths string[] One is listed, unless there are none.
---@field words string[] Empty, or one is a path of a record that is late or has a deletion, or 7 bytes that start a word of its `left` or `commits`.
---@field brief boolean? Keep the text of each short record, less its list.
---@field limit integer The size of the largest record.

---Reading records, and ordering and choosing among the stored ones.
---@class mjchanged.internal.Records
local records = {}

---Takes a record apart, or gives nil and the fault. Of two values for a key, the first counts.
---@param text string With LF line ends.
---@param read_nested fun(key: string, yaml: string, line: string): any `line` is what follows the key.
---@param seen table<integer, string> Where it keeps the items' strings, to use them again.
---@return table<string, any>? fields
---@return table<string, string[]> comments Their values, by name.
---@return string body
---@return integer? seconds Where `created_at` is spelt as we write it.
function records.parse(text, read_nested, seen) end

---Looks into each file, and gives those that may be wanted, oldest first. For a
---time that is not spelt as we write it, it asks `time_of`, and leaves the file out if that gives none.
---@param root string
---@param paths string[] Relative to the root.
---@param wanted mjchanged.Wanted
---@param time_of fun(position: integer): number?
---@return [integer, string?, integer?][]? found The position of each, and any brief text with the length of its list.
---@return string?, mjchanged.Code?
function records.skim(root, paths, wanted, time_of) end

---The order that `skim` gives.
---@param seconds number
---@param path string
---@param other_seconds number
---@param other_path string
---@return boolean
function records.is_older(seconds, path, other_seconds, other_path) end

---Whether an item is one of `paths`, lies beneath one, or is a "dir/" above one.
---@param items string[]
---@param paths string[] With no final slash. The empty one is the root.
---@return boolean
function records.concerns(items, paths) end
