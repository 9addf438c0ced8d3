-- Two agents and a person work at random in the same files. Each indents its lines by its own number of
-- spaces. Neither git's blame nor a fingerprint sees those, so they tell who really wrote a line.
local Agent = require("spec.support.agent")
local random = require("spec.support.random")
local shell = require("spec.support.shell")
local trace = require("spec.support.trace")

local DAYS, ACTS = tonumber(os.getenv("MJ_SPEC_DAYS")) or 5, 40
local FILES, WRITERS, COMMON = { "a", "b", "c" }, { "one", "two", "person" }, { "}", "return", "end" }

-- The first three lines of each file are the upstream's, so that a rebase is clean.
local function write(day, writer)
  local path = day.repo.root .. "/" .. random.pick(FILES)
  local lines, indent = shell.split(shell.read(path), "\n"), (" "):rep(writer)
  local at = math.random(7, #lines + 1)
  for _ = 1, math.random(0, 2) do
    if #lines > 12 and lines[at] then
      table.remove(lines, at)
    end
  end
  local count = math.random(0, 4)
  for n = 1, count do
    day.serial = day.serial + 1
    local is_common = n > 1 and n < count and math.random(2) == 1
    table.insert(lines, at + n - 1, indent .. (is_common and random.pick(COMMON) or "line " .. day.serial))
  end
  shell.write(path, table.concat(lines, "\n") .. "\n")
end

local POP = [[git stash pop -q || { sed -i '/^[<=>]\{7\}/d' a b c; git reset -q; git stash drop -q; }]]

local GIT = {
  "git commit -qam all",
  "git add $FILE; git commit -qm one",
  "printf 'y\\nn\\ny\\nn\\n' | git add -p; git commit -qm part",
  "git commit -qnam unhooked",
  "git commit -qm paths $FILE",
  "git diff --quiet @{u} HEAD || git commit -qa --amend -m amended",
  "GIT_EDITOR=false git commit -qa",
  "git diff --quiet @{u} HEAD || git reset -q HEAD~",
  "git rev-parse -q --verify refs/stash || git stash -q",
  "git rev-parse -q --verify refs/stash && git commit -qam before; git diff --quiet HEAD && " .. POP,
  "git checkout -q $FILE",
  '(cd $UPSTREAM; sed -i "1s/.*/theirs $SERIAL/" $FILE; git commit -qam theirs); git pull -q --rebase --autostash',
}

local function use_git(day)
  day.serial = day.serial + 1
  local env = { FILE = random.pick(FILES), UPSTREAM = day.repo.upstream.root, SERIAL = tostring(day.serial) }
  day.last = random.pick(GIT)
  local result = shell.run("set +e; " .. day.last, { cwd = day.repo.root, env = env })
  assert.is_nil(result.err:find("mjchanged"), result.err)
end

local function act(day, agents)
  local writer, roll = math.random(3), math.random(12)
  local agent, finishes = agents[writer], {}
  if agent and roll == 1 then
    agent:send("end")
    return "ends"
  elseif agent then
    finishes[1] = agent:begin(roll > 10 and FILES or nil)
    finishes[2] = roll == 10 and agents[3 - writer]:begin() or nil -- both shells run
  end
  day.last = "writes"
  if roll <= 5 then
    use_git(day)
  else
    write(day, writer)
  end
  for _, finish in ipairs(finishes) do
    finish()
  end
  return WRITERS[writer] .. ": " .. day.last
end

local function score(repo, backend, counts, context)
  local ws <close> = repo:workspace { backend = backend }
  for _, path in ipairs(FILES) do
    local blame = assert(ws:blame { path = path, text = true })
    for _, hunk in ipairs(blame.hunks) do
      local said = hunk.session and blame.sessions[hunk.session].worker
      for _, line in ipairs(hunk.text) do
        local writer = WRITERS[#line:match("^ *")]
        assert.is_true(
          not said or said == writer or hunk.uncertain == true,
          ("%s has '%s' of %s%s"):format(said, line, path, context)
        )
        if writer and writer ~= "person" then
          local verdict = not said and "missed" or hunk.uncertain and "uncertain" or "right"
          counts[verdict] = counts[verdict] + 1
        end
      end
    end
  end
end

describe("over random days, no line is credited to the wrong writer without a mark", function()
  for seed, backend in ipairs { "auto", "command" } do
    it("on the " .. backend .. " back end", function()
      random.seed(seed)
      local counts = { right = 0, uncertain = 0, missed = 0 }
      for number = 1, DAYS do
        local day, story = { repo = Agent.hooked_repository(backend), serial = 0 }, { ", on day " .. number }
        local agents = { Agent.start(day.repo, "one", backend), Agent.start(day.repo, "two", backend) }
        for _ = 1, ACTS do
          story[#story + 1] = act(day, agents) .. " (" .. day.serial .. ")"
        end
        local context = table.concat(story, "\n")
        score(day.repo, backend, { right = 0, uncertain = 0, missed = 0 }, context)
        day.repo:sh("git add a b c; mjchanged attach; git commit -qm last --allow-empty")
        score(Agent.squashed(day.repo), backend, counts, context)
      end
      local figure = "%d days, after the squash: %d lines right, %d uncertain, %d missed"
      trace.figure(figure:format(DAYS, counts.right, counts.uncertain, counts.missed))
      assert.is_true(
        counts.right > 10 * DAYS and counts.missed * 20 < counts.right,
        figure:format(DAYS, counts.right, counts.uncertain, counts.missed)
      )
    end)
  end
end)
