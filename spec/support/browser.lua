-- Headless Chromium, driven by its DevTools protocol over two pipes. It opens files alone.
local dkjson = require("dkjson")
local shell = require("spec.support.shell")

local Browser = {}
Browser.__index = Browser

local FLAGS = "--headless --remote-debugging-pipe --disable-gpu --disable-quic --no-first-run --hide-scrollbars"
  .. " --disable-background-networking --disable-component-update --disable-sync"
  .. " --host-resolver-rules='MAP * ~NOTFOUND'"

local KEY_CODES = { Tab = 9, Enter = 13, Escape = 27 }

function Browser.start()
  local home = shell.directory()
  shell.must("mkfifo replies", { cwd = home })
  local sandbox = shell.must("id -u") == "0\n" and "--no-sandbox" or "" -- it does not start as root otherwise
  local command = "cd %s && exec timeout 600 chromium %s %s --user-data-dir=profile 3<&0 4>replies >log 2>&1"
  local self = setmetatable({ home = home, sent = 0 }, Browser)
  self.commands = assert(io.popen(command:format(shell.quote(home), FLAGS, sandbox), "w"))
  self.replies = assert(io.open(home .. "/replies", "rb"))
  local target = self:call("Target.createTarget", { url = "about:blank" })
  self.session = self:call("Target.attachToTarget", { targetId = target.targetId, flatten = true }).sessionId
  self:call("Page.enable")
  self:call("Network.enable")
  return self
end

function Browser:receive()
  local bytes = {}
  repeat
    bytes[#bytes + 1] = self.replies:read(1) or error("chromium has ended:\n" .. shell.read(self.home .. "/log"))
  until bytes[#bytes] == "\0"
  local message = dkjson.decode(table.concat(bytes, "", 1, #bytes - 1))
  if message.method == "Network.requestWillBeSent" then
    table.insert(self.requests, message.params.request.url)
  end
  self.is_loaded = self.is_loaded or message.method == "Page.loadEventFired"
  return message
end

function Browser:call(method, params)
  self.sent = self.sent + 1
  local command = { id = self.sent, method = method, params = params, sessionId = self.session }
  assert(self.commands:write(dkjson.encode(command), "\0")):flush()
  local reply
  repeat
    reply = self:receive()
  until reply.id == self.sent
  return assert(reply.result, reply.error and reply.error.message)
end

-- Shows a page, and gives its address. Options: width, height, scale and dark.
-- `requests` then lists all that the page has asked for.
function Browser:open(html, options)
  options = options or {}
  local file = shell.directory() .. "/report.html"
  shell.write(file, html)
  self:call("Emulation.setDeviceMetricsOverride", {
    width = options.width or 1100,
    height = options.height or 800,
    deviceScaleFactor = options.scale or 1,
    mobile = false,
  })
  local scheme = { name = "prefers-color-scheme", value = options.dark and "dark" or "light" }
  self:call("Emulation.setEmulatedMedia", { features = { scheme } })
  self.requests, self.is_loaded = {}, false
  self:call("Page.navigate", { url = "file://" .. file })
  while not self.is_loaded do
    self:receive()
  end
  return "file://" .. file
end

function Browser:evaluate(expression)
  local reply = self:call("Runtime.evaluate", { expression = expression, returnByValue = true })
  assert(not reply.exceptionDetails, reply.result.description)
  return reply.result.value
end

function Browser:press(key)
  for _, event in ipairs { "keyDown", "keyUp" } do
    local text = key == "Enter" and "\r" or nil
    self:call(
      "Input.dispatchKeyEvent",
      { type = event, key = key, windowsVirtualKeyCode = KEY_CODES[key], text = text }
    )
  end
end

function Browser:screenshot()
  return shell.must("base64 -d", { stdin = self:call("Page.captureScreenshot").data })
end

function Browser:close()
  self.commands:close() -- it ends with its input
  self.replies:close()
end

Browser.__close = Browser.close

return Browser
