--- The agents' names, in the order of their list.
return require("mjchanged.util.lists").pluck(require("mjchanged.agents.list"), "name")
