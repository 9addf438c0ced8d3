---@meta _

---"Prints" are a string with each line's fingerprint, as 4 characters of base64url. Lines count
---from 1. With a count of 0, `first` is the line that follows the place. Wrong arguments raise.
---@class mjchanged.internal.Lines
local group = {}

---White space is left out of a line, and so is a byte-order mark at the start of the content.
---@param content string
---@return string? prints Nil for binary content, and for more than 4 MiB.
function group.fingerprints(content) end

---@param old string
---@param new string
---@return { old_first: integer, old_count: integer, first: integer, count: integer }[]
function group.diff(old, new) end

---Which lines of the file `prints` are those of which change, in the file's order. The longest run
---goes first; then one inside `preferred`, that of the earlier change, and the one nearest to `at`.
---@param prints string
---@param changes { before: string, lines: string, after: string, at: integer }[] "...." is the file's edge.
---@param preferred { first: integer, count: integer }[]? Sorted.
---@return { change: integer, first: integer, count: integer }[]
function group.match(prints, changes, preferred) end
