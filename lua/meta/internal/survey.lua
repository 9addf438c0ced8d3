---@meta _

---Questions put to many files at once. Paths are relative to `root`, and a final link is not followed.
---@class mjchanged.internal.Survey
local survey = {}

---The files that stand out, and how. "word": one of `words` is near its start, in any letter case.
---Otherwise "long": it has at least `bytes` bytes, or a line of `line_bytes`. Or "missing".
---@param root string
---@param paths string[]
---@param bytes integer How much of each is read.
---@param words string[] In lower case.
---@param line_bytes integer
---@return table<string, "word"|"long"|"missing">?, string?, mjchanged.Code?
function survey.search_starts(root, paths, bytes, words, line_bytes) end

---For each file, "CONTENT/FORM/TIME". CONTENT is its inode, size and time of modification; FORM is its
---mode and count of links; TIME is when any of these last changed.
---@param root string
---@param paths string[]
---@param settles boolean? Waits, if need be, until a write to any of them would change its CONTENT.
---@return table<string, string>?, string?, mjchanged.Code?
function survey.stamps(root, paths, settles) end

---Both in nanoseconds, and nil where there is no such file or directory.
---@param path string Absolute.
---@return integer? changed When its inode last changed, which no program can set back.
---@return integer? modified
function survey.times(path) end

---A time in nanoseconds. Whatever changes from now on gets no earlier one.
---@param settles boolean? Waits a few milliseconds, until all that has changed already has an earlier one.
---@return integer
function survey.clock(settles) end
