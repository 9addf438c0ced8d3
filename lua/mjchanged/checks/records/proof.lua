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

-- Compiling a commit's declarations is slow. So records are put aside until they hold this many paths, and
-- are then judged in groups that need the same ones.
local MOST_PATHS_WAITING = 50000

---@class mjchanged.Proof
---@field private ctx mjchanged.Context
---@field private heads table<string, mjchanged.Declarations|string> Or why there are none.
---@field private waiting table<mjchanged.Declarations, table<mjchanged.Surveyed, string[]>>
---@field private paths_waiting integer
local Proof = {}
Proof.__index = Proof

---@param ctx mjchanged.Context
---@return mjchanged.Proof
function Proof.new(ctx)
  return setmetatable({ ctx = ctx, heads = {}, waiting = {}, paths_waiting = 0 }, Proof)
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

---Takes a record that was written since the classifier was deployed. Its verdict is final after `judge`.
---@param file mjchanged.Surveyed
---@param record mjchanged.Record
---@param generated string[] The paths in it that are declared today.
function Proof:add(file, record, generated)
  local at_head = self:declarations_at(record.fields.head)
  file.verdict = "undetermined"
  if type(at_head) == "string" then
    file.reason = at_head
  elseif record.declarations_differ then
    file.reason = "it says that the declarations in force differed from its head's"
  elseif lists_a_declaration(self.ctx, at_head, record.changed_files) then
    file.reason = "it lists a file of declarations, which may have differed from its head's"
  else
    self.waiting[at_head] = self.waiting[at_head] or {}
    self.waiting[at_head][file], self.paths_waiting = generated, self.paths_waiting + #generated
    if self.paths_waiting > MOST_PATHS_WAITING then
      self:judge()
    end
  end
end

---Judges the records that have been put aside.
function Proof:judge()
  for at_head, group in pairs(self.waiting) do
    local is_readable = pcall(at_head.explain, at_head, "")
    local generated_among = remembering(function(paths)
      return (select(2, evidence.sift(at_head, paths)))
    end)
    for file, generated in pairs(group) do
      local proven = is_readable and generated_among(generated)
      if not proven then
        file.reason = UNREADABLE
      elseif proven[1] then
        file.verdict, file.proven, file.examples = "regressions", #proven, lists.slice(proven, 1, MOST_PATHS_NAMED)
      else
        file.verdict = "declared_later"
      end
    end
  end
  self.waiting, self.paths_waiting = {}, 0
end

return Proof
