-- suggest against head, on files of about 2 KiB with a licence at the top, of which a tenth are generated.
local dkjson = require("dkjson")
local measure = require("spec.bench.measure")
local shell = require("spec.support.shell")
local workload = require("spec.bench.workload")

local LICENCE = "/*\n" .. (" * Permission is granted to use this for any purpose.\n"):rep(10) .. " */\n"
local GO_NOTICE = "// Code generated from %s. DO NOT EDIT.\n"
local NOTICE = "// This file was generated from %s.\n// DO NOT EDIT it by hand.\n"
local CODE = ("func total(rows []Row) int {\n\treturn len(rows) // a count\n}\n"):rep(24)

-- Half of the generated files lie among the others, and half in directories of their own.
local function make(path)
  local kind = math.random(20)
  if kind == 1 then
    return path:gsub("%.%l+$", ".pb.go"), LICENCE .. GO_NOTICE:format(path) .. CODE
  elseif kind == 2 then
    return path:match("^[^/]+/") .. "client/" .. path:match("([^/]+)%.%l+$") .. ".ts",
      LICENCE .. NOTICE:format(path) .. CODE
  end
  return path, LICENCE .. "// " .. path .. "\n" .. CODE
end

return function(size)
  measure.progress(("writing %d files to suggest rules for"):format(size.files))
  local root, files = workload.repository(size.files, make)
  local list = shell.directory() .. "/files"
  shell.write(list, table.concat(files, "\0"))

  local suggest = { "mjchanged", "-q", "-C", root, "suggest" }
  local noticed = "git grep -lz 'DO NOT EDIT' | mjchanged -q filter -z"
  measure.agree(
    "the generated files",
    dkjson.decode(measure.output { "mjchanged", "-q", "-C", root, "suggest", "--json" }).count,
    #shell.split(shell.must(noticed, { cwd = root }), "\0")
  )
  measure.compare(
    ("`suggest`, %d files : `head -c 4096`"):format(size.files),
    measure.process(suggest),
    measure.process({ "env", "-C", root, "xargs", "-0", "head", "-q", "-c", "4096" }, list),
    { goal = size.files >= 100000 and 3 or nil, rounds = 7 }
  )
end
