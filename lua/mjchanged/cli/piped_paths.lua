--- Paths from standard input, a batch at a time, in whatever shape people pipe them in.
local failure = require("mjchanged.util.failure")
local internal = require("mjchanged")._internal
local lists = require("mjchanged.util.lists")
local output = require("mjchanged.cli.output")
local quoting = require("mjchanged.util.quoting")
local text = require("mjchanged.util.text")

-- Enough to get past a heading or a commit message, and too few to slow a long input.
local LINES_TO_EXAMINE = 100

local STATUS_FORMS = {
  "^[ MTADRCU?!][ MTADRCU?!] [^ ]", -- status --short
  "^[12u] [.MTADRCU][.MTADRCU] [NS]", -- status --porcelain=v2
  "^%? .",
  "^\t[a-z ]+:  ", -- plain status
  "^[MTADRCU?][0-9]*\t.", -- diff --name-status
  "^[MTADRCU][0-9]*$", -- the same with -z
  "^:[0-7]+ [0-7]+ ", -- diff --raw
  "^[-0-9]+\t[-0-9]+\t", -- diff --numstat
}

---No rule covers a line that has git's status letters before its path, so all of it would pass for work.
---@param root string
---@param paths string[]
---@return mjchanged.Warning?
local function find_status_line(root, paths)
  for _, path in ipairs(paths) do
    local line = path:gsub("\27%[[0-9;]*m", "")
    if text.matches_any(line, STATUS_FORMS) and not internal.files.kind(root .. "/" .. line) then
      local message = "the input line %s looks like git's status output, not a path, so it is not filtered: "
        .. "use 'git diff --name-only', or 'mjchanged list --name-status'"
      return { message = message:format(quoting.always(line:sub(1, 200))) }
    end
  end
  return nil
end

---@param line string
---@param nul boolean?
---@return string? path
local function path_of(line, nul)
  if not nul then
    line = line:sub(-1) == "\r" and line:sub(1, -2) or line
    local unquoted, rest = quoting.unquote(line)
    if unquoted and rest == "" then
      line = unquoted
    elseif not line:find("[^ \t]") then
      return nil
    end
  end
  local at = 1
  while line:find("^%./+[^/]", at) do
    at = line:match("^%./+()", at) ---@type integer
  end
  return line ~= "" and line:sub(at) or nil
end

---@param input string
---@param terminator string
---@return string[] paths
---@return boolean plain None of them needs quoting.
---@return string rest What follows the last terminator.
local function paths_of(input, terminator)
  local paths = {} ---@type string[]
  local at = internal.text.plain_lines(paths, input, 1, terminator)
  local stop = input:find(terminator, at, true)
  local plain = not stop
  while stop do
    paths[#paths + 1] = path_of(input:sub(at, stop - 1), terminator == "\0")
    at = internal.text.plain_lines(paths, input, stop + 1, terminator)
    stop = input:find(terminator, at, true)
  end
  return paths, plain, input:sub(at)
end

---@return string chunk Empty at the end.
local function read_chunk()
  return failure.about("standard input", internal.system.read_input())
end

---UTF-16 cannot be cut at a byte, so that alone is read whole.
---@param chunk string
---@return string chunk
local function decode_start(chunk)
  if not chunk:find("^\xff\xfe") and not chunk:find("^\xfe\xff") then
    return (chunk:gsub("^\xef\xbb\xbf", ""))
  end
  local chunks = { chunk }
  repeat
    chunks[#chunks + 1] = read_chunk()
  until chunks[#chunks] == ""
  return failure.about("standard input", internal.text.decode(table.concat(chunks)))
end

---@param root string
---@param nul boolean? Paths end in NUL, and are not quoted.
---@param take fun(paths: string[], plain: boolean)
---@return mjchanged.Warning? warning
return function(root, nul, take)
  if internal.system.is_terminal(0) then
    output.note("reading paths from the terminal; end them with Ctrl-D")
  end
  local terminator = nul and "\0" or "\n"
  local pending, first = {}, {} ---@type string[], string[] The start of a line, and the paths to examine.
  ---@param chunk string
  local function add(chunk)
    if not nul and chunk:find("\0", 1, true) then
      failure.raise("usage", "standard input holds a NUL byte: give -z for paths that end in one")
    end
    pending[#pending + 1] = chunk
    if chunk:find(terminator, 1, true) then
      local paths, plain, rest = paths_of(table.concat(pending), terminator)
      pending = { rest }
      lists.append(first, lists.slice(paths, 1, LINES_TO_EXAMINE - #first))
      take(paths, plain)
    end
  end
  local chunk = read_chunk()
  add(nul and chunk or decode_start(chunk))
  while chunk ~= "" do
    chunk = read_chunk()
    add(chunk)
  end
  if nul and table.concat(pending):sub(-1) == "\n" then -- as one path, all its lines could be excluded together
    failure.raise("usage", "standard input ends in a newline, not a NUL: leave out -z for paths on lines")
  end
  add(terminator)
  return find_status_line(root, first)
end
