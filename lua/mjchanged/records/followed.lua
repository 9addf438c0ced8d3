--- The comments that only a followed session's record has. Those that are about a path give its place,
--- from 1, among the listed paths and then the hand-edited ones.
local lists = require("mjchanged.util.lists")
local once = require("mjchanged.util.once")
local text = require("mjchanged.util.text")

local followed = {}

---@class mjchanged.RecordedRun: mjchanged.Run
---@field uncertain boolean?
---@field record mjchanged.Record? Set by whoever matches it.

---@alias mjchanged.RecordedNote { text: string, paths: string[] }

---@alias mjchanged.NamedCommit { id: string, author_time: integer }

---@class mjchanged.FollowedFacts
---@field conversation string?
---@field model string?
---@field uncertain string[]
---@field hand_edited string[]
---@field notes mjchanged.RecordedNote[] Oldest first. They are the body.
---@field runs table<string, mjchanged.RecordedRun[]>? By path.
---@field named mjchanged.NamedCommit[]? The commits that a late record is for.
---@field explains string[]? The names of the records that a late note is for.

---The comments that may come more than once.
followed.REPEATED = lists.set { "uncertain", "hand_edited", "lines", "note", "commit", "explains" }

---All the paths that a record names, in the order in which its comments number them.
---@param files string[]
---@param hand_edited string[]
---@return string[]
function followed.paths(files, hand_edited)
  return hand_edited[1] and lists.append(lists.slice(files, 1), hand_edited) or files
end

-- Prettier would rewrite a note that is more than plain prose, and so fail a check of the repository.
local AS_IT_IS = { "<!-- prettier-ignore-start -->\n\n", "\n<!-- prettier-ignore-end -->\n" }
local MARKUP = { "[*_`|<[\\&~\t]", "  ", "\n\n\n", "^[^A-Za-z]", "\n[^A-Za-z\n]" }

---@param notes mjchanged.RecordedNote[]
---@return string
local function joined(notes)
  return notes[1] and table.concat(lists.pluck(notes, "text"), "\n\n") .. "\n" or ""
end

---@param notes mjchanged.RecordedNote[]
---@return string
function followed.body(notes)
  local body = joined(notes)
  return text.matches_any(body, MARKUP) and AS_IT_IS[1] .. body .. AS_IT_IS[2] or body
end

---@param run mjchanged.RecordedRun
---@return string
local function word_of(run)
  return run.at .. (run.uncertain and "?" or ":") .. run.before .. run.lines .. run.after
end

