--- mjchanged filter. It streams standard input, so its memory does not grow with that.
local each_batch = require("mjchanged.cli.piped_paths")
local failure = require("mjchanged.util.failure")
local lists = require("mjchanged.util.lists")
local options = require("mjchanged.cli.options")
local output = require("mjchanged.cli.output")
local typed_path = require("mjchanged.cli.typed_path")

---An argument is given from the current directory, and comes out as it was given, so that it can be
---passed on. One outside the work tree is work.
---@param ws mjchanged.Workspace
---@param args mjchanged.Arguments
---@param classifier mjchanged.Classifier
---@return mjchanged.Result
local function classify_arguments(ws, args, classifier)
  local work, excluded, counts = {}, {}, {} ---@type string[], mjchanged.Exclusion[], table<string, integer>
  local arguments = args.paths ---@type string[]
  for _, given in ipairs(arguments) do
    local path = failure.catch(typed_path.for_classifier, ws, classifier, args, given) ---@type string?
    local rule = path and classifier:match(path) --[[@as mjchanged.Exclusion?]]
    if rule then
      rule.path = given
      counts[rule.source] = (counts[rule.source] or 0) + 1
      excluded[#excluded + 1] = rule
    elseif given ~= "" then
      work[#work + 1] = given
    end
  end
  local result = classifier:classify {}
  result.files, result.excluded, result.counts = work, excluded, counts
  return result
end

---@generic T
---@param value T?
---@param cause string?
---@return T
local function check_spool(value, cause)
  return failure.about("a temporary file", value, cause)
end

---Both lists grow at once, so the second waits in a temporary file. Nothing is printed before the
---first batch, so that input of the wrong shape gives only the JSON of its error.
---@param root string
---@param args mjchanged.Arguments
---@param classifier mjchanged.Classifier
---@return mjchanged.Result rest All but the lists.
local function stream_json(root, args, classifier)
  local counts, more_files, more_excluded = {}, output.json_items(), output.json_items()
  local spool ---@type file*
  local about_input = each_batch(root, args.nul, function(paths)
    if not spool then
      output.write('{"files":[')
      output.flush() -- before the file is opened, which would take the place of a closed output
      spool = check_spool(io.tmpfile())
    end
    local work, excluded = classifier:sift(paths, counts)
    output.write(more_files(work))
    check_spool(spool:write(more_excluded(classifier:classify(excluded).excluded)))
  end)

  check_spool(spool:seek("set"))
  output.write('],"excluded":[')
  for part in spool:lines(1 << 16) do
    output.write(part)
  end
  local rest = classifier:classify {}
  rest.files, rest.excluded, rest.counts = nil, nil, counts
  lists.append(rest.warnings, { about_input })
  output.write("],", require("mjchanged.cli.json")(rest):sub(2), "\n")
  return rest
end

---@param root string
---@param args mjchanged.Arguments
---@param classifier mjchanged.Classifier
---@return { counts: table<string, integer>, warnings: mjchanged.Warning[] }
local function stream_lines(root, args, classifier)
  local counts = {} ---@type table<string, integer>
  local about_input = each_batch(root, args.nul, function(paths, plain)
    local work, excluded = classifier:sift(paths, counts)
    output.paths(args.excluded and excluded or work, args.nul, plain)
    output.flush()
  end)
  return { counts = counts, warnings = lists.append(classifier:warnings(), { about_input }) }
end

---@type mjchanged.Command
return {
  summary = "Keep the work among the paths given, or those on standard input.",
  example = "git diff --name-only main | mjchanged filter",
  add_options = function(parser)
    parser
      :argument("paths", "From the current directory. With none, standard input has paths from the root.")
      :argname("PATH")
      :args("*")
    options.listing(parser)
  end,
  run = function(ws, args)
    local classifier <close> = failure.check(ws:classifier { lazy = true })
    local is_dash = #args.paths == 1 and args.paths[1] == "-" and not args.after_dashes[1]
    if args.paths[1] and not is_dash then
      local result = classify_arguments(ws, args, classifier)
      output.result(result, function()
        output.paths(args.excluded and lists.pluck(result.excluded, "path") or result.files, args.nul)
      end)
      output.epilogue(result)
    else
      local stream = args.json and stream_json or stream_lines
      output.epilogue(stream(ws:root(), args, classifier))
    end
  end,
}
