# shellcheck shell=bash
# What the scripts share: installing what is missing, and building. All talk goes to standard error.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)
build=$root/build

say() { printf 'mjchanged: %s\n' "$*" >&2; }
die() { say "$*"; exit 12; }

processors() { getconf _NPROCESSORS_ONLN; }

has() { command -v "$1" >/dev/null; }
has_library() { has pkg-config && pkg-config --exists "$1"; }
has_lua_module() { has lua5.4 && (cd / && lua5.4 -e "require '$1'" 2>/dev/null); }

# Whether what a Debian package provides is here, however it came.
provided() {
  case $1 in
    gcc) has cc ;;
    libc6-dev) has cc && cc -E - <<<'#include <stdio.h>' >/dev/null 2>&1 ;;
    liblua5.4-dev) has_library lua5.4 || has_library lua-5.4 || has_library 'lua >= 5.4' ;;
    libyaml-dev) has_library yaml-0.1 ;;
    libgit2-dev) has_library libgit2 ;;
    nettle-dev) has_library nettle ;;
    libutf8proc-dev) has_library libutf8proc ;;
    zlib1g-dev) has_library zlib ;;
    libhyperscan-dev) has_library libhs ;;
    libclang-rt-dev) has clang && compgen -G "$(clang -print-resource-dir)/lib/*/libclang_rt.fuzzer*" >/dev/null ;;
    lua-argparse | lua-dkjson | lua-cjson | lua-socket) has_lua_module "${1#lua-}" ;;
    lua-yaml) has_lua_module lyaml ;;
    lua-filesystem) has_lua_module lfs ;;
    iproute2) has ip ;;
    lua-busted) has busted ;;
    lua-check) has luacheck ;;
    neovim) has nvim ;;
    bsdutils) has script ;;
    util-linux) has setpriv ;;
    fonts-inter) [[ -d /usr/share/fonts/opentype/inter ]] ;;
    locales) [[ -e /usr/share/i18n/locales/tr_TR ]] ;;
    time) [[ -x /usr/bin/time ]] ;;
    *) has "$1" ;;
  esac
}

# need PACKAGE...: installs the Debian packages that are missing, or else names them.
need() {
  local package missing=() sudo=()
  for package; do
    provided "$package" || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  has apt-get || die "please install what these Debian packages provide: ${missing[*]}"
  if ((EUID != 0)); then
    has sudo || die "please install, as root: apt-get install ${missing[*]}"
    sudo=(sudo)
  fi
  say "installing with ${sudo[*]:+sudo }apt-get: ${missing[*]}"
  mkdir -p "$build"
  (
    flock 9 # CI runs two scripts at once
    quietly "${sudo[@]}" apt-get update
    quietly "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
      apt-get install --yes --no-install-recommends "${missing[@]}"
  ) 9>"$build/apt.lock"
}

need_to_build() {
  need gcc libc6-dev make cmake pkg-config git lua5.4 liblua5.4-dev libyaml-dev libgit2-dev \
    nettle-dev libutf8proc-dev zlib1g-dev lua-argparse lua-cjson
}

# from_conda NAME VERSION [NAME=VERSION...]: installs packages from conda-forge in
# build/tools/NAME-VERSION, and puts their programs first on the PATH.
from_conda() {
  local prefix=$build/tools/$1-$2
  if ! compgen -G "$prefix/conda-meta/$1-[0-9]*.json" >/dev/null; then
    has micromamba || die "please install micromamba, to fetch $1 $2 with"
    say "installing $1 $2 from conda-forge into $prefix"
    quietly micromamba create --yes --prefix "$prefix" --channel conda-forge "$1=$2" "${@:3}"
  fi
  PATH=$prefix/bin:$PATH
}

# from_npm DIRECTORY NAME@VERSION...: installs packages from npm in build/tools/DIRECTORY, and puts
# their programs first on the PATH.
from_npm() {
  local prefix=$build/tools/$1 package
  shift
  for package; do
    grep -qsF "\"version\": \"${package##*@}\"" "$prefix/node_modules/${package%@*}/package.json" && continue
    need npm
    say "installing from npm into $prefix: $*"
    quietly npm install --prefix "$prefix" --save-exact --no-audit --no-fund "$@"
    break
  done
  PATH=$prefix/node_modules/.bin:$PATH
}

# Runs a command, and shows its output only if it fails.
quietly() {
  local log
  log=$("$@" 2>&1 </dev/null) && return
  printf '%s\n' "$log" >&2
  say "failed: $*"
  exit 13
}

# build_variant NAME [CMAKE OPTION...]: builds in build/NAME, and installs into build/NAME/prefix.
build_variant() {
  local directory=$build/$1
  shift
  mkdir -p "$directory"
  (
    if has flock; then flock 9; fi
    [[ -e $directory/prefix ]] || say "building in $directory"
    touch "$directory/started"
    # A checkout that was moved or copied has the cache of another.
    grep -qsxF "CMAKE_HOME_DIRECTORY:INTERNAL=$root" "$directory/CMakeCache.txt" ||
      rm -rf "$directory/CMakeCache.txt" "$directory/CMakeFiles"
    quietly cmake -S "$root" -B "$directory" "$@"
    quietly cmake --build "$directory" --parallel "$(processors)"
    quietly cmake --install "$directory" --prefix "$directory/prefix"
    mv "$directory/started" "$directory/built"
  ) 9>"$directory/lock"
}

# use_variant NAME: puts that build first for lua5.4 and on the PATH.
use_variant() {
  local prefix=$build/$1/prefix
  export PATH=$prefix/bin:$PATH
  export LUA_PATH="$prefix/share/lua/5.4/?.lua;${LUA_PATH_5_4:-${LUA_PATH:-;}}"
  export LUA_CPATH="$prefix/lib/lua/5.4/?.so;${LUA_CPATH_5_4:-${LUA_CPATH:-;}}"
  unset LUA_PATH_5_4 LUA_CPATH_5_4
}

# Gives git an empty home and no inherited settings, and sets `scratch` to a directory that is
# removed at the exit. Git packs on one thread, since with more its deltas differ from run to run.
# A coding agent that runs the specs must not lend them its session, so its variables go too.
isolate() {
  scratch=$(cd "$(mktemp -d)" && pwd -P)
  chmod 755 "$scratch"
  trap 'chmod -R u+rwx "$scratch"; rm -rf "$scratch"' EXIT
  unset "${!GIT_@}" XDG_CONFIG_HOME MJCHANGED_SESSION "${!MAJORDOMUS_@}"
  unset "${!CLAUDE@}" "${!CODEX_@}" "${!COPILOT_@}" "${!GEMINI_@}" "${!CURSOR_@}"
  export HOME=$scratch/home TMPDIR=$scratch
  mkdir "$HOME"
  printf '%s\n' '[user]' 'name = Spec' 'email = spec@example.invalid' '[init]' 'defaultBranch = main' \
    '[gc]' 'auto = 0' '[maintenance]' 'auto = false' '[pack]' 'threads = 1' >"$HOME/.gitconfig"
}
