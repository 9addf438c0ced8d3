-- How each agent is run with no account. scripts/test pins their versions.
--   command   its command line, which takes one prompt and ends
--   setup     its environment and the files of its HOME, given the model's URL and the project's root
--   protocol  the API in which it talks to the model
--   tools     the tool, and its input, for each kind of step
local dkjson = require("dkjson")

local programs = {}

programs["claude-code"] = {
  command = "claude --print work --model claude-sonnet-4-5 --allowedTools Bash,Edit,Read,Write,EnterWorktree,ExitWorktree",
  setup = function(url)
    return { ANTHROPIC_BASE_URL = url, ANTHROPIC_API_KEY = "dummy", CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC = "1" }, {}
  end,
  protocol = "messages",
  tools = {
    shell = function(command)
      return "Bash", { command = command }
    end,
    read = function(path)
      return "Read", { file_path = path.absolute }
    end,
    create = function(path, text)
      return "Write", { file_path = path.absolute, content = text .. "\n" }
    end,
    edit = function(path, old, new)
      return "Edit", { file_path = path.absolute, old_string = old, new_string = new }
    end,
  },
}

-- Its sandbox makes and removes mount points in each writable directory. Two runs that shared /tmp
-- would remove each other's, and a command would then fail to start.
local CODEX_CONFIG = [[
sandbox_workspace_write.exclude_slash_tmp = true
model_provider = "scripted"
model = "gpt-5.5"
model_providers.scripted = { name = "scripted", wire_api = "responses", base_url = "%s/v1" }
projects.%q.trust_level = "trusted"
]]

local function patch(...)
  return "apply_patch", table.concat({ "*** Begin Patch", table.concat({ ... }, "\n"), "*** End Patch\n" }, "\n")
end

-- A login shell would reset the PATH.
local function codex_shell(command)
  return "exec_command", { cmd = command, login = false }
end

programs.codex = {
  -- The last flag stands for the person who approves the hooks in /hooks.
  command = "codex exec work --sandbox workspace-write --dangerously-bypass-hook-trust",
  setup = function(url, root)
    return {}, { [".codex/config.toml"] = CODEX_CONFIG:format(url, root) }
  end,
  protocol = "responses",
  tools = {
    shell = codex_shell,
    read = function(path)
      return codex_shell("cat " .. path.relative)
    end,
    create = function(path, text)
      return patch("*** Add File: " .. path.relative, "+" .. text)
    end,
    edit = function(path, old, new)
      return patch("*** Update File: " .. path.relative, "@@", "-" .. old, "+" .. new)
    end,
  },
}

programs["gemini-cli"] = {
  command = "gemini --prompt work --yolo --model gemini-2.5-flash",
  setup = function(url, root)
    local settings = {
      privacy = { usageStatisticsEnabled = false },
      security = { auth = { selectedType = "gemini-api-key" } },
    }
    return { GOOGLE_GEMINI_BASE_URL = url, GEMINI_API_KEY = "dummy" }, {
      [".gemini/settings.json"] = dkjson.encode(settings),
      [".gemini/trustedFolders.json"] = dkjson.encode { [root] = "TRUST_FOLDER" },
    }
  end,
  protocol = "generate_content",
  tools = {
    shell = function(command)
      return "run_shell_command", { command = command }
    end,
    read = function(path)
      return "read_file", { file_path = path.relative }
    end,
    create = function(path, text)
      return "write_file", { file_path = path.relative, content = text .. "\n" }
    end,
    edit = function(path, old, new)
      return "replace", { file_path = path.absolute, old_string = old, new_string = new, instruction = "Replace it." }
    end,
  },
}

programs["copilot-cli"] = {
  command = "copilot --prompt work --allow-all-tools",
  setup = function(url)
    return {
      COPILOT_PROVIDER_BASE_URL = url .. "/v1",
      COPILOT_MODEL = "scripted",
      COPILOT_OFFLINE = "true",
      GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS = "true", -- stands for the person who trusts the folder
    }, {}
  end,
  protocol = "completions",
  tools = {
    shell = function(command)
      return "bash", { command = command, description = "Run it." }
    end,
    read = function(path)
      return "view", { path = path.absolute }
    end,
    create = function(path, text)
      return "create", { path = path.absolute, file_text = text .. "\n" }
    end,
    edit = function(path, old, new)
      return "edit", { path = path.absolute, old_str = old, new_str = new }
    end,
  },
}

return programs
