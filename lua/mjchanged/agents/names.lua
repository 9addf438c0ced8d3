--- The agents' names, in the order of their list.
local names = {} ---@type string[]
for i, agent in ipairs(require("mjchanged.agents.list")) do
  names[i] = agent.name
end
return names
