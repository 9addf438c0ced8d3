--- mjchanged completion
local output = require("mjchanged.cli.output")

---@type mjchanged.Command
return {
  summary = "Print a shell's completion script.",
  example = "source <(mjchanged completion bash)",
  add_options = function(parser)
    parser:argument("shell"):choices { "bash", "zsh", "fish" }
  end,
  run_anywhere = function(args, grammar)
    local top = grammar.build()
    output.write(top["get_" .. args.shell .. "_complete"](top))
  end,
}
