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
---@field is_linked boolean? A symbolic link has led the store to where other files may be.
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
---@field open_sessions string A name in `state`.
---@field baselines string A name in `state`.

---What a snapshot declares.
---@class mjchanged.internal.Declarations
local declarations = {}

---@param snapshot mjchanged.GitReader
---@param options { at: string?, lazy: boolean? }
---@param sources mjchanged.SourceRules[]?
---@return mjchanged.Classifier?, string?, mjchanged.Code?
function declarations.classifier(snapshot, options, sources) end

---Adds to a classifier's warnings.
---@param classifier mjchanged.Classifier
---@param warnings mjchanged.Warning[]
function declarations.add_warnings(classifier, warnings) end

---A string that is the same for commits that declare the same.
---@param snapshot mjchanged.GitReader
---@param commit string
---@return string?, string?, mjchanged.Code?
function declarations.fingerprint(snapshot, commit) end

---@param snapshot mjchanged.GitReader
---@param at string?
---@return mjchanged.Layout?, string?, mjchanged.Code?
function declarations.layout(snapshot, at) end

---Where a root-relative path really is. It fails outside the work tree and inside .git.
---@param snapshot mjchanged.GitReader
---@param path string
---@param is_store boolean? Then it fails for the root too.
---@return string?, string?, mjchanged.Code?
function declarations.confine(snapshot, path, is_store) end

---Whether git's ignore files cover a file of this root-relative path.
---@param snapshot mjchanged.GitReader
---@param path string
---@return boolean?, string?, mjchanged.Code?
function declarations.is_ignored(snapshot, path) end

---Whether git's index has this root-relative path.
---@param snapshot mjchanged.GitReader
---@param path string
---@return boolean?, string?, mjchanged.Code?
function declarations.is_tracked(snapshot, path) end

---Where git looks for its hooks, as an absolute path.
---@param snapshot mjchanged.GitReader
---@return string?, string?, mjchanged.Code?
function declarations.hooks_directory(snapshot) end
