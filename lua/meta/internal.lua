---@meta _

---Rules to add to the five declarations.
---@class mjchanged.SourceRules
---@field name string
---@field file string?
---@field line integer?
---@field read_from string[]? Files that these rules never cover, besides `file`.
---@field paths string[]?
---@field names string[]?
---@field files string[]?
---@field stores string[]?
---@field attributes string[]?

---@class mjchanged.Place
---@field path string? Relative to the root; absent if it is refused.
---@field refusal string?

---@class mjchanged.Layout
---@field scope mjchanged.Place
---@field policy mjchanged.Place
---@field sessions mjchanged.Place
---@field checkpoints mjchanged.Place
---@field handovers mjchanged.Place
---@field state mjchanged.Place
---@field default_sessions string[] Where sessions go without a manifest, and with one that is silent.
---@field warnings mjchanged.Warning[]
---@field manifest string
---@field open_session string A name in `state`.
---@field active_task string A name in `state`.

---@class mjchanged.Facts
---@field head string? Absent before the first commit.
---@field branch string? Absent when HEAD is detached.
---@field origin string?
---@field common_dir string

---A function that can fail returns nil, message, code. Those on files give the cause alone.
---@class mjchanged.Internal
local internal = {}

---@param repo mjchanged.Repository
---@param options { since: string?, untracked: string?, for_record: boolean? }
---@param sources mjchanged.SourceRules[]
---@return mjchanged.Result?, string?, mjchanged.Code?
function internal.changed(repo, options, sources) end

---Unless it is `frozen`, it reads an untracked attribute file when a path first leads to it.
---@param repo mjchanged.Repository
---@param options { at: string?, frozen: boolean?, sources_only: boolean? }
---@param sources mjchanged.SourceRules[]?
---@return mjchanged.Classifier?, string?, mjchanged.Code?
function internal.classifier(repo, options, sources) end

---@param classifier mjchanged.Classifier
---@param paths string[]
---@param counts table<string, integer>? Is added to.
---@return string[] work
---@return string[] excluded
function internal.sift(classifier, paths, counts) end

---@param repo mjchanged.Repository
---@return mjchanged.Facts?, string?, mjchanged.Code?
function internal.facts(repo) end

---The commits from `start` to HEAD, oldest first; false where `start` is no ancestor.
---@param repo mjchanged.Repository
---@param start string?
---@return string[]|false|nil, string?, mjchanged.Code?
function internal.commits(repo, start) end

---For each id, a string that is the same for commits that declare the same. It is nil where there
---is no such commit, and false where its declarations cannot be read.
---@param repo mjchanged.Repository
---@param ids string[]
---@return table<string, string|false>?, string?, mjchanged.Code?
function internal.fingerprints(repo, ids) end

---@param repo mjchanged.Repository
---@return string[]?, string?, mjchanged.Code?
function internal.tracked(repo) end

---@param repo mjchanged.Repository
---@param at string?
---@return mjchanged.Layout?, string?, mjchanged.Code?
function internal.layout(repo, at) end

---Where a root-relative path really is. It fails outside the work tree and inside .git.
---@param repo mjchanged.Repository
---@param path string
---@param is_store boolean? Then it fails for the root too.
---@return string?, string?, mjchanged.Code?
function internal.confine(repo, path, is_store) end

---Reads a regular file, never through a final link.
---@param path string
---@param limit integer? The default is that of a declaration.
---@param head_only boolean? Cut a longer file, rather than fail.
---@return string?, string?, mjchanged.Code?
function internal.read(path, limit, head_only) end

---What standard input has ready; empty at its end.
---@return string?, string?, mjchanged.Code?
function internal.read_input() end

---@param fd integer
---@return boolean
function internal.is_terminal(fd) end

---Names in byte order. A directory's ends in a slash.
---@param directory string
---@return string[]?, string?, mjchanged.Code?
function internal.list(directory) end

---@param path string
---@return "file"|"directory"|"link"|"other"|nil
function internal.kind(path) end

---Makes a path absolute and follows its links, as far as it exists.
---@param path string
---@return string?, string?, mjchanged.Code?
function internal.resolve(path) end

---Creates a file whole or not at all, and never overwrites one.
---@param directory string Absolute.
---@param name string
---@param content string
---@return true?, string?, mjchanged.Code?
function internal.publish(directory, name, content) end

---@class mjchanged.Lock
---@field close fun(self: mjchanged.Lock)

---@param directory string Absolute.
---@return mjchanged.Lock?, string?, mjchanged.Code?
function internal.lock(directory) end

---@return integer?, string?, mjchanged.Code?
function internal.random() end

---@return integer microseconds Since 1970.
function internal.microseconds() end

---Text as UTF-8 with LF line ends and no byte-order mark.
---@param bytes string
---@return string?, string?, mjchanged.Code?
function internal.decode(bytes) end

---Joins letters with their combining accents.
---@param text string
---@return string
function internal.compose(text) end

---Byte order, whatever the locale.
---@param a string
---@param b string
---@return boolean
function internal.before(a, b) end

---Appends to `list` what follows `prefix` on each whole line from `position` on, and stops at the
---first line that is not printable ASCII or may need unquoting or trimming.
---@param list string[]
---@param text string
---@param position integer
---@param prefix string
---@param terminator string
---@return integer position Where it stopped.
function internal.plain_lines(list, text, position, prefix, terminator) end

---A document, or its value at a key such as "checkpoint.max_body_lines". Scalars are strings.
---@param text string
---@param file string For the warnings.
---@param key string?
---@return any value
---@return mjchanged.Warning[] warnings
---@return integer line
function internal.yaml(text, file, key) end

---Runs `code` in a fresh, restricted Lua state. With no `keys` it returns a copy of the code's
---result, in which each function returns only its line. Else it calls the function that `keys` lead
---to. On a fault it returns false, the message and the line.
---@param code string
---@param seconds integer
---@param keys string[]?
---@param ... any
---@return boolean ok
---@return any ...
function internal.sandbox(code, seconds, keys, ...) end
