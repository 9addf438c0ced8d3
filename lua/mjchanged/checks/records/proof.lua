--- Seeks proof that a record names a path which was declared when it was written. A record cannot
--- be mended, so a false regression would fail for ever: without proof there is none.
local evidence = require("mjchanged.records.evidence")
local failure = require("mjchanged.util.failure")
local lists = require("mjchanged.util.lists")
local once = require("mjchanged.util.once")
local remembering = require("mjchanged.checks.records.remembering")
local shapes = require("mjchanged.suggest.shapes")
local text = require("mjchanged.util.text")
local tree = require("mjchanged.checks.tree")

local MOST_PATHS_NAMED = 100
local UNREADABLE = "the declarations at its head cannot be read"

-- Compiling a commit's declarations is slow. So records that need other declarations than the last
-- compiled are put aside, to be judged in groups once they hold this many paths.
local MOST_PATHS_WAITING = 50000

---@class mjchanged.Verdict
---@field file mjchanged.Surveyed
---@field reason string? Why it is undetermined.
---@field count integer? How many paths make it a regression.
---@field paths string[]? The first of those.

---@class mjchanged.Proof
---@field regressions mjchanged.Verdict[]
---@field undetermined mjchanged.Verdict[]
---@field private ctx mjchanged.Context
---@field private heads table<string, mjchanged.Declarations|string> Or why there are none.
---@field private compiled mjchanged.Declarations?
---@field private generated_among mjchanged.Chooser? Goes by `compiled`. Absent where they could not be read.
---@field private waiting table<mjchanged.Declarations, { file: mjchanged.Surveyed, paths: string[] }[]>
---@field private paths_waiting integer
local Proof = {}
Proof.__index = Proof

---@param ctx mjchanged.Context
---@return mjchanged.Proof
function Proof.new(ctx)
  local proof = { ctx = ctx, regressions = {}, undetermined = {}, heads = {}, waiting = {}, paths_waiting = 0 }
  return setmetatable(proof, Proof)
end

---The manifest, the scope, the policy and the attribute files, with the directories that hold them.
---@type fun(declarations: mjchanged.Declarations, ctx: mjchanged.Context, more: string[]): mjchanged.Globset
local places_of = once(function(declarations, ctx, more)
  local globs = { ["**/.gitattributes"] = true }
  local files = { declarations.manifest, declarations.scope or "", declarations.policy or "" } ---@type string[]
  for _, path in ipairs(lists.append(files, more)) do
    while path ~= "" do
      globs[shapes.escape(path)], path = true, text.parent(path)
    end
  end
  return failure.check(ctx.globset(text.sorted_keys(globs)))
end)

---@type fun(ctx: mjchanged.Context): mjchanged.Globset
local places_today = once(function(ctx)
  return places_of(
    failure.check(ctx.declarations()),
    ctx,
    lists.filter(tree.beneath(ctx, ""), evidence.is_attribute_file)
  )
end)

---An edit to a declaration may not have been committed when the record was written.
---@param ctx mjchanged.Context
---@param at_head mjchanged.Declarations
---@param paths string[]
---@return boolean
local function lists_a_declaration(ctx, at_head, paths)
  local today = failure.check(ctx.declarations())
  local has_moved = at_head.manifest ~= today.manifest or at_head.scope ~= today.scope or at_head.policy ~= today.policy
  return #places_today(ctx):split(paths) > 0 or (has_moved and #places_of(at_head, ctx, {}):split(paths) > 0)
end

---@private
---@param head any
---@return mjchanged.Declarations|string declarations Or why there are none.
function Proof:declarations_at(head)
  if type(head) ~= "string" or #head < 7 or #head > 64 or not head:find("^[0-9a-f]+$") then
    return "it names no commit as its head"
  elseif not self.heads[head] then
    local declarations, _, code = self.ctx.declarations(head)
    self.heads[head] = declarations
      or code == "bad-revision" and "the commit at its head is not in this clone"
      or UNREADABLE
  end
  return self.heads[head]
end

---@param file mjchanged.Surveyed
---@param reason string
function Proof:leave_undetermined(file, reason)
  table.insert(self.undetermined, { file = file, reason = reason })
end

---Takes a record that was written since the classifier was deployed.
---@param file mjchanged.Surveyed
---@param record mjchanged.Record
---@param generated string[] The paths in it that are declared today.
function Proof:add(file, record, generated)
  local at_head = self:declarations_at(record.fields.head)
  if type(at_head) == "string" then
    self:leave_undetermined(file, at_head)
  elseif record.declarations_differ then
    self:leave_undetermined(file, "it says that the declarations in force differed from its head's")
  elseif lists_a_declaration(self.ctx, at_head, record.changed_files) then
    self:leave_undetermined(file, "it lists a file of declarations, which may have differed from its head's")
  elseif at_head == (self.compiled or at_head) then
    self:judge(at_head, file, generated)
  else
    self.waiting[at_head] = self.waiting[at_head] or {}
    table.insert(self.waiting[at_head], { file = file, paths = generated })
    self.paths_waiting = self.paths_waiting + #generated
    if self.paths_waiting > MOST_PATHS_WAITING then
      self:judge_waiting()
    end
  end
end

---@private
---@param at_head mjchanged.Declarations
---@param file mjchanged.Surveyed
---@param generated string[]
function Proof:judge(at_head, file, generated)
  if self.compiled ~= at_head then
    self.compiled, self.generated_among = at_head, nil
    if pcall(at_head.explain, at_head, "") then
      self.generated_among = remembering(function(paths)
        return (select(2, evidence.sift(at_head, paths)))
      end)
    end
  end
  local proven = self.generated_among and self.generated_among(generated)
  if not proven then
    self:leave_undetermined(file, UNREADABLE)
  elseif proven[1] then
    table.insert(self.regressions, { file = file, count = #proven, paths = lists.slice(proven, 1, MOST_PATHS_NAMED) })
  end
end

---@private
function Proof:judge_waiting()
  for at_head, group in pairs(self.waiting) do
    for _, record in ipairs(group) do
      self:judge(at_head, record.file, record.paths)
    end
  end
  self.waiting, self.paths_waiting = {}, 0
end

---Judges what is left, and puts the verdicts in the order of the stores' files.
function Proof:finish()
  self:judge_waiting()
  for _, verdicts in ipairs { self.regressions, self.undetermined } do
    table.sort(verdicts, function(a, b)
      return a.file.position < b.file.position
    end)
  end
end

return Proof
