-- The editor of the agents' settings, on texts as people keep them.
local agent = require("mjchanged.agents.claude_code")
local dkjson = require("dkjson")
local expect = require("spec.support.expect")
local failure = require("mjchanged.util.failure")
local random = require("spec.support.random")
local saved = require("spec.support.saved")
local settings = require("mjchanged.agents.settings")
local shell = require("spec.support.shell")

local function add(text)
  return (settings.edit(agent, "", { keeps = true, is_given = false }).apply(text))
end

local function remove(text)
  return (settings.edit(agent, "").apply(text))
end

-- Reads with a strict library, once the comments that these specs write are out.
local function decode(text)
  return require("cjson").decode((text:gsub("^\u{feff}", ""):gsub("// [^\n]*", ""):gsub("/%*.-%*/", "")))
end

local OURS = decode(add("")).hooks

-- The hook is added to each event, all else stays byte for byte, and taking it out gives the text back.
local function check(text)
  local added, expected = add(text), decode(text)
  expected.hooks = expected.hooks or {}
  for event, entries in pairs(OURS) do
    expected.hooks[event] = expected.hooks[event] or {}
    table.insert(expected.hooks[event], entries[1])
  end
  assert.same(expected, decode(added), added)
  assert.equal(added, add(added))
  assert.equal(text, remove(added))
  return added
end

local KEPT = [[
// Ours, with a "quote", a } and a comma,
{
	"model": "é \"}\\", "n": 1.0e2, "none": null, /* ] */
	"hooks": {
		"Stop": [
			{ "matcher": "", "hooks": [{ "type": "command", "command": "lint" }] } // last
		]
	},
	"env": {} // the end
}
]]

describe("the editor of settings", function()
  it("keeps comments, other hooks, tabs and line ends, however the file was saved", function()
    expect.contains(check(KEPT), "} // the end\n}\n")
    expect.contains(check(KEPT), '\n\t\t"SessionEnd": [\n\t\t\t{\n\t\t\t\t"hooks": [')
    for name, text in pairs(saved(KEPT)) do
      if not name:find("UTF") then
        assert.equal(text:find("\r") ~= nil, not check(text):find("[^\r]\n"), name)
      end
    end
  end)

  it("keeps any layout", function()
    random.seed(22)
    local tokens = '{ "a" : [ 1 , { } ] , "hooks" : { "Stop" : [ { "x" : "]" } ] , "Other" : [ ] } , "z" : true }'
    for _ = 1, 100 do
      local text = random.pick { tokens, '{ "a" : 1 }' }
      check((text:gsub(" ", function()
        return random.pick { "", "", " ", "\n", "\n  ", "\r\n\t", " // c, }\n", "/* , */", "\n\n" }
      end)))
    end
  end)

  it("fills a file that holds nothing", function()
    for _, text in ipairs { "", "\n", "\u{feff}", "{}", "{ }\r\n", "// note", '{"hooks": {"Stop": []}}' } do
      assert.same({ hooks = OURS }, decode(add(text)), text)
    end
  end)

  it("adds to the one of two keys that counts", function()
    local twice = add(""):gsub("%s*}%s*}%s*$", ', "Stop": [] } }')
    assert.same(OURS, decode(add(twice)).hooks)
  end)

  it("replaces the release's lines, and keeps their worker and their neighbours", function()
    local release = shell.read("fixtures/settings/claude-code.json")
    assert.same({ hooks = OURS }, decode(add(release)))
    local renamed = add((release:gsub("%-%-worker claude%-code", "--worker ann")))
    assert.equal(7, select(2, renamed:gsub("%-%-agent claude%-code %-%-notes %-%-worker ann ", "")))

    local lint = { command = "lint" }
    local entry = { matcher = "m", hooks = { { command = "/opt/bin/mjchanged -q hook" }, lint } }
    local hooks = decode(add(dkjson.encode { hooks = { Stop = { entry } } })).hooks
    assert.same({ { matcher = "m", hooks = { lint } }, OURS.Stop[1] }, hooks.Stop)
  end)

  it("adds the flag for notes to lines that have none, however they quote the agent", function()
    local current = add("")
    for _, agent_option in ipairs { "--agent claude-code", "--agent='claude-code'", '--agent \\"claude-code\\"' } do
      local earlier = current:gsub("%-%-agent claude%-code %-%-notes", agent_option)
      assert.equal((current:gsub("%-%-agent claude%-code", agent_option)), add(earlier))
    end
  end)

  it("refuses, with the cause, what it cannot edit safely", function()
    for text, cause in pairs {
      ['{\n"a": 1\n"b": 2}'] = "',' or '}' was expected on line 3",
      ['{"a": 1,}'] = "more after the last comma",
      ["{'a': 1}"] = "a key in double quotes",
      ['{"a": tru}'] = "a value",
      ['{"a": "b'] = "a value",
      ["{} {}"] = "nothing more",
      ["{} /* open"] = "nothing more",
      ["<<<<<<< HEAD\n{}"] = "on line 1",
      [("["):rep(100000)] = "less nesting",
      ["[]"] = "must be an object",
      ['{"hooks": []}'] = "its 'hooks' must be an object",
      ['{"hooks": {"Stop": {}}}'] = "its 'Stop' must be a list",
      ['{"hooks": {"Stop": [{"command": "mjchanged hook && lint"}]}}'] = "part of a longer command",
      ['{"hooks": {"Stop": [{"command": "mjchanged hook --agent codex"}]}}'] = "another agent",
    } do
      expect.failure("refused", cause, failure.catch(add, text))
    end
  end)
end)
