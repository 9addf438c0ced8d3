--- What makes a file look generated, and what speaks against it. This is only data: judge.lua and
--- notice.lua apply it. A sign informs advice, and never changes a list.
local lists = require("mjchanged.util.lists")
local text = require("mjchanged.util.text")

local signs = {}

---@alias mjchanged.SignName "linguist-generated"|"lock-file"|"source-map"|"minified"|"source-map-link"|"notice"|"written"

---@param words string Separated by white space.
---@return table<string, boolean>
local function set(words)
  return lists.set(text.words(words))
end

---@param list string Separated by commas or line ends.
---@return string[]
local function phrases(list)
  return text.words(list, "[^ ,\n][^,\n]*")
end

---Each completes "the file has ...".
---@type table<mjchanged.SignName, string>
signs.descriptions = {
  ["linguist-generated"] = "the linguist-generated attribute",
  ["lock-file"] = "the name of a lock file",
  ["source-map"] = "the name or the content of a source map",
  ["minified"] = "minified code",
  ["source-map-link"] = "a link to a source map at its end",
  ["notice"] = "a header that says it is generated",
  ["written"] = "been written by the generator",
}

---Set, it is a sign. Unset or false, it overrules every other sign.
signs.attribute = "linguist-generated"

---How many bytes are looked at, at each end of a file.
signs.bytes = 4096

---Lists of other files. Their comments are about those, and an edit to one is always work.
signs.declarations = set([[
  .gitattributes .gitignore .gitmodules .dockerignore .eslintignore .npmignore .prettierignore CODEOWNERS
]])

signs.lock_files = set([[
  package-lock.json npm-shrinkwrap.json yarn.lock pnpm-lock.yaml bun.lock bun.lockb deno.lock
  go.sum go.work.sum Gopkg.lock glide.lock Cargo.lock Gemfile.lock gems.locked composer.lock
  Pipfile.lock poetry.lock pdm.lock uv.lock pixi.lock pylock.toml conda-lock.yml buildscript-gradle.lockfile
  packages.lock.json paket.lock gradle.lockfile Podfile.lock Package.resolved Cartfile.resolved
  pubspec.lock mix.lock rebar.lock stack.yaml.lock cabal.project.freeze renv.lock shard.lock conan.lock
  flake.lock MODULE.bazel.lock .terraform.lock.hcl Chart.lock buf.lock luarocks.lock
]])

---The extensions of files that may be minified, or have a source map.
signs.web_code = set("js mjs cjs css")

signs.minified = {
  names = { "%.min%.[mc]?js$", "%.min%.css$" },
  -- Most of each end of the file is on lines this long, with a ";", "{" or "}" this often.
  line_bytes = 500,
  bytes_per_mark = 100,
}

signs.source_map = {
  names = { "%.[mc]?js%.map$", "%.css%.map$", "%.d%.[mc]?ts%.map$" },
  starts = { '^[ \n]*{[ \t\r\n]*"version": ?3,' },
  links = { "^//[#@] sourceMappingURL=[^ '\"`]+$", "/%*[#@] sourceMappingURL=[^ '\"`]+ ?%*/$" },
}

---A template holds the notice that is meant for its output.
signs.template = {
  -- Any extension of the name, as in row.go.tmpl and row.tmpl.go.
  extensions = set([[
    tmpl tpl template gotmpl gotpl j2 jinja jinja2 erb ejs eex hbs handlebars mustache liquid njk twig
    mako ftl vm stg tt t4 ttinclude gyb in src stub stencil swifttemplate sbn scriban
  ]]),
  paths = {
    "%f[^/\0]_?[Tt]emplates/",
    "%f[^/\0][Tt]emplate/[^/]*$",
    "%f[^/\0]tmpl/",
    "%f[^/_\0-]template%.[^./]*$",
    "{{",
    -- The text that a generator puts at the top of each output.
    "%f[^/\0]boilerplate[^/]*$",
    "header%.txt$",
    "%.go%.txt$",
  },
  -- A generator copies comments from its input, so a placeholder in one is no sign of a template,
  -- unless that comment is the notice's own.
  comments = { "[ \t\n]//[^\n]*", "[ \t\n]# [^\n]*", "[ \t\n]%-%- [^\n]*", "[ \t\n]/%*.-%*/", "[ \t\n]/%*.*" },
  -- `[]T{{a}}` in Go, `x={{ a }}` in JSX and `${{ a }}` in a workflow are code, not placeholders.
  -- Each list is tried only in a file that holds its key.
  ---@type table<string, string[]>
  placeholders = {
    ["{{"] = {
      "{{%-? ?%.[A-Za-z]",
      "[^=$]{{%-? [A-Za-z_][A-Za-z0-9_.| ]* %-?}}",
      "[^]A-Za-z0-9_}=$]{{[#>]?[A-Za-z_][A-Za-z0-9_.]*}}",
    },
    ["{%"] = { "{%%%-? [a-z]+ " },
    ["<%="] = { "<%%= ?[A-Za-z_@]" },
    ["<#="] = { "<#= ?[A-Za-z_]" },
    ["@"] = { "@[A-Z][A-Z0-9_]+@" },
    ["by %"] = { "enerated by %%[sv]" },
    ["#cmakedefine"] = { "\n#cmakedefine" },
    ["by {"] = { "enerated by {[A-Za-z_0-9]*}" },
    ["by $"] = { "enerated by %$[{(]" },
  },
}

