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
      { "cursor", "StrReplace", { path = "a b" } },
      { "cursor", "ApplyPatch", "*** Begin Patch\n*** Add File: a b\n+x\n*** End Patch" },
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
    assert.is_nil(read("claude-code", "after", { tool_name = "ListAgents" }))
    assert.is_nil(read("gemini-cli", "after", { tool_name = "invoke_agent" }))
  end)

  it("makes a read of a read tool's after-event, unless the answer would be dropped", function()
    for name, case in pairs {
      ["claude-code"] = { "Read", "file_path" },
      ["gemini-cli"] = { "read_file", "file_path" },
      ["copilot-cli"] = { "Read", "path" },
      cursor = { "Read", "path" },
    } do
      local options = read(name, "after", { tool_name = case[1], tool_input = { [case[2]] = "a" } })
      assert.same({ "read", { "a" } }, { options.event, options.paths })
      assert.is_nil(read(name, "after", { tool_name = case[1], tool_input = {} }))
    end
    local failed = { tool_name = "read_file", tool_input = { file_path = "a" }, tool_response = { error = {} } }
    assert.is_nil(read("gemini-cli", "after", failed))
    failed.tool_name = "replace"
    assert.is_true(read("gemini-cli", "after", failed).keep_notices)
    failed.tool_response.error = require("cjson").null
    assert.is_nil(read("gemini-cli", "after", failed).keep_notices)
  end)

  it("says that an edit has failed", function()
    for name, fields in pairs {
      ["claude-code"] = { tool_name = "Edit", hook_event_name = "PostToolUseFailure" },
      ["copilot-cli"] = { tool_name = "Edit", hook_event_name = "PostToolUseFailure" },
      cursor = { tool_name = "Write", hook_event_name = "postToolUseFailure" },
      ["gemini-cli"] = { tool_name = "replace", tool_response = { error = {} } },
    } do
      assert.is_true(read(name, "after", fields).failed)
      assert.is_nil(read(name, "after", { tool_name = fields.tool_name }).failed)
    end
  end)

  it("takes the model, and the closing message only from the end of a turn", function()
    for name, field in pairs {
      ["claude-code"] = "last_assistant_message",
      codex = "last_assistant_message",
      cursor = "text",
    } do
      local options = read(name, "idle", { model = "m", [field] = "Done." })
      assert.same({ "m", "Done." }, { options.model, options.note })
      assert.is_nil(read(name, "prompt", { [field] = "Done." }).note)
      options = read(name, "idle", { model = {}, [field] = 7 })
      assert.same({}, { options.model, options.note })
    end
  end)

  it("takes how long a tool ran, and the path that it really edited", function()
    assert.equal(1.5, read("claude-code", "after", { tool_name = "Bash", duration_ms = 1500 }).duration)
    for _, wrong in ipairs { -1, "1500", {} } do
      assert.is_nil(read("claude-code", "after", { tool_name = "Bash", duration_ms = wrong }).duration)
    end
    local fields = { tool_name = "replace", tool_input = { file_path = "a" }, tool_response = { returnDisplay = "" } }
    assert.is_nil(read("gemini-cli", "after", fields).edited)
    fields.tool_response.returnDisplay = { filePath = "/r/src/a" }
    local options = read("gemini-cli", "after", fields)
    assert.same({ { "a" }, { "/r/src/a" } }, { options.paths, options.edited })
  end)

  it("knows a call that the agent has moved to the background", function()
    local function is_moved(name, fields)
      fields.tool_name, fields.tool_input = "Bash", { command = "make" }
      return read(name, "after", fields).background
    end
    local still_running = "<command with shellId: 0 is still running after 30 seconds."
    assert.is_true(is_moved("claude-code", { tool_response = { backgroundTaskId = "t" } }))
    assert.is_false(is_moved("claude-code", { tool_response = { stdout = "backgroundTaskId" } }))
    assert.is_true(is_moved("copilot-cli", { tool_result = { text_result_for_llm = still_running } }))
    assert.is_true(is_moved("copilot-cli", { tool_result = { text_result_for_llm = "output\n" .. still_running } }))
    assert.is_false(is_moved("copilot-cli", { tool_result = { text_result_for_llm = "<shellId: 0 completed>" } }))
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
