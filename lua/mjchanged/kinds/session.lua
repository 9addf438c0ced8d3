--- A closed session.
local failure = require("mjchanged.util.failure")

---@type mjchanged.Writer
return {
  store = "sessions",
  options = { worker = true, outcome = true, if_none = true },
  write = function(call, draft)
    failure.one_of("outcome", call.options.outcome, "closed", "interrupted")
    local if_none = failure.one_of("if_none", call.options.if_none, "fail", "ignore")
    local session = require("mjchanged.session")
    local open, message, code = failure.catch(session.meant, call.snapshot, call.options, true)
    if code == "missing" and if_none == "ignore" then
      return { warnings = call.snapshot.warnings.list }
    end
    return session.close(call.snapshot, failure.check(open, message, code), call.options, draft)
  end,
}
