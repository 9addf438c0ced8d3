-- A repository with changes of most kinds, staged and not, and some generated files.
local Repo = require("spec.support.repo")

return function()
  local repo = Repo.new { "a", "gone", "src/b", "src/old", "src/x.gen", [".gitattributes"] = "*.gen merge=derived\n" }
  repo:write { "a", "src/b", "src/x.gen", "src/new/t\tab", "src/new/y.gen" }
  repo:sh("rm gone; git mv src/old src/moved; git add a src/x.gen")
  return repo
end
