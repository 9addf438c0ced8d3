---@meta _

---@class mjchanged.Lock
---@field close fun(self: mjchanged.Lock)

---Files by their absolute paths. A message gives the cause alone.
---@class mjchanged.internal.Files
local files = {}

---Reads a regular file, never through a final link.
---@param path string
---@param limit integer? The default is that of a declaration.
---@param head_only boolean? Cut a longer file, rather than fail.
---@return string?, string?, mjchanged.Code?
function files.read(path, limit, head_only) end

---Names in byte order. A directory's ends in a slash.
---@param directory string
---@return string[]?, string?, mjchanged.Code?
function files.list(directory) end

---@param path string
---@return "file"|"directory"|"link"|"other"|nil
function files.kind(path) end

---Whether it is a file that this user can run, or a link to one.
---@param path string
---@return boolean
function files.is_executable(path) end

---Lets those run a file who can read it.
---@param path string
---@return true?, string?, mjchanged.Code?
function files.make_executable(path) end

---@param path string
---@return boolean
function files.is_writable(path) end

---@param path string
---@param kept integer The bits of its mode that stay as they are.
---@param added integer
---@return true?, string?, mjchanged.Code?
function files.change_mode(path, kept, added) end

---Makes a path absolute and follows its links, as far as it exists.
---@param path string
---@return string?, string?, mjchanged.Code?
function files.resolve(path) end

---Creates a file whole or not at all, and never overwrites one.
---@param directory string Absolute.
---@param name string
---@param content string
---@param is_public boolean? Its mode then follows the umask. Otherwise it is 0600.
---@return true?, string?, mjchanged.Code?
function files.publish(directory, name, content, is_public) end

---Replaces a regular file in one step and keeps its mode, or creates it. "refused" for a link.
---@param directory string Absolute.
---@param name string
---@param content string
---@return true?, string?, mjchanged.Code?
function files.replace(directory, name, content) end

---Makes `name` a symbolic link in one step. "unsupported" on a file system without links.
---@param directory string Absolute.
---@param name string
---@param target string
---@return true?, string?, mjchanged.Code?
function files.link(directory, name, target) end

---@param directory string Absolute.
---@param seconds number? How long to wait for another holder before "refused". The default is until an interrupt.
---@return mjchanged.Lock?, string?, mjchanged.Code?
function files.lock(directory, seconds) end
