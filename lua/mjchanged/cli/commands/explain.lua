--- mjchanged explain
local failure = require("mjchanged.util.failure")
local output = require("mjchanged.cli.output")
local quoting = require("mjchanged.util.quoting")
local typed_path = require("mjchanged.cli.typed_path")

---@type mjchanged.Command
return {
  summary = "Show every rule that covers a path.",
  example = "mjchanged explain docs/api.md",
  add_options = function(parser)
    parser:argument("paths", "Relative to the current directory."):argname("PATH"):args("+")
  end,
  run = function(ws, args)
    local classifier <close> = failure.check(ws:classifier { lazy = true })
    local answers = {} ---@type { path: string, rules: mjchanged.Rule[] }[]
    local lines, any_excluded = {}, false ---@type string[], boolean
    local arguments = args.paths ---@type string[]
    for i, given in ipairs(arguments) do
      local path = typed_path.for_classifier(ws, classifier, args, given)
      local rules = classifier:explain(path)
      answers[i] = { path = path, rules = rules }
      any_excluded = any_excluded or rules[1] ~= nil
      if not rules[1] then
        lines[#lines + 1] = quoting.path(path) .. "\twork: no rule covers it\n"
      elseif rules[1].mode == "region" then -- it is covered and may yet be listed, which would puzzle whoever asks why
        output.hint(quoting.path(path) .. " is a region projection: an edit outside its markers is work")
      end
      for _, rule in ipairs(rules) do
        lines[#lines + 1] = quoting.path(path) .. "\t" .. output.rule_line(rule)
      end
    end
    output.result(answers, table.concat(lines))
    output.warnings(classifier:warnings())
    return any_excluded and 0 or 1
  end,
}
