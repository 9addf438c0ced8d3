-- Running programs, and reading and writing files, for the specs.
local lfs = require("lfs")

local shell = {}

function shell.quote(word)
  return "'" .. word:gsub("'", [['\'']]) .. "'"
end

function shell.join(words)
  local quoted = {}
  for i, word in ipairs(words) do
    quoted[i] = shell.quote(word)
  end
  return table.concat(quoted, " ")
end

function shell.read(path)
  local file <close> = assert(io.open(path, "rb"))
  return file:read("a")
end

function shell.write(path, content)
  for slash in path:gmatch(".()/") do
    lfs.mkdir(path:sub(1, slash - 1))
  end
  local file <close> = assert(io.open(path, "wb"))
  assert(file:write(content))
end

local scratch = assert(os.getenv("TMPDIR"), "no TMPDIR: run the specs with scripts/test")
local made = 0

-- A new, empty directory. The script that runs the specs removes them all.
function shell.directory()
  repeat
    made = made + 1
  until lfs.mkdir(scratch .. "/" .. made)
  return scratch .. "/" .. made
end

local streams = shell.directory()

-- Reads a file and removes it. To truncate it next time would make ext4 write it to the disk.
local function take(path)
  local content = shell.read(path)
  os.remove(path)
  return content
end

-- Runs a line of bash. Options: cwd, stdin (its text) and env. Gives { out, err, code }.
function shell.run(script, options)
  options = options or {}
  local exports = {}
  for name, value in pairs(options.env or {}) do
    exports[#exports + 1] = ("export %s=%s; "):format(name, shell.quote(tostring(value)))
  end
  local input, out, err = streams .. "/in", streams .. "/out", streams .. "/err"
  shell.write(input, options.stdin or "")
  local _, how, code = os.execute(
    ("exec <%s >%s 2>%s; %scd %s && exec bash -c %s"):format(
      shell.quote(input),
      shell.quote(out),
      shell.quote(err),
      table.concat(exports),
      shell.quote(options.cwd or "."),
      shell.quote(script)
    )
  )
  os.remove(input)
  return { out = take(out), err = take(err), code = how == "signal" and 128 + code or code }
end

-- The same, but every command must succeed. Gives the output.
function shell.must(script, options)
  local result = shell.run("set -e; " .. script, options)
  assert(result.code == 0, ("%s\nexit %d: %s"):format(script, result.code, result.err))
  return result.out
end

function shell.split(text, terminator)
  local parts = {}
  for part in text:gmatch("([^" .. terminator .. "]*)" .. terminator) do
    parts[#parts + 1] = part
  end
  return parts
end

-- A directory for PATH that holds only the programs named.
function shell.path_with(...)
  local directory = shell.directory()
  for _, program in ipairs { ... } do
    shell.must(('ln -s "$(command -v %s)" %s'):format(program, directory))
  end
  return directory
end

-- The PATH, less every directory that has this program.
function shell.path_without(program)
  local kept = {}
  for directory in os.getenv("PATH"):gmatch("[^:]+") do
    if not lfs.attributes(directory .. "/" .. program) then
      kept[#kept + 1] = directory
    end
  end
  return table.concat(kept, ":")
end

return shell
