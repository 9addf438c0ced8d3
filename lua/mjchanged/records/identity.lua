--- How a published record names its session and its repository, with no local path and no credential.
local failure = require("mjchanged.util.failure")
local internal = require("mjchanged")._internal
local text = require("mjchanged.util.text")

local identity = {}

---@param started_at string
---@return string
function identity.new_session_id(started_at)
  return ("s-%s-%04x"):format(started_at:gsub("[^0-9]", ""), failure.check(internal.system.random()) & 0xffff)
end

---@param root string
---@return string
function identity.worktree_id(root)
  return text.digest(root)
end

---@param scheme string
---@param rest string What follows "://".
---@return string?
local function public_url(scheme, rest)
  if scheme:find("^[Ff][Ii][Ll][Ee]$") then
    return nil
  end
  -- A password may hold an unescaped "/". So all before the last "@" is dropped as a credential,
  -- unless what precedes the first "/" is clearly a host: it has a dot, and no port or password.
  local authority = rest:match("^[^/]*") ---@type string
  local is_host = authority:find("[^@:]*%.[^@:]*$") and not authority:find(":[^@]*$")
  local user_info = (is_host and authority or rest):match("^(.*)@") ---@type string?
  local place = rest:sub(user_info and #user_info + 2 or 1):gsub("[?#].*", "")
  local user = user_info and scheme:find("ssh") and user_info:match("^[^:]+") ---@type string?
  return scheme .. "://" .. (user and user .. "@" or "") .. place
end

---@param url string
---@return string? url Nil for a remote on this machine.
local function public_remote(url)
  local helper, address = url:match("^([A-Za-z0-9+.-]+)::(.*)$") ---@type string?, string
  if helper then
    local public = helper ~= "ext" and public_remote(address)
    return public and helper .. "::" .. public or nil
  end
  local scheme, rest = url:match("^([A-Za-z][A-Za-z0-9+.-]*)://(.*)$") ---@type string?, string
  if scheme then
    return public_url(scheme, rest)
  end
  -- To git, a colon before any slash makes it [user@]host:path.
  if not url:find("^[^/]+:") or url:find("^[A-Za-z]:[/\\]") then
    return nil
  end
  return (url:gsub("^([^:/@]+):.*@([^/@]+:)", "%1@%2")) -- user:password@host: loses its password
end

---@param origin string?
---@param root string
---@return string
function identity.repository_id(origin, root)
  return origin and public_remote(origin) or "local:" .. identity.worktree_id(root)
end

return identity
