--- Finds the whole rebase that an entry of HEAD's reflog is part of.
local commits = require("mjchanged.work.commits")
local reflog = require("mjchanged.work.reflog")
local text = require("mjchanged.util.text")

---@class mjchanged.Rebase
---@field original string? The tip that it replaces.
---@field onto string?
---@field last integer The index of its last entry.
---@field is_finished boolean It was not aborted, and is not still under way.

---JGit starts a rebase with a plain checkout.
---@param log mjchanged.ReflogEntry[]
---@param index integer
---@return integer?
local function find_first(log, index)
  for i = index, 1, -1 do
    local kind = reflog.kind_of(log[i].message)
    if kind == "rebase-start" or (kind == "checkout" and text.starts(log[i + 1].message, "rebase")) then
      return i
    elseif i < index and (kind == "rebase-finish" or kind == "rebase-abort") then
      return nil
    end
  end
  return nil
end

---Git logs no finish for the rebase of a detached HEAD, so that ends at its last step.
---@param log mjchanged.ReflogEntry[]
---@param index integer
---@return integer
local function find_last(log, index)
  local last = index
  for i = index, #log do
    local kind = reflog.kind_of(log[i].message)
    if kind == "rebase-finish" or kind == "rebase-abort" then
      return i
    elseif kind == "checkout" or (kind == "rebase-start" and i > index) then
      break
    elseif kind == "rebase-step" then
      last = i
    end
  end
  return last
end

---`git rebase UPSTREAM BRANCH` may start on another branch than the one that it replaces. That one's
---own log has its old tip. If it has been deleted since, the tip is where HEAD last left it.
---@param snapshot mjchanged.Snapshot
---@param log mjchanged.ReflogEntry[]
---@param first integer
---@param last integer
---@return string?
local function find_original(snapshot, log, first, last)
  local branch = log[last].message:match(": returning to refs/heads/(%S+)$") ---@type string?
  if not branch then
    return log[first].from
  end
  for _, entry in ipairs(reflog.read(snapshot, "refs/heads/" .. branch)) do
    if entry.to == log[last].to and entry.time >= log[first].time then
      return entry.from
    end
  end
  for i = first - 1, 1, -1 do
    local left, entered = log[i].message:match("^checkout: moving from (%S+) to (%S+)$") ---@type string?, string?
    if (entered or log[i].message:match("returning to refs/heads/(%S+)$")) == branch then
      break -- HEAD came to the branch and stayed, so the rebase started on it
    elseif left == branch then
      return log[i].from
    end
  end
  return log[first].from
end

---@param snapshot mjchanged.Snapshot
---@param log mjchanged.ReflogEntry[]
---@param index integer
---@return mjchanged.Rebase? rebase Nil where its start is not in the log.
return function(snapshot, log, index)
  local first, last = find_first(log, index), find_last(log, index)
  if not first then
    return nil
  end
  local ending = reflog.kind_of(log[last].message)
  return {
    original = find_original(snapshot, log, first, last),
    onto = log[first].to,
    last = last,
    is_finished = ending == "rebase-finish" or (ending ~= "rebase-abort" and not commits.is_rebasing(snapshot)),
  }
end
