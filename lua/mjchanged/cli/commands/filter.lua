--- mjchanged filter. It streams, so its memory does not grow with its input.
local each_batch = require("mjchanged.cli.input")
local failure = require("mjchanged.failure")
local internal = require("mjchanged")._internal
local output = require("mjchanged.cli.output")

---@param classifier mjchanged.Classifier
---@param args mjchanged.Arguments
---@param counts table<string, integer>
local function print_lines(classifier, args, counts)
  ---@param paths string[]
  ---@param plain boolean
  each_batch(args.nul, function(paths, plain)
    local work, excluded = internal.sift(classifier, paths, counts)
    output.paths(args.excluded and excluded or work, args.nul, plain)
    output.flush()
  end)
end

---@param write fun(part: string)
---@return fun(items: table) add Writes more items of one JSON list.
local function list_writer(write)
  local json, separator = require("mjchanged.cli.json"), ""
  ---@param items table
  return function(items)
    if items[1] then
      write(separator .. json(items):sub(2, -2))
      separator = ","
    end
  end
end

---Both lists grow at once, so the second waits in a temporary file.
---@param view mjchanged.View
---@param args mjchanged.Arguments
---@param counts table<string, integer>
local function print_json(view, args, counts)
  local classifier = view:classifier()
  output.write('{"files":[')
  output.flush() -- before the file is opened, which would take the place of a closed output
  local spool <close> = failure.about("a temporary file", io.tmpfile())
  local add_files = list_writer(output.write)
  ---@param part string
  local add_excluded = list_writer(function(part)
    failure.about("a temporary file", spool:write(part))
  end)
  ---@param paths string[]
  each_batch(args.nul, function(paths)
    local work, excluded = internal.sift(classifier, paths, counts)
    add_files(work)
    add_excluded(classifier:classify(excluded).excluded)
  end)

  failure.about("a temporary file", spool:seek("set"))
  output.write('],"excluded":[')
  for part in spool:lines(1 << 16) do
    output.write(part)
  end
  local rest = classifier:classify {}
  rest.files, rest.excluded, rest.counts, rest.warnings = nil, nil, counts, view:warn_all(rest.warnings)
  output.write("],", require("mjchanged.cli.json")(rest):sub(2), "\n")
end

---@param ws mjchanged.Workspace
---@param args mjchanged.Arguments
return function(ws, args)
  local view <close> = ws:_view()
  local classifier, counts = view:classifier(), {} ---@type mjchanged.Classifier, table<string, integer>
  if internal.is_terminal(0) then
    output.note("reading paths from the terminal; end them with Ctrl-D")
  end
  if args.json then
    print_json(view, args, counts)
  else
    print_lines(classifier, args, counts)
  end
  output.epilogue { counts = counts, warnings = view:warn_all(classifier:warnings()) }
end
