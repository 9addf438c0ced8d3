-- For LUAROCKS_CONFIG, where argparse and lua-cjson come from Debian, which LuaRocks does not see.
rocks_provided = { argparse = "0.7.1-1", ["lua-cjson"] = "2.1.0-1" }
