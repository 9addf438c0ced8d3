--- A handover: what the next worker needs, under the headings that the policy asks for.
local internal = require("mjchanged")._internal
local text = require("mjchanged.util.text")

---@param title string
---@return string
local function comparable(title)
  return internal.text.compose(text.trim(title))
end

---The level-one headings, each with whether there is text under it. A "#" in a code block is none.
---@param body string
---@return table<string, boolean>
local function sections_of(body)
  local sections = {} ---@type table<string, boolean>
  local title, fence ---@type string?, string?
  for line in body:gmatch("[^\n]+") do
    local level, heading = line:match("^ ? ? ?(#+)[ \t](.*)$") ---@type string?, string
    local marks = line:match("^ ? ? ?(```+)[^`]*$") or line:match("^ ? ? ?(~~~+)") ---@type string?
    if level == "#" and not fence then
      title = comparable(text.trim(heading):match("^(.*)[ \t]#+$") or heading)
      sections[title] = sections[title] or false
    elseif title and (fence or not level) and text.trim(line) ~= "" then
      sections[title] = true
    end
    if marks and (not fence or text.starts(marks, fence)) then
      fence = not fence and marks or nil
    end
  end
  return sections
end

---@param sections table<string, boolean>
---@param title string
---@param body string
---@return string? fault
local function check_section(sections, title, body)
  if sections[title] ~= nil then
    return not sections[title] and ("text under '# %s'"):format(title) or nil
  end
  for _, found in ipairs(text.sorted_keys(sections)) do
    if text.lower(found) == text.lower(title) then
      return ("'# %s' (its '# %s' is in another letter case)"):format(title, found)
    end
  end
  local is_deeper = body:find("## " .. title, 1, true)
  return ("'# %s'%s"):format(title, is_deeper and " (with one '#', not more)" or "")
end

---@type mjchanged.Writer
return {
  store = "handovers",
  validate = function(body, ctx)
    local sections = sections_of(body)
    local required = ctx.policy("handover.required_sections") ---@type string[]
    local lacking = {} ---@type string[]
    for _, title in ipairs(required) do
      lacking[#lacking + 1] = check_section(sections, comparable(title), body)
    end
    local policy = lacking[1] and "the policy's handover.required_sections needs " .. table.concat(lacking, ", ")
    if text.trim(body) == "" then
      return false, "the body of a handover cannot be empty" .. (policy and "; " .. policy or "")
    end
    return not policy, policy and "the body lacks a required section: " .. policy
  end,
}
