---@meta _

---What Lua's os and io libraries lack.
---@class mjchanged.internal.System
local system = {}

---@param fd integer
---@return boolean
function system.is_terminal(fd) end

---@return integer microseconds Since 1970.
function system.microseconds() end

---A signal ends it early.
---@param milliseconds integer
function system.sleep(milliseconds) end

---@param year integer
---@param month integer
---@param day integer
---@return integer? seconds Since 1970, as that day starts. Nil where there is no such day.
function system.midnight_utc(year, month, day) end

---@return integer?, string?, mjchanged.Code?
function system.random() end

---What standard input has ready; empty at its end.
---@param milliseconds integer? How long to wait before "limit". The default is for ever.
---@return string?, string?, mjchanged.Code?
function system.read_input(milliseconds) end

---@param fd integer
---@return integer? columns Nil unless it is a terminal that knows its width.
function system.columns(fd) end

---The longest start of `text` that a terminal shows in `most` columns.
---@param text string With no control characters.
---@param most integer? The default is no limit.
---@return integer columns
---@return integer bytes
function system.fit(text, most) end

---Makes a write past the file-size limit, or to a pipe with no reader, fail where it would end the process.
---Only for the command.
---@param name "file-size"|"pipe"
function system.block_signal(name) end
