-- model.lua DIRECTORY: starts an agent, and is its model until it ends. It is run in a network
-- namespace of its own. DIRECTORY has plan.json, and gets the agent's `home`, its `output`, its exit
-- `status`, and in `requests` each request that it made for a turn, one a line.
local dkjson = require("dkjson")
local programs = require("spec.real_agents.programs")
local protocols = require("spec.real_agents.protocols")
local shell = require("spec.support.shell")
local socket = require("socket")

local SECONDS_ALLOWED = 240

local directory = arg[1]
local plan = dkjson.decode(shell.read(directory .. "/plan.json"))
local program = programs[plan.agent]
local protocol = protocols[program.protocol]
local requests = assert(io.open(directory .. "/requests", "w"))
local taken = 0

-- A `meanwhile` step is no call: the model runs it itself, between two of the agent's calls.
local function next_call(request)
  taken = taken + 1
  local step = plan.steps[taken]
  if not step then
    return nil
  end
  local kind, subject = step[1], step[2]
  local call = { id = "call_" .. taken }
  if kind == "meanwhile" then
    shell.must(subject, { cwd = plan.root })
    return next_call(request)
  elseif kind == "tool" then
    call.tool, call.input = subject, step[3]
  elseif kind == "shell" then
    call.tool, call.input = program.tools.shell((subject:gsub("{KEY}", request:match("%-%-key ([%w-]+)") or "")))
  else
    local path = { relative = subject, absolute = plan.root .. "/" .. subject }
    call.tool, call.input = program.tools[kind](path, table.unpack(step, 3))
  end
  return call
end

local function read_request(client)
  local path = (client:receive() or ""):match("^%u+ ([^ ?]*)")
  local length = 0
  repeat
    local header = client:receive() or ""
    length = tonumber(header:lower():match("^content%-length: *(%d+)")) or length
  until header == ""
  return path or "", length > 0 and client:receive(length) or "{}"
end

local function answer(path, body)
  if not path:find(protocol.route) then
    return "HTTP/1.1 404 Not Found\r\nConnection: close\r\nContent-Length: 0\r\n\r\n"
  end
  local request, call = assert(dkjson.decode(body)), nil
  -- An agent also asks things on the side, such as a title. It offers no tools then.
  if request.tools and request.tools[1] then
    requests:write(body:gsub("\n", " "), "\n"):flush()
    call = next_call(body)
  end
  local parts = { "HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Type: text/event-stream\r\n\r\n" }
  for _, event in ipairs(protocol.reply(call, request, plan.closing or "That is all.")) do
    if event.type then
      parts[#parts + 1] = ("event: %s\n"):format(event.type)
    end
    parts[#parts + 1] = ("data: %s\n\n"):format(dkjson.encode(event))
  end
  return table.concat(parts)
end

local function start_agent(url)
  local home = directory .. "/home"
  local environment, files = program.setup(url, plan.root)
  shell.must("mkdir -p " .. shell.quote(home .. "/tmp"))
  for path, text in pairs(files) do
    shell.write(home .. "/" .. path, text)
  end
  local words = { "timeout", tostring(SECONDS_ALLOWED), "env", "-i" }
  environment.HOME, environment.TMPDIR = home, home .. "/tmp"
  environment.PATH = plan.path or os.getenv("PATH")
  for name, value in pairs(environment) do
    words[#words + 1] = name .. "=" .. value
  end
  local command = table.concat({ shell.join(words), program.command, plan.flags or "" }, " ")
  local script = "here=%s; cd %s && %s </dev/null >$here/output 2>&1; echo $? >$here/status"
  return assert(io.popen(script:format(shell.quote(directory), shell.quote(plan.root), command)))
end

local function has_ended()
  local status <close> = io.open(directory .. "/status")
  return status ~= nil
end

shell.must("ip link set lo up")
local server = assert(socket.bind("127.0.0.1", 0))
local agent = start_agent(("http://%s:%d"):format(server:getsockname()))

-- An agent may connect long before it has anything to say, so only a socket that is ready is read.
local watched = { server }
while not has_ended() do
  local ready = socket.select(watched, nil, 0.05)
  for i = #watched, 2, -1 do
    if ready[watched[i]] then
      local client = table.remove(watched, i)
      client:send(answer(read_request(client)))
      client:close()
    end
  end
  if ready[server] then
    watched[#watched + 1] = server:accept()
  end
end
agent:close()
assert(taken > #plan.steps, ("the agent ended after %d of %d steps"):format(taken, #plan.steps))
