--- mjchanged rules
local failure = require("mjchanged.util.failure")
local lists = require("mjchanged.util.lists")
local output = require("mjchanged.cli.output")

---@type mjchanged.Command
return {
  summary = "List every rule, with its source, file and line.",
  example = "mjchanged rules",
  run = function(ws)
    local classifier <close> = failure.check(ws:classifier())
    local rules = classifier:rules()
    output.result(rules, table.concat(lists.map(rules, output.rule_line)))
    output.warnings(classifier:warnings())
  end,
}
