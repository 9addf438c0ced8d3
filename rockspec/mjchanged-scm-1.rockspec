rockspec_format = "3.0"
package = "mjchanged"
version = "scm-1"

-- `luarocks make` builds the checkout and ignores this. scripts/pack puts in the checkout's own URL.
source = { url = "git+file://." }

description = {
  summary = "The changed paths of a git work tree that are work, without the generated files",
  detailed = [[
    mjchanged lists a work tree's changes, less the paths that the repository declares
    to be generated. It writes records that name only that work, and advises on stored ones.
  ]],
  license = "MIT",
}

supported_platforms = { "unix" }

dependencies = { "lua >= 5.4, < 5.6", "argparse >= 0.7", "lua-cjson >= 2.1" }

-- LuaRocks names a missing one by its key.
external_dependencies = {
  LIBYAML = { header = "yaml.h", library = "yaml" },
  LIBGIT2 = { header = "git2.h", library = "git2" },
  LIBNETTLE = { header = "nettle/sha2.h", library = "nettle" },
  LIBUTF8PROC = { header = "utf8proc.h", library = "utf8proc" },
  LIBZ = { header = "zlib.h", library = "z" },
}

build = {
  type = "cmake",
  variables = {
    CMAKE_BUILD_TYPE = "Release",
    LUA = "$(LUA)",
    LUA_INCDIR = "$(LUA_INCDIR)",
    LIBDIR = "$(LIBDIR)",
    LUADIR = "$(LUADIR)",
    LIBYAML_INCDIR = "$(LIBYAML_INCDIR)",
    LIBYAML_LIBDIR = "$(LIBYAML_LIBDIR)",
    LIBGIT2_INCDIR = "$(LIBGIT2_INCDIR)",
    LIBGIT2_LIBDIR = "$(LIBGIT2_LIBDIR)",
    LIBNETTLE_INCDIR = "$(LIBNETTLE_INCDIR)",
    LIBNETTLE_LIBDIR = "$(LIBNETTLE_LIBDIR)",
    LIBUTF8PROC_INCDIR = "$(LIBUTF8PROC_INCDIR)",
    LIBUTF8PROC_LIBDIR = "$(LIBUTF8PROC_LIBDIR)",
    LIBZ_INCDIR = "$(LIBZ_INCDIR)",
    LIBZ_LIBDIR = "$(LIBZ_LIBDIR)",
  },
  install = { bin = { mjchanged = "lua/bin/mjchanged" } },
  copy_directories = { "docs" },
}
