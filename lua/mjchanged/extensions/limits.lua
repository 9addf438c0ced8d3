--- What a repository's extensions may take. The cap on their memory is in src/lua/sandbox/.

return {
  -- For one call into an extension, by what is called.
  ---@type table<string, number>
  seconds = { load = 2, sources = 2, writers = 30, checks = 30 },
  -- For all loading and all sources in one call of the workspace, since every list waits for those.
  seconds_together = 5,

  -- These live in the host's memory, where an extension's own cap does not reach.
  pattern_bytes = 1 << 20,
  finding_bytes = 32 << 20,
  records_in_loops = 500000,
  rules = 100000, -- of all extensions together

  path_bytes = 4096,
  filter_paths = 100,
}
