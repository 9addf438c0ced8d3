--- Options that several commands share.
local options = {}

---@param parser argparse.Parser
function options.since(parser)
  parser:option("--since", "Add what was committed since the merge base with REV."):argname("REV")
end

---@param parser argparse.Parser
function options.listing(parser)
  parser:flag("--excluded", "Print the paths that are left out instead.")
  parser:flag("-z", "End each path with a NUL, and quote none."):target("nul")
end

---@param parser argparse.Parser
function options.key(parser)
  local option = parser:option("--key --provider-session", "Which session, where several are open.")
  option:target("key"):argname("KEY"):convert(function(key)
    local complaint = "a key is up to 128 letters, digits, '.', '_' and '-', and starts with a letter or a digit"
    return require("mjchanged.workspace").is_session_key(key) and key or nil, complaint
  end)
end

---@param parser argparse.Parser
function options.writing(parser)
  parser:mutex(
    parser:option("-m --message", "The body. Each -m is a paragraph."):argname("TEXT"):count("*"),
    parser:option("-F --file", "Read the body from FILE. The default is standard input."):argname("FILE")
  )
  options.since(parser)
  options.key(parser)
end

return options
