-- What the one reader makes of each agent's events.
local event = require("mjchanged.agents.event")

local function read(name, moment, fields)
  fields.session_id, fields.conversation_id = "key", "talk"
  return event.read(event.sender(name, fields), moment, fields)
end

local function call(name, tool, input)
  return read(name, "before", { tool_name = tool, tool_input = input })
end

describe("the reader of events", function()
  it("keeps only the key, the call's id and its paths", function()
    local fields = { tool_name = "Write", tool_use_id = "t1", tool_input = { file_path = "/r/a", content = "secret" } }
    assert.same({ event = "after", key = "key", call = "t1", paths = { "/r/a" } }, read("claude-code", "after", fields))
    assert.same({ event = "prompt", key = "talk" }, read("cursor", "prompt", { prompt = "secret" }))
  end)

  it("finds the path of each agent's edit tools", function()
    for _, case in ipairs {
      { "claude-code", "Edit", { file_path = "a b" } },
      { "claude-code", "NotebookEdit", { notebook_path = "a b" } },
      { "gemini-cli", "replace", { file_path = "a b" } },
      { "copilot-cli", "Write", { path = "a b" } },
      { "copilot-cli", "Edit", "*** Begin Patch\n*** Update File: a b\n@@\n-x\n*** End Patch" },
      { "cursor", "Delete", { file_path = "a b" } },
    } do
      assert.same({ "a b" }, call(table.unpack(case)).paths, case[2])
    end
  end)

  it("finds every path of a patch, both of a move, and none in its content", function()
    local lines = {
      "*** Begin Patch",
      "*** Add File: new one",
      "+*** Add File: added text",
      "*** Update File: old",
      "*** Move to: /r/moved ",
      "@@",
      " *** Delete File: context",
      "*** End of File",
      "*** Delete File: gone",
      "*** End Patch",
    }
    for _, line_end in ipairs { "\n", "\r\n" } do
      local paths = call("codex", "apply_patch", { command = table.concat(lines, line_end) }).paths
      assert.same({ "new one", "old", "/r/moved", "gone" }, paths)
    end
  end)

  it("takes an unknown tool, and an edit whose path cannot be read, for a shell", function()
    for _, case in ipairs {
      { "claude-code", "mcp__files__write", { file_path = "a" } },
      { "claude-code", "Write", { file_path = 7 } },
      { "claude-code", "Write", { file_path = "a\0b" } },
      { "claude-code", "Write" },
      { "claude-code" },
      { "codex", "apply_patch", { command = "no patch" } },
      { "copilot-cli", "Edit", "no patch" },
      { "codex", "apply_patch", { command = "*** Begin Patch\n*** End Patch" } },
    } do
      assert.is_nil(call(case[1], case[2], case[3]).paths)
    end
  end)

  it("passes over the tools that only read", function()
    assert.is_nil(call("claude-code", "Read", { file_path = "a" }))
    assert.is_nil(call("gemini-cli", "read_file", { file_path = "a" }))
  end)

  it("knows a background call by its tool's flag", function()
    assert.is_true(call("claude-code", "Bash", { command = "make", run_in_background = true }).background)
    assert.is_false(call("claude-code", "Bash", { command = "make", run_in_background = false }).background)
    assert.is_true(call("gemini-cli", "run_shell_command", { command = "make", is_background = true }).background)
    assert.is_true(call("copilot-cli", "Bash", { command = "make", mode = "async" }).background)
    assert.is_false(call("copilot-cli", "Bash", { command = "make", mode = "sync" }).background)
  end)

  it("knows a background call by a lone &", function()
    for command, expected in pairs {
      ["make &"] = true,
      ["make& ls"] = true,
      ["(make >log 2>&1 &)"] = true,
      ["a && b &\nc"] = true,
      ["sh -c 'make &'"] = true,
      ["# don't wait\nmake & echo 'started'"] = true,
      ["cat <<EOF >a\nit's\nEOF\nmake & echo 'started'"] = true,
      ["cat <<EOF >a &\ntext\nEOF"] = true,
      ["a && b"] = false,
      ["a 2>&1 |& b &>log <&-"] = false,
      ['git commit -m "this & that\'s"'] = false,
      ["curl 'h?a=1&b=2' h?c=1\\&d=2"] = false,
      ["cat >a.c <<-'END'\nf(&x);\n\tEND"] = false,
      ['git commit -m "$(cat <<\'EOF\'\nSay "a & b"\nEOF\n)"'] = false,
    } do
      assert.equal(expected, call("codex", "Bash", { command = command }).background, command)
    end
  end)
end)
