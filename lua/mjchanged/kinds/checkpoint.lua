--- A checkpoint: a short note on work in progress.
local text = require("mjchanged.util.text")

---@type mjchanged.Writer
return {
  store = "checkpoints",
  validate = function(body, ctx)
    local most = ctx.policy("checkpoint.max_body_lines") ---@type integer?
    local last = body:match("^.*()[^ \t\n]") ---@type integer?
    local lines = last and text.line_at(body, last) or 0
    if most and lines > most then
      return false, ("the body has %d lines, but the policy's checkpoint.max_body_lines is %d"):format(lines, most)
    end
    return true
  end,
}
