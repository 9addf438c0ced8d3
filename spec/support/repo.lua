-- A real git repository in a temporary directory, with real git as the reference.
local dkjson = require("dkjson")
local mjchanged = require("mjchanged")
local shell = require("spec.support.shell")
local workspace = require("mjchanged.workspace")

local Repo = {}
Repo.__index = Repo

local writes = 0

Repo.SCOPE = ".ai/repo/scope.yaml"
Repo.POLICY = ".ai/repo/policy.yaml"
Repo.MANIFEST = ".ai/manifest.yaml"

function Repo.at(root)
  return setmetatable({ root = root }, Repo)
end

-- With `files`, a table from path to content, they are the first commit.
function Repo.new(files)
  local repo = Repo.at(shell.directory())
  repo:sh("git init --quiet")
  return files and repo:write(files):commit() or repo
end

function Repo:sh(script, options)
  options = setmetatable({ cwd = (options or {}).cwd or self.root }, { __index = options })
  return shell.must(script, options)
end

-- The same, but it gives the repository, for a chain of steps.
function Repo:run(script)
  self:sh(script)
  return self
end

-- Takes paths with their content, and bare paths, whose content is then new each time.
function Repo:write(files)
  for key, value in pairs(files) do
    writes = writes + 1
    local is_bare = type(key) == "number"
    shell.write(self.root .. "/" .. (is_bare and value or key), is_bare and writes .. " " .. value .. "\n" or value)
  end
  return self
end

function Repo:read(path)
  return shell.read(self.root .. "/" .. path)
end

function Repo:commit()
  self:sh("git add --all && git commit --quiet --allow-empty -m work")
  return self
end

function Repo:head()
  return (self:sh("git rev-parse HEAD"):gsub("\n", ""))
end

-- The files beneath a directory, sorted.
function Repo:files_in(directory)
  local script = "[ ! -d %s ] || find %s ! -type d -print0 | LC_ALL=C sort -z"
  return shell.split(self:sh(script:format(directory, directory)), "\0")
end

-- What git itself says has changed, sorted and once each.
function Repo:git_status(untracked)
  local flag = untracked and " -u" .. untracked or ""
  local entries = shell.split(self:sh("GIT_OPTIONAL_LOCKS=0 git status --porcelain -z" .. flag), "\0")
  local paths, seen, is_source = {}, {}, false
  for _, entry in ipairs(entries) do
    if not is_source and not seen[entry:sub(4)] then
      seen[entry:sub(4)] = true
      paths[#paths + 1] = entry:sub(4)
    end
    is_source = not is_source and entry:find("^.?[RC]") ~= nil
  end
  table.sort(paths)
  return paths
end

function Repo:changed(options, backend)
  local repo <close> = assert(mjchanged.open(self.root, { backend = backend }))
  return repo:changed(options)
end

function Repo:classifier(options, backend)
  local repo <close> = assert(mjchanged.open(self.root, { backend = backend }))
  return assert(repo:classifier(options))
end

-- The source that excludes each path, or "work".
function Repo:verdicts(paths)
  local classifier <close> = self:classifier()
  local verdicts = {}
  for _, path in ipairs(paths) do
    verdicts[path] = (classifier:match(path) or { source = "work" }).source
  end
  return verdicts
end

function Repo:workspace(options)
  return assert(workspace.open(self.root, options))
end

-- Runs the real command, with arguments as a shell would take them. Gives { out, err, code }.
function Repo:mj(arguments, options)
  options = setmetatable({ cwd = (options or {}).cwd or self.root }, { __index = options })
  local result = shell.run("mjchanged " .. arguments, options)
  assert(not result.err:find("traceback") and not result.err:find("internal error"), result.err)
  return result
end

function Repo:json(arguments, options)
  local result = self:mj("--json " .. arguments, options)
  return assert(dkjson.decode(result.out, 1, nil, nil), result.err), result
end

return Repo
