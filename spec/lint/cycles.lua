-- Finds cycles among the C units and among the Lua modules. It takes a table from file name to text.
local cycles = {}

-- The repository interface hands a question to a back end through this header, and a back end may
-- put another question to the interface. That recursion is meant.
local DISPATCH = "src/git/backend.h"

local function sorted_keys(map)
  local keys = {}
  for key in pairs(map) do
    keys[#keys + 1] = key
  end
  table.sort(keys)
  return keys
end

-- The public names that a C file declares or defines: they stand on lines that are not indented.
local function names_in(text)
  local names = {}
  for line in text:gmatch("\n(%l[^\n]*)") do
    local word, head = line:match("^%l+"), line:match("^[^(=]*")
    if word ~= "static" and word ~= "typedef" then
      for name in (head .. ";"):gmatch("%f[%w_](mj_[%w_]+) ?[%[,;]") do
        names[name] = true
      end
    end
  end
  return names
end

-- x.c and x.h are one unit. A header that declares the functions of several files stands alone, and
-- whoever calls one of them depends on the file that defines it.
local function c_graph(texts)
  local code, definers, units = {}, {}, {}
  for file, text in pairs(texts) do
    if file:find("^src/") then
      code[file] = "\n" .. text:gsub("/%*.-%*/", "")
    end
  end
  for file, text in pairs(code) do
    for name in pairs(file:find("%.c$") and names_in(text) or {}) do
      definers[name] = file
    end
  end
  for file, text in pairs(code) do
    local source = file:gsub("%.h$", ".c")
    units[file] = code[source] and source or file
    for name in pairs(names_in(text)) do
      if definers[name] and definers[name] ~= source then
        units[file] = file
      end
    end
  end
  for name in pairs(names_in(code[DISPATCH] or "")) do
    definers[name] = nil
  end

  local graph = {}
  for file, text in pairs(code) do
    local uses = graph[units[file]] or {}
    graph[units[file]] = uses
    for header in text:gmatch('#include "([^"]+)"') do
      uses[units["src/" .. header] or header] = true
    end
    local declared = names_in(text)
    for name in text:gmatch("%f[%w_]mj_[%w_]+") do
      if definers[name] and not declared[name] then
        uses[definers[name]] = true
      end
    end
  end
  return graph
end

-- A module's name counts wherever it is quoted, since a lazy require may take it from a table.
-- One that ends in a dot is completed at run time, so it stands for all beneath it.
local function lua_graph(texts)
  local modules, graph = {}, {}
  for file in pairs(texts) do
    if file:find("%.lua$") then
      modules[file:gsub("^lua/", ""):gsub("%.lua$", ""):gsub("/", ".")] = file
    end
  end
  for _, file in pairs(modules) do
    graph[file] = {}
    for quoted in texts[file]:gsub("%-%-[^\n]*", ""):gmatch('"(%l+%.[%w_.]+)"') do
      for name, used in pairs(modules) do
        if name == quoted or (quoted:find("%.$") and name:sub(1, #quoted) == quoted) then
          graph[file][used] = true
        end
      end
    end
  end
  return graph
end

-- Adds a cycle to `found` for each edge that leads back into the path of a depth-first walk.
local function search(graph, found)
  local path, places, done = {}, {}, {}
  local function visit(file)
    path[#path + 1] = file
    places[file] = #path
    for _, used in ipairs(sorted_keys(graph[file] or {})) do
      if places[used] and used ~= file then
        found[#found + 1] = table.move(path, places[used], #path, 1, {})
      elseif not places[used] and not done[used] then
        visit(used)
      end
    end
    path[#path], places[file], done[file] = nil, nil, true
  end
  for _, file in ipairs(sorted_keys(graph)) do
    if not done[file] then
      visit(file)
    end
  end
end

-- Gives lists of files, in which each uses the next, and the last uses the first.
function cycles.among(texts)
  local found = {}
  search(c_graph(texts), found)
  search(lua_graph(texts), found)
  return found
end

return cycles