---Parts of the names of files. They are no signs: they say how far a glob that has one can be trusted.
signs.affixes = {
  -- Only those that people do not use, as they do in mock_server.go, code_gen.go and parse_string.go.
  generated = set([[
    .pb _pb _pb2 .gen .generated _generated .g .designer .Designer .freezed .min .bundle .mocks .snap .golden zz_
  ]]),
  by_hand = set("test tests spec d impl util utils helper helpers config"),
}

---How comments are written.
signs.comments = {
  -- What starts a comment, and what ends it if that is not the line's end. The first that fits is taken.
  -- stylua: ignore
  code = {
    { "/*", "*/" }, { "<!--", "-->" }, { '"""', '"""' }, { "'''", "'''" }, { 'r"""', '"""' }, { "{-", "-}" },
    { "(*", "*)" }, { "--[[", "]]" }, { "<#", "#>" }, { "=begin", "\n=end" },
    { "//" }, { "#" }, { "--" }, { ";" }, { "%" }, { "' " }, { "'-" }, { "! " }, { '.\\"' }, { "@rem" }, { "REM " },
    { "rem " }, { ":: " }, { "dnl " },
  },
  -- In prose, "#" starts a heading and "--" is a dash.
  prose = { { "<!--", "-->" }, { "{/*", "*/}" }, { "[//]: # (" }, { "// " }, { ".. " } },
  prose_extensions = set("md markdown mdx mdc Rmd qmd rst adoc"),
  prose_names = set("README NOTES README.txt NOTES.txt"),
  -- The lines of code that may come before a notice.
  preamble = {
    "^<%?[a-z]+",
    "^<![Dd][Oo][Cc]",
    "^<html",
    "^<head>",
    "^cabal%-version:",
    "^['\"]use [a-z]+['\"]",
    "^package [A-Za-z0-9_.]+;?$",
    "^namespace [A-Za-z0-9_.\\]+;$",
    "^declare ?%(strict_types",
    "^syntax = ",
    "^@echo off",
    "^@file:",
    "^@charset ",
    "^# *define ",
  },
  -- These start like a comment, but are C.
  directives = set("define error include import if ifdef"),
}

---The wordings of a notice, in lower case. Only `standard`, `before_marker` and `versioned` are Lua patterns.
signs.notice = {
  -- Every notice holds one of these.
  words = { "generated", "gnu bison" },
  -- Whole lines that a language or a tool defines for the purpose.
  standard = {
    "^ code generated .* do not edit%.$",
    "^ package [^ ]+ code generated by .* do not edit",
    "^[ *]*@generated *$",
    "^ *<auto%-?generated",
  },
  -- Each is read as "autogenerated".
  automatic = phrases([[
    auto-generated, auto generated, automatically generated, automatically-generated, machine generated,
    machine-generated, programmatically generated, generated automatically
  ]]),
  -- What a notice may call the file that it is in.
  subjects = set([[
    file code source module header class document page script interface package lockfile dockerfile makefile
    workflow mocks implementation
  ]]),
  -- A line that ends in one of these was wrapped, however short it is.
  unfinished = set("is are was were be been the a an of and or that which"),
  -- What may follow "generated" at the start of a clause. "Generated files ..." is about other files.
  sequels = set("by from with using via on at for and do don't"),
  -- What may come before "@generated" in its clause, besides other tags.
  before_marker = { "^this .*%f[a-z][iw]a?s $", "^this .* been $", "^this .*is the $", "^this .* automatically $" },
  -- What follows "@generated" where that is only spoken of.
  mentions = set("marker tag token header comment annotation files not"),
  -- Well-known generators, which give no warning. A line break stands for the start of a clause.
  generators = {
    "\ncode generated by mockery",
    "\na bison parser\nmade by gnu bison",
    "\na lexical scanner generated by flex",
    "\ngenerated by cython",
    "\ngenerated by coffeescript",
    "\ngenerated by gnu autoconf",
    "\ngenerated by the protocol buffer compiler",
    "\ngenerated by the grpc",
    "\ngenerated by re2c",
    "\ngenerated by doxygen",
    "\ngenerated by javadoc",
    "\ngenerated by jflex",
    "\nthe following code was generated by jflex",
    "\ngenerated by:javacc",
    "\ngenerated by peggy",
    "\ngenerated by peg.js",
    "\ngenerated by rescript",
    "\ngenerated using swiftgen",
    "\nparser generated by jison",
    ".g4 by antlr",
    ".yaml by hpack",
    " spec by stainless",
  },
  -- Go's words and a tool's version, with no warning.
  versioned = "\ncode generated by [^ \n]+ v[0-9]",
  -- A plain "generated by" is also what a scaffold says of a file that people then edit, so it needs one of these.
  warnings = phrases([[
    do not edit, don't edit, never edit, do not modify, don't modify, do not change, don't change,
    do not make changes, do not touch, do not hand, do not manually, do not make direct, not be edited,
    not be modified, not intended for manual, will be lost, will be overwritten, might prove futile
  ]]),
  -- People do edit this file, or a part of it.
  against = phrases([[
    originally generated, originally auto, initially generated, initially auto, partially generated, partially auto,
    partly generated, feel free to edit, feel free to modify, is safe to edit, you can edit this, you may edit this,
    you can modify this, you may modify this, but can be edited, but can be modified, generated once, now maintained,
    with manual changes, please adjust, to suit your, fill in your, add your code, generated from this file,
    except for this file, edit as needed, will be copied through, will not be overwritten, will not be regenerated,
    then edited, then modified, and edited by hand, user code begin, begin generated, begin autogenerated,
    edit this section, modify this section, edit this block, edit those, between the markers, below this line
  ]]),
}

return signs
