-- Completion in zsh and fish. spec/cli/completion_spec.lua has bash.
local completions = require("spec.support.completions")
local shell = require("spec.support.shell")

-- zsh completes only in its line editor. So $LINE is typed at a terminal with a tab, and then run
-- as a function that saves its last word.
local ZSH = [[
zmodload zsh/zpty
zpty typed zsh -f
zpty -w typed 'fpath=(~ $fpath); autoload compinit; compinit -u; mjchanged() { print -r -- $@[-1] >word }'
zpty -w typed "$LINE"$'\t; exit'
zpty -r typed >/dev/null
cat word]]

local function in_zsh(line, directory)
  local options = { cwd = directory, env = { LINE = line, TERM = "xterm" } }
  return shell.must(shell.join { "timeout", "60", "zsh", "-fc", ZSH }, options)
end

local function in_fish(line, directory)
  local script = [[fish --no-config -c 'mjchanged completion fish | source; complete -C $LINE' | cut -f 1]]
  return shell.must(script, { cwd = directory, env = { LINE = line } })
end

describe("zsh", function()
  setup(function()
    shell.must("mjchanged completion zsh >~/_mjchanged")
  end)

  for line, word in pairs(completions) do
    it("completes " .. line, function()
      assert.equal(word .. "\n", in_zsh(line, shell.directory()))
    end)
  end
end)

describe("zsh and fish", function()
  it("complete blame, and its path", function()
    local directory = shell.directory()
    shell.must("mjchanged completion zsh >~/_mjchanged; touch cart.c", { cwd = directory })
    for line, word in pairs { ["mjchanged bl"] = "blame", ["mjchanged blame -L 1,2 HEAD ca"] = "cart.c" } do
      assert.same({ word .. "\n", word .. "\n" }, { in_zsh(line, directory), in_fish(line, directory) })
    end
  end)
end)

describe("fish", function()
  for line, word in pairs(completions) do
    it("completes " .. line, function()
      assert.equal(word .. "\n", in_fish(line, shell.directory()))
    end)
  end
end)
