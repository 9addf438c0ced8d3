--- Rows of text in aligned columns that fit a terminal.
local internal = require("mjchanged")._internal
local output = require("mjchanged.cli.output")

local fit = internal.system.fit

local GAP, ELLIPSIS = "  ", "..."
local NARROWEST = 6

---@class mjchanged.Column
---@field share integer? Its claim on the room when there is too little. With none, it is never cut.
---@field right boolean? Aligned to the right.

---The columns that standard output has: COLUMNS, or else the terminal's. A pipe has no limit.
---@return integer?
local function available()
  local given = (os.getenv("COLUMNS") or ""):match("^[1-9]%d?%d?%d?$") ---@type string?
  return given and tonumber(given, 10)
    or internal.system.is_terminal(output.STDOUT) and (internal.system.columns(output.STDOUT) or 80)
    or nil
end

---@param layout mjchanged.Column[]
---@param rows string[][]
---@return integer[]
local function widest(layout, rows)
  local widths = {} ---@type integer[]
  for i in ipairs(layout) do
    local most = 0
    for _, row in ipairs(rows) do
      most = #row[i] > most and math.max(most, (fit(row[i]))) or most -- no text is wider than it is long
    end
    widths[i] = most
  end
  return widths
end

---Narrows the column that is widest for its share, until they all fit or none can give more.
---@param widths integer[]
---@param layout mjchanged.Column[]
---@param room integer
local function narrow(widths, layout, room)
  local excess = #GAP * (#widths - 1) - room
  for i, column in ipairs(layout) do
    widths[i] = column.share and math.min(widths[i], math.max(room, NARROWEST)) or widths[i]
    excess = excess + widths[i]
  end
  for _ = 1, excess do
    local chosen, most = nil, 0.0 ---@type integer?, number
    for i, column in ipairs(layout) do
      if column.share and widths[i] > NARROWEST and widths[i] / column.share > most then
        chosen, most = i, widths[i] / column.share
      end
    end
    if not chosen then
      return
    end
    widths[chosen] = widths[chosen] - 1
  end
end

---@param cell string
---@param width integer
---@return string cell
---@return integer used
local function cut(cell, width)
  local used, length = fit(cell, width)
  if length == #cell then
    return cell, used
  end
  used, length = fit(cell, width - #ELLIPSIS)
  return cell:sub(1, length) .. ELLIPSIS, used + #ELLIPSIS
end

---@param layout mjchanged.Column[]
---@param rows string[][] Whose cells are printable.
return function(layout, rows)
  local widths, room = widest(layout, rows), available()
  if room then
    narrow(widths, layout, room)
  end
  local cells = {} ---@type string[]
  for _, row in ipairs(rows) do
    local count = row[#row] == "" and #row - 1 or #row
    for i = 1, count do
      local cell, used = cut(row[i], widths[i])
      local padding = (i < count or layout[i].right) and (" "):rep(widths[i] - used) or ""
      cells[i] = layout[i].right and padding .. cell or cell .. padding
    end
    local line = table.concat(cells, GAP, 1, count)
    output.write(room and line:sub(1, (select(2, fit(line, room)))) or line, "\n")
  end
end
