-- fixtures/hosts/neovim.lua, in a headless Neovim.
local Agent = require("spec.support.agent")
local Repo = require("spec.support.repo")
local dkjson = require("dkjson")
local expect = require("spec.support.expect")
local lfs = require("lfs")
local shell = require("spec.support.shell")

-- Runs $COMMAND, opens the gate, waits for a list or a message, and prints both.
local DRIVER = [[
local messages, items = {}, {}
vim.notify = function(message) messages[#messages + 1] = message end
vim.cmd(vim.env.COMMAND)
vim.fn.writefile({}, vim.env.GATE)
assert(vim.wait(20000, function() return messages[1] or vim.fn.getqflist({ title = 0 }).title ~= "" end))
for i, item in ipairs(vim.fn.getqflist()) do
  items[i] = { item.bufnr > 0 and vim.api.nvim_buf_get_name(item.bufnr) or "", item.text }
end
io.stdout:write(vim.fn.json_encode { items = items, messages = messages })
]]

-- The real command, held back until $COMMAND has returned. So every spec fails if that waits for it.
local GATED = [[
#!/bin/sh
for _ in $(seq 200); do
  [ -e "$GATE" ] && PATH=${PATH#*:} exec mjchanged "$@"
  sleep 0.05
done
]]

local function edit(directory, command)
  local own = Repo.at(shell.directory()):write { mjchanged = GATED, ["driver.lua"] = DRIVER }
  own:sh("chmod +x mjchanged")
  local recipe = lfs.currentdir() .. "/fixtures/hosts/neovim.lua"
  local nvim = { "nvim", "--headless", "--clean", "-u", recipe, "-S", own.root .. "/driver.lua", "-c", "qall!" }
  local env = { COMMAND = command, GATE = own.root .. "/gate", PATH = own.root .. ":" .. os.getenv("PATH") }
  local result = shell.run(shell.join(nvim), { cwd = directory, env = env })
  return assert(dkjson.decode(result.out, 1, nil, nil), result.err)
end

describe("Neovim's :Work", function()
  local repo

  before_each(function()
    repo = Repo.new { "src/edited", "gone", "a.gen", [".gitattributes"] = "*.gen merge=derived\n" }
  end)

  it("lists the files that can be opened, whatever their names", function()
    repo:write({ "src/edited", "a.gen", "new/% #$HOME|é", "z\xe9" }):sh("rm gone")
    assert.same({
      items = {
        { repo.root .. "/new/% #$HOME|é", "untracked" },
        { repo.root .. "/src/edited", "modified" },
        { "", "untracked, with a name that is not UTF-8" },
      },
      messages = {},
    }, edit(repo.root, "Work"))
  end)

  it("takes the options of a list, in a subdirectory", function()
    repo:write({ "src/edited", "elsewhere" }):commit()
    local items = edit(repo.root .. "/src", "Work --since HEAD~").items
    assert.same({ { repo.root .. "/src/edited", "modified" } }, items)
  end)

  it("gives an empty list when there is no work", function()
    assert.same({ items = {}, messages = {} }, edit(repo:write({ "a.gen" }).root, "Work"))
  end)

  it("shows warnings and failures", function()
    expect.contains(edit(repo:write({ [Repo.SCOPE] = "out: [" }).root, "Work").messages[1], Repo.SCOPE)
    expect.contains(edit(repo.root, "Work --since nothing").messages[1], "bad revision 'nothing'")
  end)
end)

describe("Neovim's :Why", function()
  local repo

  local function why(command)
    return edit(shell.directory(), ("edit %s/%s | Why"):format(repo.root, command)).messages
  end

  setup(function()
    repo = Agent.repository()
    local agent = Agent.start(repo, "ann")
    agent:edit("a")
    agent:send("idle", { note = "Totals are in cents.\nSo is tax." })
    Agent.start(repo, "bob"):edit("b")
  end)

  it("shows the line's worker and note, from any directory", function()
    assert.same({ "ann\nTotals are in cents.\nSo is tax." }, why("a | call cursor(21, 1)"))
    assert.same({ "bob\nIt left no note." }, why("b | call cursor(21, 1)"))
    assert.same({ "No session wrote this line." }, why("a | call cursor(20, 1)"))
  end)

  it("says why it cannot answer", function()
    assert.same({ "mjchanged: save the file first" }, why("a | call append(0, 'new')"))
    assert.matches("^mjchanged: .*absent", why("absent")[1])
  end)
end)
