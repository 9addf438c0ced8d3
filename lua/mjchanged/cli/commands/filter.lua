--- mjchanged filter. It streams standard input, so its memory does not grow with that.
local each_batch = require("mjchanged.cli.piped_paths")
local failure = require("mjchanged.util.failure")
local internal = require("mjchanged")._internal
local lists = require("mjchanged.util.lists")
local options = require("mjchanged.cli.options")
local output = require("mjchanged.cli.output")
local typed_path = require("mjchanged.cli.typed_path")

---@class mjchanged.Filtering
---@field ws mjchanged.Workspace
---@field args mjchanged.Arguments
---@field classifier mjchanged.Classifier
---@field counts table<string, integer>

---Is given each batch's work and excluded paths. `explain` gives the latter with their rules.
---@alias mjchanged.TakeBatch fun(work: string[], excluded: string[], explain: (fun(): mjchanged.Exclusion[]), plain: boolean?)

---@param job mjchanged.Filtering
---@param take mjchanged.TakeBatch
---@return mjchanged.Warning? warning
local function sift_input(job, take)
  if internal.system.is_terminal(0) then
    output.note("reading paths from the terminal; end them with Ctrl-D")
  end
  return each_batch(job.ws:root(), job.args.nul, function(paths, plain)
    local work, excluded = job.classifier:sift(paths, job.counts)
    take(work, excluded, function()
      return job.classifier:classify(excluded).excluded
    end, plain)
  end)
end

---An argument is given from the current directory, and comes out as it was given, so that it can be
---passed on. One outside the work tree is work.
---@param job mjchanged.Filtering
---@param take mjchanged.TakeBatch
local function sift_arguments(job, take)
  local work, excluded, exclusions = {}, {}, {} ---@type string[], string[], mjchanged.Exclusion[]
  local arguments = job.args.paths ---@type string[]
  for _, given in ipairs(arguments) do
    local path = failure.catch(typed_path.for_classifier, job.ws, job.classifier, job.args, given) ---@type string?
    local rule = path and job.classifier:match(path) --[[@as mjchanged.Exclusion?]]
    if rule then
      rule.path = given
      job.counts[rule.source] = (job.counts[rule.source] or 0) + 1
      excluded[#excluded + 1], exclusions[#exclusions + 1] = given, rule
    elseif given ~= "" then
      work[#work + 1] = given
    end
  end
  take(work, excluded, function()
    return exclusions
  end)
end

---@param job mjchanged.Filtering
---@param take mjchanged.TakeBatch
---@return mjchanged.Warning[] warnings
local function sift(job, take)
  local arguments = job.args.paths ---@type string[]
  local is_dash = #arguments == 1 and arguments[1] == "-" and not job.args.after_dashes[1]
  local sift_all = arguments[1] and not is_dash and sift_arguments or sift_input
  local about_input = sift_all(job, take)
  return lists.append(job.classifier:warnings(), { about_input })
end

---@param job mjchanged.Filtering
---@return mjchanged.Warning[] warnings
local function print_lines(job)
  return sift(job, function(work, excluded, _, plain)
    output.paths(job.args.excluded and excluded or work, job.args.nul, plain)
    output.flush()
  end)
end

---@param write fun(part: string)
---@return fun(items: table) add Writes more items of one JSON list.
local function list_writer(write)
  local json, separator = require("mjchanged.cli.json"), ""
  return function(items)
    if items[1] then
      write(separator .. json(items):sub(2, -2))
      separator = ","
    end
  end
end

---Both lists grow at once, so the second waits in a temporary file. Nothing is printed before the
---first batch, so that input of the wrong shape gives only the JSON of its error.
---@param job mjchanged.Filtering
---@return mjchanged.Warning[] warnings
local function print_json(job)
  local spool ---@type file*
  local add_files = list_writer(output.write)
  local add_excluded = list_writer(function(part)
    failure.about("a temporary file", spool:write(part))
  end)
  local warnings = sift(job, function(work, _, explain)
    if not spool then
      output.write('{"files":[')
      output.flush() -- before the file is opened, which would take the place of a closed output
      spool = failure.about("a temporary file", io.tmpfile())
    end
    add_files(work)
    add_excluded(explain())
  end)

  failure.about("a temporary file", spool:seek("set"))
  output.write('],"excluded":[')
  for part in spool:lines(1 << 16) do
    output.write(part)
  end
  spool:close()
  local rest = job.classifier:classify {}
  rest.files, rest.excluded, rest.counts, rest.warnings = nil, nil, job.counts, warnings
  output.write("],", require("mjchanged.cli.json")(rest):sub(2), "\n")
  return warnings
end

---@param ws mjchanged.Workspace
---@param args mjchanged.Arguments
local function run(ws, args)
  local classifier <close> = failure.check(ws:classifier { lazy = true })
  local job = { ws = ws, args = args, classifier = classifier, counts = {} } ---@type mjchanged.Filtering
  local warnings = (args.json and print_json or print_lines)(job)
  output.epilogue { counts = job.counts, warnings = warnings }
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
  run = run,
}
