-- The end of a transcript, in the shapes that Gemini CLI and Copilot CLI write.
local dkjson = require("dkjson")
local read = require("mjchanged.agents.transcript")
local shell = require("spec.support.shell")

local GEMINI = require("mjchanged.agents.gemini_cli").transcript
local COPILOT = require("mjchanged.agents.copilot_cli").transcript

local function lines(entries)
  local encoded = {}
  for i, entry in ipairs(entries) do
    encoded[i] = dkjson.encode(entry) .. "\n"
  end
  return table.concat(encoded)
end

local function saved(text)
  local path = shell.directory() .. "/transcript"
  shell.write(path, text)
  return path
end

local function gemini(content)
  return { type = "gemini", content = content, model = "m" }
end

local function copilot(content)
  return { type = "assistant.message", data = { content = content, model = "m" } }
end

local STOP = { type = "hook.start", data = { hookType = "agentStop" } }

describe("a transcript", function()
  it("gives the model and its last message, however its lines end", function()
    local text = lines { gemini("Next, a test."), { type = "user" }, gemini("Done,\né."), { ["$set"] = {} } }
    for _, form in ipairs { text, text:gsub("\n", "\r\n"), text:gsub("\n[^\n]*\n$", "") .. "" } do
      assert.same({ "m", "Done,\né." }, { read(GEMINI, saved(form)) })
    end
    assert.same({ "m", "Done." }, { read(COPILOT, saved(lines { copilot("Next."), copilot("Done."), STOP })) })
  end)

  it("never gives an earlier turn's message", function()
    assert.same({}, { read(GEMINI, saved(lines { gemini("Done."), { type = "user" } })) })
    assert.same({}, { read(COPILOT, saved(lines { copilot("Done."), STOP, { type = "user.message" } })) })
  end)

  it("gives no earlier message in place of one that is unfinished or unreadable", function()
    for _, last in ipairs { '{"type": "gem', '{"type": "gemini", "content": "\\ud83d"}\n' } do
      assert.same({}, { read(GEMINI, saved(lines { gemini("Next, a test.") } .. last)) })
    end
  end)

  it("is waited for where the closing message comes late, and no earlier one is taken for it", function()
    local path = saved(lines { copilot("Next, a test.") })
    assert.same({}, { read(COPILOT, path) })
    local looks, open = 0, io.open
    local _ <close> = setmetatable({}, {
      __close = function()
        rawset(io, "open", open)
      end,
    })
    rawset(io, "open", function(...)
      looks = looks + 1
      if looks == 2 then
        assert(open(path, "a")):write(lines { copilot("Done."), STOP }):close()
      end
      return open(...)
    end)
    assert.same({ "m", "Done." }, { read(COPILOT, path) })
  end)

  it("is read only at its end", function()
    local path = saved(lines { gemini("First.") })
    shell.must("truncate -s 64G " .. path)
    assert.same({}, { read(GEMINI, path) })
    assert(io.open(path, "a")):write("\n", lines { gemini("Done.") }):close()
    assert.same({ "m", "Done." }, { read(GEMINI, path) })
    os.remove(path)
  end)

  it("gives nothing where it is missing, is no file, or has another format", function()
    local directory = shell.directory()
    shell.must("mkfifo pipe", { cwd = directory })
    for _, path in ipairs {
      directory .. "/missing",
      directory .. "/pipe",
      directory,
      saved("") .. "\0",
      "",
      saved(""),
      saved('[\n  {\n    "type": "gemini"\n  }\n]\n7\nnull\n"text"\n'),
      saved(lines { { type = "gemini", content = { { text = "parts" } }, model = 7 } }),
      saved(("["):rep(1 << 20)),
    } do
      assert.same({}, { read(GEMINI, path) }, path)
    end
  end)
end)
