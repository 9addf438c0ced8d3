-- A call that allocates several times the heap, so the collector must run during it. It prints the
-- call's last answer, and whether the classifier can still be used.
local classifier, paths = require("mjchanged").open(arg[1]):classifier(), {}
for i = 1, 100000 do
  paths[i] = ".ai/repo/sessions/" .. i
end
collectgarbage()
setmetatable({}, {
  __gc = function()
    classifier:close()
  end,
})
local result = classifier:classify(paths)
print(result.excluded[#paths].pattern, (pcall(classifier.rules, classifier)))