---@param files string[]
---@param facts mjchanged.FollowedFacts
---@param scalar fun(value: string): string
---@return string lines
function followed.comments(files, facts, scalar)
  local lines, place_of = { "followed", "conversation: " .. facts.conversation }, {} ---@type string[], table<string, integer>
  lines[#lines + 1] = facts.model and "model: " .. scalar(facts.model)
  for _, name in ipairs { "uncertain", "hand_edited", "explains" } do
    local values = facts[name] or {} ---@type string[]
    for _, value in ipairs(values) do
      lines[#lines + 1] = name .. ": " .. scalar(value)
    end
  end
  for _, commit in ipairs(facts.named or {}) do
    lines[#lines + 1] = ("commit: %s %d"):format(commit.id, commit.author_time)
  end
  local paths = followed.paths(files, facts.hand_edited)
  for place, path in ipairs(paths) do
    local runs = facts.runs and facts.runs[path] or {}
    place_of[path] = place
    lines[#lines + 1] = runs[1] and ("lines: %d "):format(place) .. table.concat(lists.map(runs, word_of), " ")
  end
  local is_plain = #facts.notes == 1 and #facts.notes[1].paths >= #paths
  for _, note in ipairs(is_plain and {} or facts.notes) do
    local numbers = { text.line_at(note.text, #note.text + 1) }
    for _, path in ipairs(note.paths) do
      numbers[#numbers + 1] = place_of[path]
    end
    lines[#lines + 1] = "note: " .. table.concat(numbers, " ")
  end
  return "# " .. table.concat(lines, "\n# ") .. "\n"
end

---Where the counts of lines do not fit the body, as after an edit, all of it is one note about every path.
---@param body string
---@param comments string[] Each has a note's count of lines, and then the places of its paths.
---@param paths string[]
---@return mjchanged.RecordedNote[]
local function read_notes(body, comments, paths)
  local notes, next_line = {}, body:gmatch("([^\n]*)\n") ---@type mjchanged.RecordedNote[], fun(): string?
  for i, comment in ipairs(comments) do
    local next_number, lines, about = comment:gmatch("%d+"), {}, {} ---@type fun(): string?, string[], string[]
    local count = tonumber(next_number() or 0)
    for line in next_line do
      if #lines == count then
        break -- at the blank line that ends it
      end
      table.insert(lines, line)
    end
    for place in next_number do
      about[#about + 1] = paths[tonumber(place)] ---@type string?
    end
    notes[i] = { text = table.concat(lines, "\n"), paths = about }
  end
  if joined(notes) == body then
    return notes
  end
  return body:find("[^ \t\n]") and { { text = body:match("^.*[^ \t\n]"), paths = paths } } or {}
end

---@param record mjchanged.Record It gets the fields of a followed session's.
---@param said table<string, any> Its comments, by name.
function followed.read(record, said)
  record.followed, record.waiting, record.left, record.prints = true, false, said.left, said.lines
  record.conversation, record.model = text.given(said.conversation), text.given(said.model)
  record.uncertain, record.hand_edited, record.explains = said.uncertain or {}, said.hand_edited or {}, said.explains
  if text.starts(record.body, AS_IT_IS[1]) and record.body:sub(-#AS_IT_IS[2]) == AS_IT_IS[2] then
    record.body = record.body:sub(#AS_IT_IS[1] + 1, -#AS_IT_IS[2] - 1)
  end
  local paths = followed.paths(record.changed_files, record.hand_edited)
  record.notes = read_notes(record.body, said.note or {}, paths)
  record.named = said.commit
    and lists.map(said.commit --[[@as string[] ]], function(comment)
      local id, seconds = comment:match("^(%x+) (%d+)$") ---@type string?, string?
      return { id = id or "", author_time = math.tointeger(seconds) or -1 }
    end)
end

local RUN = "^([1-9]%d?%d?%d?%d?%d?%d?)([:?])(....)([A-Za-z0-9_-]+)(....)$"

---@param print string
---@return boolean
local function is_neighbour(print)
  return print == "...." or not print:find("[^A-Za-z0-9_-]")
end

---@param record mjchanged.Record
---@param only string? The one path that is wanted.
---@return table<string, mjchanged.RecordedRun[]>|false by_path False where its fingerprints are broken.
function followed.read_runs(record, only)
  local by_path = {} ---@type table<string, mjchanged.RecordedRun[]>
  local paths = record.prints and followed.paths(record.changed_files, record.hand_edited) or {}
  local comments = record.prints or {} ---@type string[]
  for _, comment in ipairs(comments) do
    local place, words = comment:match("^(%d+) (.+)$") ---@type string?, string
    local path = place and paths[tonumber(place)]
    if not path then
      return false
    end
    for word in (path == (only or path) and words or ""):gmatch("[^ ]+") do
      local at, mark, before, lines, after = word:match(RUN) ---@type string?, string, string, string, string
      if not at or #lines % 4 ~= 0 or not (is_neighbour(before) and is_neighbour(after)) then
        return false
      end
      local run = { at = tonumber(at, 10), before = before, lines = lines, after = after }
      run.uncertain = mark == "?" or nil
      lists.add_under(by_path, path, run)
    end
  end
  return by_path
end

followed.runs = once(followed.read_runs)

return followed
