--- Has git say what happened in each file: its count of lines, and if asked its diff.
local diff = require("mjchanged.patch.diff")
local failure = require("mjchanged.util.failure")
local lists = require("mjchanged.util.lists")
local quoting = require("mjchanged.util.quoting")

---@type table<string, mjchanged.Status>
local STATUSES = { A = "added", D = "deleted", M = "modified", T = "typechange" }

---Reads the entries of `--raw -z`, and then those of `--numstat -z`.
---@param listing string
---@param by_path table<string, mjchanged.ReviewFile>
local function read_listing(listing, by_path)
  local next_field = listing:gmatch("([^\0]*)\0") ---@type fun(): string
  for field in next_field do
    local letter = field:match("^:.* ([A-Z])[0-9]*$") ---@type string?
    if letter then
      local from = letter == "R" and next_field() or nil
      local file = by_path[next_field()] or {}
      file.status, file.from = from and "renamed" or file.status or STATUSES[letter], from or file.from
    else
      local added, removed, path = field:match("^([^\t]*)\t([^\t]*)\t(.*)$") ---@type string, string, string
      if path == "" then -- a rename, whose two names follow
        next_field()
        path = next_field()
      end
      local file = by_path[path] or {}
      file.added, file.removed, file.binary = math.tointeger(added), math.tointeger(removed), added == "-" or nil
    end
  end
end

---@param header string From "diff --git a/NAME b/NAME" to the first hunk.
---@return string path
local function path_in(header)
  local new_name = header:match("\nrename to ([^\n]*)") ---@type string?
  if new_name then
    return quoting.unquote(new_name) or new_name
  end
  local names = header:match("^diff %-%-git ([^\n]*)") ---@type string
  local second = names:sub(#names // 2 + 2)
  return (quoting.unquote(second) or second):sub(#"b/" + 1)
end

---Gives each file its hunks, after any lines that tell of a mode other than the usual one.
---@param patch string
---@param by_path table<string, mjchanged.ReviewFile>
local function read_patch(patch, by_path)
  local at = 1
  while at <= #patch do
    local part = patch:sub(at, patch:find("\ndiff --git ", at, true) or #patch)
    local header = part:sub(1, part:find("\n@@", 1, true) or #part)
    local file = by_path[path_in(header)] or {}
    for line in header:gmatch("%f[^\n][a-z ]+ mode [0-9]+\n") do
      if not line:find("file mode 100644") then
        file.patch = (file.patch or "") .. line
      end
    end
    if #part > #header then
      file.patch = (file.patch or "") .. part:sub(#header + 1) -- a change of type comes in two parts
    end
    at = at + #part
  end
end

---Where git cannot be run, the files keep their status and there is a warning.
---@param snapshot mjchanged.Snapshot
---@param changed mjchanged.Result For its `base` and `to`.
---@param files mjchanged.ReviewFile[]
---@param options { renames: boolean?, diff: boolean? }
---@return mjchanged.ReviewFile[] files Without the old name of each rename.
return function(snapshot, changed, files, options)
  local flags = { "--raw", "--numstat", "-z", "--submodule=short", options.renames and "-M" or "--no-renames" }
  if options.diff then
    flags[#flags + 1] = "--patch"
  end
  local changes = lists.map(files, function(file)
    return { path = file.path, from = file.from, status = file.status or "modified" }
  end)
  local chosen = { base = changed.base, to = changed.to, changes = changes }
  local made, cause = failure.catch(diff, snapshot, chosen, { flags = flags }) ---@type mjchanged.Diff?, string?
  if not made then
    snapshot.warnings:say("no lines are counted: %s", cause)
    return files
  end
  local by_path, is_old_name = {}, {} ---@type table<string, mjchanged.ReviewFile>, table<string, boolean>
  for _, file in ipairs(files) do
    by_path[file.path] = file
  end
  local listing_end = made.text:find("\0\0diff --git ", 1, true) or #made.text
  read_listing(made.text:sub(1, listing_end), by_path)
  read_patch(made.text:sub(listing_end + 2), by_path)
  for _, file in ipairs(files) do
    is_old_name[file.from or ""] = true
  end
  return lists.filter(files, function(file)
    return not (is_old_name[file.path] and file.status == "deleted")
  end)
end
