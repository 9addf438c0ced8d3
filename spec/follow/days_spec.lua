-- Two agents and a person act at random in one tree. Who changed what is known from how the day was made.
local Agent = require("spec.support.agent")
local random = require("spec.support.random")
local trace = require("spec.support.trace")

local DAYS, ACTS = tonumber(os.getenv("MJ_SPEC_DAYS")) or 12, 30
local PATHS = { "a", "b", "c", "d", "e", "new/one", "new/two", "new/three", "four", "five", "six", "seven" }

-- Every edit writes content that has not been there before, so none takes another back.
local function edit(day, who, path)
  day.repo:write { path }
  if who then
    who.changed[path] = true
  end
end

local GIT = {
  function(day)
    day.repo:commit()
  end,
  function(day)
    day.pulls = day.pulls + 1
    day.repo.upstream:write({ "theirs/" .. day.pulls }):commit()
    day.repo:sh("git pull -q --autostash " .. random.pick { "--rebase", "--no-rebase --no-edit" })
  end,
}

local function agent_acts(day, agent)
  if agent.finish_call and math.random(3) == 1 then
    agent.finish_call()
    agent.finish_call = nil
  elseif agent.finish_call and math.random(3) == 1 then
    random.pick(GIT)(day)
  elseif agent.finish_call then
    edit(day, agent, random.pick(PATHS))
  elseif math.random(2) == 1 then
    agent.finish_call = agent:begin()
  else
    local path = random.pick(PATHS)
    local finish = agent:begin { path }
    edit(day, agent, path)
    finish()
  end
end

-- A person's edit during a shell's call counts as the agent's, so the person waits for those to end.
local function person_acts(day, agents)
  if math.random(3) == 1 then
    random.pick(GIT)(day)
  elseif not (agents[1].finish_call or agents[2].finish_call) then
    edit(day, nil, random.pick(PATHS))
  end
end

describe("over random days, no path is hidden, and a wrong one is marked uncertain", function()
  for seed, backend in ipairs { "native", "command" } do
    it("on the " .. backend .. " back end", function()
      random.seed(seed)
      local counts = { certain = 0, right = 0, wrong = 0 }
      for number = 1, DAYS do
        local day, agents = { repo = Agent.repository(), pulls = 0 }, {}
        if number % 2 == 0 then
          day.repo:write { [".git/hooks/pre-commit"] = "#!/bin/sh\nmjchanged -q attach\n" }
          day.repo:sh("chmod +x .git/hooks/pre-commit")
        end
        for i, key in ipairs { "one", "two" } do
          agents[i] = Agent.start(day.repo, key, backend)
          agents[i].changed = {}
        end
        for _ = 1, ACTS do
          local who = agents[math.random(3)]
          if who then
            agent_acts(day, who)
          else
            person_acts(day, agents)
          end
        end
        for _, agent in ipairs(agents) do
          local named = agent:finish()
          local context, hidden = ("day %d, %s: %s"):format(number, agent.key, named), {}
          for path in pairs(agent.changed) do
            hidden[path] = true
          end
          for path, mark in named:gmatch("([^ |?]+)(%??)") do
            assert.is_true(agent.changed[path] or mark == "?", context .. " has " .. path)
            local verdict = mark == "" and "certain" or agent.changed[path] and "right" or "wrong"
            counts[verdict], hidden[path] = counts[verdict] + 1, nil
          end
          assert.same({}, hidden, context)
        end
      end
      assert.is_true(counts.certain > DAYS and counts.wrong > 0)
      local figure = "%d days: %d certain paths, %d uncertain and right, %d uncertain and wrong"
      trace.figure(figure:format(DAYS, counts.certain, counts.right, counts.wrong))
    end)
  end
end)
