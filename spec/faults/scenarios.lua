-- What allocation_host calls while allocations fail. A scenario may fail for want of memory, but
-- what it does answer must be right: it returns false where work has gone missing.
local name, root = arg[1], arg[2]

-- More may be listed, as when a declaration could not be read.
local function lists_work(files, work)
  local listed = " " .. table.concat(files, " ") .. " "
  for path in work:gmatch("%S+") do
    if not listed:find(" " .. path .. " ", 1, true) then
      return false
    end
  end
  return true
end

local DIRTY = ".ai/manifest.yaml moved new/nested/ new/work outside.md was.map/"

local function changed(backend)
  local repo <close> = assert(require("mjchanged").open(root, { backend = backend }))
  local at_head <close> = assert(repo:classifier { at = "HEAD" })
  local files = assert(repo:changed { since = "HEAD~" }).files
  return lists_work(files, DIRTY .. " lib/a old") and assert(at_head:explain("gen/"))[1] ~= nil
end

-- For an answer that must be exactly the one that a run with no failure gives.
local function unchanged(answer)
  local expected = answer()
  return function()
    return answer() == expected
  end
end

local function choices()
  local repo <close> = assert(require("mjchanged").open(root .. "/lib"))
  local paths = { root .. "/new", "../mov*", ":!../gen", "../*.md" }
  local dirty = assert(repo:changed { paths = paths }).files
  local staged = assert(repo:changed { staged = true }).changes[1]
  local range = assert(repo:changed { since = "start", to = "HEAD" }).files
  return lists_work(dirty, "moved new/nested/ new/work outside.md")
    and #dirty == 4
    and staged.from == "old"
    and table.concat(range, " ") == "lib/a"
end

local function history_facts(backend)
  local mj = require("mjchanged")
  local repo <close> = assert(mj.open(root, { backend = backend }))
  local snapshot <close> = assert(mj._internal.snapshot(repo))
  local aside = assert(snapshot:resolve("aside"))
  return table.concat({
    #assert(snapshot:moves()),
    assert(snapshot:parents(aside))[1],
    assert(snapshot:merge_base(aside, "HEAD")),
    #assert(snapshot:diff("start", "HEAD")),
    assert(snapshot:side("HEAD", "lib/a")),
    assert(snapshot:read("HEAD", "lib/a", 4)),
    assert(assert(snapshot:hash { "dos" }).dos),
    #assert(snapshot:branches()),
    #assert(snapshot:status { staged = true }),
  }, " ")
end

local SCENARIOS = {
  matching = function()
    local mj = require("mjchanged")
    local set <close> = assert(mj.globset { "a/**/[bc]*.d", "**/e" })
    local classifier = assert(assert(mj.open(root)):classifier())
    return assert(set:split { "a/x/b.d", "f" })[1] == "a/x/b.d"
      and #assert(classifier:rules()) > 5
      and lists_work(
        assert(classifier:classify { "moved", "e\u{301}", "new/work", "a/outside.md" }).files,
        "moved e\u{301} new/work a/outside.md"
      )
  end,
  native = function()
    return changed("native")
  end,
  command = function()
    return changed("command")
  end,
  choices = choices,
  write = function()
    local ws <close> = assert(require("mjchanged.workspace").open(root))
    return lists_work(assert(ws:write("checkpoint", { body = "a\r\n" })).changed.files, DIRTY)
  end,
  session = function()
    local ws <close> = assert(require("mjchanged.workspace").open(root, { extensions = false }))
    return lists_work(assert(ws:changed { session = true }).files, "moved new/work outside.md")
  end,
  suggest = function()
    local ws <close> = assert(require("mjchanged.workspace").open(root, { extensions = false }))
    local rules = assert(ws:suggest { files = { "moved" } }).rules
    -- It may miss a file that it could not read, but no rule may cover the work beside them.
    for _, rule in ipairs(assert(ws:suggest()).rules) do
      if not rule.pattern:find("^%.a/[bcd]%.pb%.go$") then
        return false
      end
    end
    return #rules == 1 and rules[1].pattern == "moved"
  end,
  doctor = function()
    local ws <close> = assert(require("mjchanged.workspace").open(root, { extensions = false }))
    local diagnosis = assert(ws:doctor())
    for _, finding in ipairs(diagnosis.findings) do
      if finding.message:find("memory") or finding.message:find("cannot be read") then
        return true -- it has said what it could not do
      end
    end
    return diagnosis.records.regressions == 1
  end,
}

local EXACT = {
  native_history = function()
    return history_facts("native")
  end,
  command_history = function()
    return history_facts("command")
  end,
}

-- The Lua modules are loaded by a first run, so that the sweep is not one of Lua's compiler.
local scenario = SCENARIOS[name] or unchanged(EXACT[name])
if name == "write" or name == "suggest" or name == "session" or name == "doctor" then
  assert(scenario())
end
collectgarbage()
return scenario
