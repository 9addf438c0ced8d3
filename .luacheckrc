std = "lua54"
max_line_length = 120
include_files = { "lua", "spec", "fixtures", "rockspec", ".busted", ".luacheckrc" }

files["lua/meta"] = { unused_args = false, ignore = { "241" } }
files["spec"] = { std = "+busted" }
