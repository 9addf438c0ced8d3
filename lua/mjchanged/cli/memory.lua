--- For a command whose heap may grow large, as the journal of a tree with very many dirty files does.
local GRACE_KIB = 32 << 10

---Has the collector keep close to what is live, but only once the heap is past the size of a usual run.
return function()
  collectgarbage("incremental", 115)
  collectgarbage("step", -GRACE_KIB)
end
