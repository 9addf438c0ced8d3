--- The letters for a change's status, in `--diff-filter` and `--name-status`.
local failure = require("mjchanged.util.failure")
local lists = require("mjchanged.util.lists")
local output = require("mjchanged.cli.output")
local quoting = require("mjchanged.util.quoting")

local statuses = {}

---@type table<mjchanged.Status, string>
local LETTERS = {
  added = "A",
  modified = "M",
  deleted = "D",
  renamed = "R",
  typechange = "T",
  conflicted = "U",
  untracked = "?",
}

-- git has these too. No change here has one, but filters such as ACMR are too common to refuse.
local UNUSED_LETTERS = "CXBcxb"

---@param letters string
---@return table<mjchanged.Status, boolean> wanted
function statuses.read_filter(letters)
  local unknown = letters:gsub("[" .. UNUSED_LETTERS .. "]", ""):match("[^AMDRTU?amdrtu][\x80-\xbf]*") ---@type string?
  if not unknown and not letters:find("[AMDRTU?]") then
    unknown = letters:match("[A-Z]") -- an unused letter alone would select nothing
  end
  if unknown then
    failure.raise("usage", "--diff-filter: no status has the letter '%s'; use A M D R T U ?", unknown)
  end
  local wanted = {} ---@type table<mjchanged.Status, boolean>
  for status, letter in pairs(LETTERS) do
    local is_taken = not letters:find("[A-Z?]") or letters:find(letter, 1, true) ~= nil
    wanted[status] = is_taken and (letter == "?" or not letters:find(letter:lower(), 1, true))
  end
  return wanted
end

---@param result mjchanged.Result
---@param wanted table<mjchanged.Status, boolean>
function statuses.keep_only(result, wanted)
  result.changes = lists.filter(result.changes, function(change)
    return wanted[change.status]
  end)
  result.files = lists.pluck(result.changes, "path")
end

---@param changes mjchanged.Change[]
---@param nul boolean? End each field in a NUL, as git does, and quote none.
function statuses.print(changes, nul)
  local show = nul and tostring or quoting.path
  local between, last = nul and "\0" or "\t", nul and "\0" or "\n"
  for _, change in ipairs(changes) do
    -- A reader takes a second name only after an R, though a rename that was then deleted has one too.
    local from = change.status == "renamed" and show(change.from) .. between or ""
    output.write(LETTERS[change.status], between, from, show(change.path), last)
  end
end

return statuses
