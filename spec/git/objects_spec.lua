local Repo = require("spec.support.repo")
local expect = require("spec.support.expect")
local random = require("spec.support.random")
local shell = require("spec.support.shell")

-- Prints each file of each commit in `arg` as the native back end reads it, and then whether libgit2 was loaded.
local READ_ALL = [[
  local mj = require("mjchanged")
  local snapshot = mj._internal.snapshot(mj.open(".", { backend = "native" }))
  for _, commit in ipairs(arg) do
    for _, path in ipairs { "empty", "small", "long" } do
      io.write(assert(snapshot:read(commit, path, 1 << 24)))
    end
  end
  io.stderr:write(tostring(io.open("/proc/self/maps"):read("a"):find("libgit2%.so") ~= nil))]]

-- `long` has copies of 64 KiB in its deltas, which the format writes in a way of their own.
-- Until it is repacked, the tree of each commit is a delta on that of the one before.
local function edited_repository(commits, long_lines)
  random.seed(3)
  local function line()
    return ("%x\n"):format(math.random(1 << 60))
  end
  local files, stream = { small = random.list(40, 40, line), long = random.list(long_lines, long_lines, line) }, {}
  for n = 1, commits do
    stream[n] = ("commit refs/heads/main\ncommitter a <a@b> %d +0000\ndata 0\nM 644 inline empty\ndata 0\n"):format(n)
    for _, path in ipairs { "small", "long" } do
      files[path][math.random(#files[path])] = line()
      local content = table.concat(files[path])
      stream[n] = stream[n] .. ("M 644 inline %s\ndata %d\n%s\n"):format(path, #content, content)
    end
  end
  local repo = Repo.new():write { [".git/read_all.lua"] = READ_ALL }
  repo:sh("git -c fastimport.unpackLimit=0 fast-import --quiet --depth=200", { stdin = table.concat(stream) })
  return repo
end

local function commits_of(repo, range)
  return (repo:sh("git rev-list --reverse " .. range):gsub("\n", " "))
end

local function read_natively(repo, commits)
  return shell.run("lua5.4 .git/read_all.lua " .. commits, { cwd = repo.root })
end

local function read_by_git(repo, commits)
  return repo:sh("for c in " .. commits .. "; do printf '%s\\n' $c:{empty,small,long}; done | xargs git show")
end

local function compare(repo, range)
  local commits = commits_of(repo, range)
  local result = read_natively(repo, commits)
  return { is_right = result.out == read_by_git(repo, commits), libgit2 = result.err }
end

describe("the native back end reads objects as git does", function()
  for form, script in pairs {
    ["with deltas by offset"] = "git repack -adfq",
    ["with deltas by id"] = "git -c repack.useDeltaBaseOffset=false repack -adfq",
    ["in several packs"] = "git rev-list --objects HEAD~9 | git pack-objects -q .git/objects/pack/more",
    ["loose"] = "mv .git/objects/pack .git/p; git unpack-objects -q <.git/p/*.pack",
    ["not compressed"] = "git -c pack.compression=0 repack -adFq",
  } do
    it("without libgit2, " .. form, function()
      local repo = edited_repository(20, 12000)
      repo:sh(script)
      assert.same({ is_right = true, libgit2 = "false" }, compare(repo, "HEAD"))
    end)
  end

  for form, case in pairs {
    ["a large file"] = { 2, 80000, ":" },
    ["an index of version 1"] = { 3, 100, "git -c pack.indexVersion=1 repack -adfq" },
    ["offsets of 64 bits"] = { 3, 100, "cd .git/objects/pack; rm *.idx; git index-pack --index-version=2,64 *.pack" },
  } do
    it("through libgit2, for " .. form, function()
      local repo = edited_repository(case[1], case[2])
      repo:sh(case[3])
      assert.same({ is_right = true, libgit2 = "true" }, compare(repo, "HEAD"))
    end)
  end

  it("without libgit2 along a chain, and through it where it jumps about for more than 3,000 deltas", function()
    local repo = edited_repository(1000, 10)
    assert.same({ is_right = true, libgit2 = "false" }, compare(repo, "HEAD"))
    repo:sh("git repack -adfq --depth=90 --window=2")
    assert.same({ is_right = true, libgit2 = "true" }, compare(repo, "HEAD | sort"))
  end)

  it("without libgit2 at the end of a chain of 100 deltas, and through it at one more", function()
    local repo = edited_repository(102, 100)
    assert.same({ is_right = true, libgit2 = "false" }, compare(repo, "-1 HEAD~"))
    assert.same({ is_right = true, libgit2 = "true" }, compare(repo, "-1 HEAD"))
  end)

  for size, lines in pairs { small = 100, large = 80000 } do
    it("and gives the content of a damaged pack of " .. size .. " files rightly or not at all", function()
      local repo = edited_repository(3, lines)
      local path = repo:sh("git repack -adfq; chmod +w .git/objects/pack/*; printf %s .git/objects/pack/*.pack")
      local commits = commits_of(repo, "HEAD")
      local sound, expected, failures = repo:read(path), read_by_git(repo, commits), 0
      for round = 1, 30 do
        local at = math.random(13, #sound - 20)
        local rest = round % 3 > 0 and string.char(sound:byte(at) ~ 1 << math.random(0, 7)) .. sound:sub(at + 1) or ""
        repo:write { [path] = sound:sub(1, at - 1) .. rest }
        local result = shell.run("timeout 20 lua5.4 .git/read_all.lua " .. commits, { cwd = repo.root })
        assert.is_true(result.code == 1 or result.out == expected, at)
        failures = failures + result.code
      end
      assert.is_true(failures > 15 and compare(repo:write { [path] = sound }, "HEAD").is_right)
    end)
  end
end)

describe("a damaged loose object", function()
  -- Gives the repository, and the directory that has its objects, all loose.
  local function loose_repository(is_shared)
    local repo = edited_repository(2, 80000)
    repo:sh("mv .git/objects/pack .git/p; git unpack-objects -q <.git/p/*.pack")
    if not is_shared then
      return repo, repo
    end
    local clone = Repo.at(shell.directory())
    clone:sh("git clone -q --shared --no-checkout " .. repo.root .. " .")
    return clone:write { [".git/read_all.lua"] = READ_ALL }, repo
  end

  local function file_of(repo, name)
    local path = ".git/objects/" .. repo:sh("git rev-parse " .. name):gsub("^(..)(%x+)\n", "%1/%2")
    repo:sh("chmod u+w " .. path)
    return path
  end

  local function cut(bytes)
    return bytes:sub(1, random.pick { 0, 1, math.random(2, 40), math.random(#bytes - 1), #bytes - 1 })
  end

  local function flip(bytes)
    local at = math.random(random.pick { 30, #bytes })
    return bytes:sub(1, at - 1) .. string.char(bytes:byte(at) ~ 1 << math.random(0, 7)) .. bytes:sub(at + 1)
  end

  for place, is_shared in pairs { ["of the repository"] = false, ["of an alternate"] = true } do
    it(place .. " is named, whatever its kind and size", function()
      local repo, owner = loose_repository(is_shared)
      local head = repo:head()
      local expected = read_by_git(repo, head)
      assert.same({ is_right = true, libgit2 = "false" }, compare(repo, "-1 HEAD"))
      for _, name in ipairs { "HEAD", "HEAD:", "HEAD:small", "HEAD:long" } do
        local path = file_of(owner, name)
        local sound = owner:read(path)
        for _, damage in ipairs { cut, cut, cut, cut, flip, flip, flip, flip } do
          owner:write { [path] = damage(sound) }
          local result = shell.run("timeout 20 lua5.4 .git/read_all.lua " .. head, { cwd = repo.root })
          if damage == cut or result.out ~= expected then -- zlib's padding can be flipped at no cost
            expect.exit(1, path .. ": it is corrupt", result)
          end
        end
        owner:write { [path] = sound }
      end
    end)
  end

  it("is named if it holds another object, even a tag that leads back to it", function()
    local repo = Repo.new { "a" }
    repo:sh("git tag -am inner inner; git -c advice.nestedTag=false tag -am outer outer inner")
    local path = file_of(repo, "inner")
    repo:write { [path] = repo:read(file_of(repo, "outer")) }
    expect.exit(13, path .. ": it is corrupt", shell.run("timeout 20 mjchanged --since outer", { cwd = repo.root }))
  end)

  it("stops each command, by each way of naming a commit, on both back ends", function()
    local repo = Repo.new { "a" }
    repo:sh("git tag -am v v; git commit -qm b --allow-empty; git checkout -qb other; git commit -qm c --allow-empty")
    local described, short = repo:sh("git describe main; git rev-parse --short main"):match("(.-)\n(.-)\n")
    for name, commands in pairs {
      HEAD = { "list", "report", "checkpoint -m x", "--since main" },
      main = { "--since @{-1}", "--since main@{now}", "--since " .. described, "--since " .. short },
    } do
      local path = file_of(repo, name)
      local sound = repo:read(path)
      for _, length in ipairs { 0, 40, #sound - 9 } do
        repo:write { [path] = sound:sub(1, length) }
        for _, command in ipairs(commands) do
          for _, backend in ipairs { "native", "command" } do
            local line = ("timeout 20 mjchanged --backend %s %s"):format(backend, command)
            expect.exit(13, path:match("%x+$"), shell.run(line, { cwd = repo.root }))
          end
        end
      end
      repo:write { [path] = sound }
    end
  end)
end)
