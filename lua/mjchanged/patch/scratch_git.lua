--- Runs git with an index in a temporary directory, so that nothing is written to the repository.
--- A failure is raised.
local failure = require("mjchanged.util.failure")
local internal = require("mjchanged")._internal
local lists = require("mjchanged.util.lists")
local quoting = require("mjchanged.util.quoting")

---@class mjchanged.ScratchGit
---@field refused table<string, boolean> The paths that git would not put in the index.
---@field private snapshot mjchanged.Snapshot
---@field private directory string
---@field private variables string[] They send git to `directory`. The first names the index, and of two alike the later holds.
---@field private settings string[]
local ScratchGit = {}
ScratchGit.__index = ScratchGit

-- Without these, git would act on the scratch index as if it were the real one.
local SETTINGS = {
  "core.hooksPath=/dev/null",
  "core.fsmonitor=",
  "core.splitIndex=false",
  "core.ignoreStat=false",
  "core.sparseCheckout=false",
  "diff.autoRefreshIndex=true",
}

-- The settings that reach a sealed git. They say how to read and compare files, and none names a program.
local HARMLESS = "core.attributesfile core.autocrlf core.eol core.filemode core.symlinks diff.algorithm"

---@param snapshot mjchanged.Snapshot The directory is removed when it closes.
---@return mjchanged.ScratchGit
function ScratchGit.new(snapshot)
  local scratch, directory, code = internal.process.scratch()
  snapshot:hold("scratch", failure.about("a temporary directory", scratch, directory, code and "io"))
  local self = { snapshot = snapshot, directory = directory, settings = lists.append({}, SETTINGS), refused = {} }
  -- The user's locale is put back, as a pager and a diff of words go by it.
  self.variables = { "GIT_INDEX_FILE=" .. directory .. "/index", "LC_ALL=" .. (os.getenv("LC_ALL") or "") }
  return setmetatable(self, ScratchGit)
end

---Gives git a git directory of its own, which shares only the objects and the attributes. It then reads no config
---file, so it knows of no monitor, filter, diff driver, hook or remote, whatever settings a later git may have.
function ScratchGit:seal()
  local own, common = self.directory .. "/git", self.snapshot.common_dir
  failure.about(own, internal.files.publish(own, "HEAD", "ref: refs/heads/none\n"))
  failure.about(own, internal.files.publish(own .. "/refs", ".keep", ""))
  failure.about(own, internal.files.link(own .. "/info", "attributes", common .. "/info/attributes"))
  lists.append(self.variables, { "GIT_DIR=" .. own, "GIT_OBJECT_DIRECTORY=" .. common .. "/objects" })
  lists.append(self.variables, { "GIT_CONFIG_GLOBAL=/dev/null", "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_COUNT=0" })
  for key in HARMLESS:gmatch("[^ ]+") do
    local value = self.snapshot.git:setting(key)
    if value then
      table.insert(self.settings, key .. "=" .. value)
    end
  end
end

---@private
---@param words string[]
---@return string[]
function ScratchGit:command(words)
  local command = { "git", "-C", self.snapshot.root }
  for _, setting in ipairs(self.settings) do
    lists.append(command, { "-c", setting })
  end
  return lists.append(command, words)
end

---@generic T
---@param value T?
---@param message string?
---@param code mjchanged.Code?
---@return T value
---@return string errors
local function check(value, message, code)
  if code == "missing" then
    message = "git is needed to show a diff, but git is not on the PATH"
  end
  return failure.check(value, message, code), message or ""
end

---@param words string[]
---@param input string?
---@param take fun(piece: string)? Gets the output as it comes.
---@return string output
---@return string errors
function ScratchGit:run(words, input, take)
  return check(self.snapshot.git:capture(self:command(words), self.variables, input or "", take))
end

---Lets git write to our own output, with its colour and its pager.
---@param words string[]
---@return integer exit_code
function ScratchGit:show(words)
  return (check(self.snapshot.git:show(self:command(words), self.variables)))
end

---@return string listing The real index, as `git ls-files -z --stage -v` prints it.
function ScratchGit:real_index()
  local command = { "git", "-C", self.snapshot.root, "ls-files", "-z", "--stage", "-v" }
  return (check(self.snapshot.git:capture(command, { table.unpack(self.variables, 2) }, "")))
end

---git passes over a name that it does not allow, such as "git~1". Those are added to `refused`.
---@param entries string[] All that the index is to hold, as `git update-index -z --index-info` reads them.
function ScratchGit:set_index(entries)
  os.remove(self.directory .. "/index")
  local _, errors = self:run({ "update-index", "-z", "--index-info" }, table.concat(entries))
  for path in errors:gmatch("Ignoring path ([^\n]*)") do
    self.refused[path] = true
  end
end

---Writes the index as a tree, which only the later commands of this object can read.
---@return string id
function ScratchGit:write_tree()
  local variables = lists.append({ table.unpack(self.variables) }, { "GIT_OBJECT_DIRECTORY=" .. self.directory })
  local command = self:command { "write-tree", "--missing-ok" }
  local id = check(self.snapshot.git:capture(command, variables, "")):sub(1, -2)
  local name = "GIT_ALTERNATE_OBJECT_DIRECTORIES"
  table.insert(self.variables, ("%s=%s:%s"):format(name, quoting.always(self.directory), os.getenv(name) or ""))
  return id
end

return ScratchGit
