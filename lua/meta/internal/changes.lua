---@meta _

---A change with what the path holds on each side: "<octal mode> <hex id>", or nil where the path is
---absent or its id is not known.
---@class mjchanged.SidedChange: mjchanged.Change
---@field before string?
---@field after string?
---@field shown_as integer? The length of the start of `path` that git shows in its place.
---@field left_out "merged-in"|"baseline"|"others"|nil For `part`: the source that counts it, if no declaration does.

---@class mjchanged.PartOptions
---@field base string? The id of the commit that the changes count from, or "NONE". The default is HEAD.
---@field since string? Adds what was committed since this revision, as work.
---@field untracked string? For the result's `dirty`. The default is a record's.
---@field paths string[]?
---@field relative boolean?
---@field files_only boolean?

---The changes that a snapshot sees. Ask for them before anything else reads HEAD.
---@class mjchanged.internal.Changes
local changes = {}

---@param snapshot mjchanged.GitReader
---@param options mjchanged.ChangedOptions|{ for_record: boolean? }
---@param sources fun(): mjchanged.SourceRules[] Called once the changes are known.
---@return mjchanged.Result?, string?, mjchanged.Code?
function changes.changed(snapshot, options, sources) end

---The status, in byte order. The files of an untracked directory are spelt out, and so are those of a
---directory that has replaced a tracked file.
---@param snapshot mjchanged.GitReader
---@param options { untracked: string?, for_record: boolean?, staged: boolean? }? With `staged`, the index against HEAD.
---@return mjchanged.SidedChange[]?, string?, mjchanged.Code?
function changes.status(snapshot, options) end

---Parts any changes, one for each path and in any order, into work and generated files.
---@param snapshot mjchanged.GitReader
---@param classifier mjchanged.Classifier
---@param list mjchanged.SidedChange[]|string[]
---@param options mjchanged.PartOptions?
---@param change_at (fun(path: string): mjchanged.SidedChange)? With a list of paths, so that a long one takes less room.
---@return mjchanged.Result?, string?, mjchanged.Code?
function changes.part(snapshot, classifier, list, options, change_at) end
