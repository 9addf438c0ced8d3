-- Hashing a file whose line ends git may convert. It is read in pieces of 128 KiB.
local Repo = require("spec.support.repo")
local mj = require("mjchanged")
local random = require("spec.support.random")
local shell = require("spec.support.shell")

describe("a file with line ends to convert", function()
  it("gets the id that git gives it, whatever lies where a piece ends", function()
    random.seed(1)
    local function content()
      local function oddity()
        return random.text(0, 3, { "\r\n", "\r\n", "\r\n", "\n", "a", "\r", "\0", "\26", ("\1"):rep(600) })
      end
      return oddity() .. ("x"):rep(random.pick { 0, 131068, 131069, 131070, 131071 }) .. oddity() .. oddity()
    end
    local staged, edited, paths = {}, {}, {}
    for n = 1, 150 do
      local path = n .. random.pick { ".auto", ".auto", ".text" }
      local text = content()
      paths[n], edited[path] = path, text
      staged[path] = random.pick { text, (text:gsub("\r\n", "\n")), "a\n", "a\r\n" }
    end
    local repo = Repo.new(staged):write(edited):write { [".gitattributes"] = "*.auto text=auto\n*.text text\n" }
    local opened <close> = mj.open(repo.root, { backend = "native" })
    local snapshot <close> = mj._internal.snapshot(opened)
    local ours = assert(snapshot:hash(paths))
    local theirs = {}
    local listing = repo:sh("touch -t 202001010000 *; git add [0-9]* 2>/dev/null; git ls-files --stage")
    for side, path in listing:gmatch("(%d+ %x+) 0\t(%S+)") do
      theirs[path] = side
    end
    assert.same(theirs, ours)
  end)

  it("takes no more memory for being large #unsanitized", function()
    local repo = Repo.new { [".gitattributes"] = "* text=auto\n" }
    repo:sh([[yes $'a line of text\r' | head -n 3000000 >big; git add big 2>/dev/null; git commit -qm big
      touch -t 202001010000 big]])
    local result = shell.run("/usr/bin/time -f %M mjchanged --backend native", { cwd = repo.root })
    assert.equal("", result.out)
    assert.is_true(tonumber(result.err) < 24 * 1024, result.err) -- in KiB, and half of the file
  end)
end)
