-- How a model answers in each API. `reply` gives the server-sent events of one turn: a call of a
-- tool, { id, tool, input }, or without one the closing message. `route` matches the path that is asked.
local dkjson = require("dkjson")

local function array()
  return setmetatable({}, { __jsontype = "array" })
end

local messages = { route = "/messages$" }

function messages.reply(call, request, closing)
  local start, delta = { type = "text", text = "" }, { type = "text_delta", text = closing }
  if call then
    start = { type = "tool_use", id = call.id, name = call.tool, input = setmetatable({}, { __jsontype = "object" }) }
    delta = { type = "input_json_delta", partial_json = dkjson.encode(call.input) }
  end
  local usage = { input_tokens = 10, output_tokens = 10 }
  local id = "turn_" .. #request.messages
  return {
    {
      type = "message_start",
      message = {
        type = "message",
        id = id,
        role = "assistant",
        model = request.model,
        content = array(),
        usage = usage,
      },
    },
    { type = "content_block_start", index = 0, content_block = start },
    { type = "content_block_delta", index = 0, delta = delta },
    { type = "content_block_stop", index = 0 },
    { type = "message_delta", usage = usage, delta = { stop_reason = call and "tool_use" or "end_turn" } },
    { type = "message_stop" },
  }
end

local responses = { route = "/responses$" }

function responses.reply(call, request, closing)
  local item
  if not call then
    item = { type = "message", role = "assistant", content = { { type = "output_text", text = closing } } }
  elseif type(call.input) == "string" then
    item = { type = "custom_tool_call", call_id = call.id, name = call.tool, input = call.input }
  else
    item = { type = "function_call", call_id = call.id, name = call.tool, arguments = dkjson.encode(call.input) }
  end
  local response = { id = "turn_" .. #request.input }
  return {
    { type = "response.created", response = response },
    { type = "response.output_item.done", item = item },
    { type = "response.completed", response = response },
  }
end

local completions = { route = "/chat/completions$" }

function completions.reply(call, request, closing)
  local choice = { index = 0, finish_reason = "stop", delta = { role = "assistant", content = closing } }
  if call then
    local called = { name = call.tool, arguments = dkjson.encode(call.input) }
    choice.finish_reason = "tool_calls"
    choice.delta.content = nil
    choice.delta.tool_calls = { { index = 0, type = "function", id = call.id, ["function"] = called } }
  end
  local id = "turn_" .. #request.messages
  return {
    { object = "chat.completion.chunk", id = id, created = os.time(), model = request.model, choices = { choice } },
  }
end

local generate_content = { route = ":streamGenerateContent$" }

function generate_content.reply(call, _, closing)
  local parts = { { text = closing } }
  if call then
    parts = { { text = "One more step." }, { functionCall = { name = call.tool, args = call.input } } }
  end
  return { { candidates = { { finishReason = "STOP", content = { role = "model", parts = parts } } } } }
end

return { messages = messages, responses = responses, completions = completions, generate_content = generate_content }
