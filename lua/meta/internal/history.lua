---@meta _

---@class mjchanged.Facts
---@field head string? Absent before the first commit.
---@field branch string? Absent when HEAD is detached.
---@field origin string?

---What a path holds: its mode in octal, a space and its object's id.
---@alias mjchanged.Side string

---@class mjchanged.ReflogEntry
---@field from string? Absent for no commit, and where git does not say.
---@field to string? Absent for no commit.
---@field time integer
---@field message string

---HEAD, the index and commits. A commit is an id or any other revision, and one that is not there
---fails with "bad-revision". Where it may be nil, that stands for the empty tree.
---@class mjchanged.internal.History
local history = {}

---@param snapshot mjchanged.GitReader
---@return mjchanged.Facts?, string?, mjchanged.Code?
function history.facts(snapshot) end

---The commits from `start` to HEAD, oldest first. Nil, with no message, where `start` is no ancestor.
---@param snapshot mjchanged.GitReader
---@param start string?
---@return string[]?, string?, mjchanged.Code?
function history.commits(snapshot, start) end

---The commits that `to` has and `from` has not, oldest first.
---@param snapshot mjchanged.GitReader
---@param from string?
---@param to string
---@return string[]?, string?, mjchanged.Code?
function history.between(snapshot, from, to) end

---@param snapshot mjchanged.GitReader
---@return string[]?, string?, mjchanged.Code?
function history.tracked(snapshot) end

---@param snapshot mjchanged.GitReader
---@param revision string
---@return string?, string?, mjchanged.Code?
function history.resolve(snapshot, revision) end

---Nil, with no message, where the two share no history.
---@param snapshot mjchanged.GitReader
---@param a string
---@param b string
---@return string?, string?, mjchanged.Code?
function history.merge_base(snapshot, a, b) end

---The parents that a commit names. A shallow clone may lack them.
---@param snapshot mjchanged.GitReader
---@param commit string
---@return string[]?, string?, mjchanged.Code?
function history.parents(snapshot, commit) end

---The commits at the tips of the branches, remote branches and tags, in no order.
---@param snapshot mjchanged.GitReader
---@return string[]?, string?, mjchanged.Code?
function history.branches(snapshot) end

---The committer's time, in seconds.
---@param snapshot mjchanged.GitReader
---@param commit string
---@param of_author boolean? The author's instead.
---@return integer?, string?, mjchanged.Code?
function history.commit_time(snapshot, commit, of_author) end

---The reflog of this work tree's HEAD, oldest first. It is empty where there is none, and a damaged
---entry is left out. It is read now, so it may go past the snapshot's HEAD.
---@param snapshot mjchanged.GitReader
---@param ref string? Read this ref's log instead, if it is a plain file.
---@param last_only boolean? Give only the last entry, at its own index.
---@return mjchanged.ReflogEntry[]?, string?, mjchanged.Code?
function history.moves(snapshot, ref, last_only) end

---In byte order, with no search for renames.
---@param snapshot mjchanged.GitReader
---@param from string?
---@param to string?
---@return mjchanged.SidedChange[]?, string?, mjchanged.Code?
function history.diff(snapshot, from, to) end

---Nil, with no message, where the path is absent or a directory.
---@param snapshot mjchanged.GitReader
---@param commit string?
---@param path string
---@param of_directory boolean? Then only a directory counts.
---@return mjchanged.Side?, string?, mjchanged.Code?
function history.side(snapshot, commit, path, of_directory) end

---The first `limit` bytes of a regular file. It fails with "missing" where there is none.
---@param snapshot mjchanged.GitReader
---@param commit string?
---@param path string
---@param limit integer
---@return string?, string?, mjchanged.Code?
function history.read(snapshot, commit, path, limit) end

---It fails with "limit" where the blob is longer.
---@param snapshot mjchanged.GitReader
---@param id string
---@param limit integer
---@return string?, string?, mjchanged.Code?
function history.blob(snapshot, id, limit) end

---What `git add` would store for each path of the work tree; for a nested repository, its HEAD.
---An absent path is left out, and one that cannot be read is "?".
---@param snapshot mjchanged.GitReader
---@param paths string[]
---@return table<string, mjchanged.Side>?, string?, mjchanged.Code?
function history.hash(snapshot, paths) end
