---@meta mjchanged

---@alias mjchanged.Code
---| "not-a-repository"
---| "bad-revision"
---| "invalid"
---| "limit"
---| "missing"
---| "unsupported"
---| "io"
---| "refused"

---@alias mjchanged.Backend "auto"|"native"|"command"

---@class mjchanged.Rule
---@field source string
---@field file string? Absent for a default record store and for a host's own source.
---@field line integer?
---@field pattern string As it was written.
---@field mode "region"|nil It covers a change only between the file's markers.

---@class mjchanged.Exclusion: mjchanged.Rule
---@field path string

---@class mjchanged.Warning
---@field file string?
---@field line integer?
---@field message string

---@alias mjchanged.Status "added"|"modified"|"deleted"|"renamed"|"typechange"|"conflicted"|"untracked"

---@class mjchanged.Change
---@field path string
---@field status mjchanged.Status The net change from HEAD, or from the result's `base`.
---@field from string? The old name, of a rename.

---@class mjchanged.Result
---@field files string[] The work, relative to the root.
---@field changes mjchanged.Change[]? One for each of `files`. Absent from `classify`, and with `files_only`.
---@field base string? The commit that the changes count from, or "NONE". Absent where that is simply HEAD.
---@field to string? The commit that the option `to` named.
---@field excluded mjchanged.Exclusion[]
---@field counts table<string, integer> Excluded paths by source, with no zeros.
---@field warnings mjchanged.Warning[]
---@field backend "native"|"command"
---@field backend_reason string? Why the back end is "command".
---@field dirty boolean? Whether git's status named anything. Absent from `classify`, `staged` and `to`.

---@class mjchanged.ChangedOptions
---@field since string? A revision, or "NONE" for the empty tree.
---@field to string? With `since`, a revision to compare with in place of the work tree.
---@field direct boolean? With `to`, count from `since` itself and not from the merge base.
---@field staged boolean? Compare with the index in place of the work tree.
---@field paths string[]? Pathspecs, given from the directory that was opened.
---@field relative boolean? Only what is beneath that directory, named from there.
---@field untracked "normal"|"all"|"no"|nil
---@field files_only boolean? Leave `changes` out of the result.

---@class mjchanged.ClassifierOptions
---@field at string? A revision, whose declarations are read in place of the work tree's.
---@field lazy boolean? Read an untracked attribute file only when a path first leads to it.

---@class mjchanged.Globset
local Globset = {}

---@param path string
---@return integer? index The first pattern that matches.
function Globset:match(path) end

---@param paths string[]
---@return string[] matched
---@return string[] rest
function Globset:split(paths) end

function Globset:close() end

---@class mjchanged.Classifier
local Classifier = {}

---@param path string Relative to the root. A final slash makes it a directory.
---@return mjchanged.Rule? rule The first that covers it.
function Classifier:match(path) end

---@param path string
---@return mjchanged.Rule[] rules All that cover it.
function Classifier:explain(path) end

---@param paths string[]
---@return mjchanged.Result result In the order of `paths`.
function Classifier:classify(paths) end

---Like `classify`, but it gives bare paths, which is quicker.
---@param paths string[]
---@param counts table<string, integer>? The excluded paths are added to it, by source.
---@return string[] work
---@return string[] excluded
function Classifier:sift(paths, counts) end

---A submodule goes by its bare name, with no final slash.
---@param path string
---@return boolean
function Classifier:is_submodule(path) end

---@return mjchanged.Rule[]
function Classifier:rules() end

---@return mjchanged.Warning[]
function Classifier:warnings() end

function Classifier:close() end

---@class mjchanged.Repository
local Repository = {}

---Reads the declarations afresh, and parts the changed paths into work and generated files.
---@param options mjchanged.ChangedOptions?
---@return mjchanged.Result? result
---@return string? message
---@return mjchanged.Code? code
function Repository:changed(options) end

---A snapshot of the declarations in the work tree, or in the commit `at`.
---@param options mjchanged.ClassifierOptions?
---@return mjchanged.Classifier? classifier
---@return string? message
---@return mjchanged.Code? code
function Repository:classifier(options) end

---@return string root The work tree's absolute path.
function Repository:root() end

---@return string prefix The directory that was opened, from the root: "" or such as "src/".
function Repository:prefix() end

function Repository:close() end

---@class mjchanged
---@field version string
---@field _internal mjchanged.Internal For the rock's own Lua modules. It may change at any time.
local mjchanged = {}

---Compiles patterns in git's wildmatch syntax, to be matched against whole paths.
---@param patterns string[]
---@return mjchanged.Globset? set
---@return string? message
---@return mjchanged.Code? code
function mjchanged.globset(patterns) end

---@param directory string? Any directory of a work tree. The default is ".".
---@param options { backend: mjchanged.Backend? }?
---@return mjchanged.Repository? repository
---@return string? message
---@return mjchanged.Code? code
function mjchanged.open(directory, options) end

return mjchanged
