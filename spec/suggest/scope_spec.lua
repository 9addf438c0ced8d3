local expect = require("spec.support.expect")
local failure = require("mjchanged.util.failure")
local lyaml = require("lyaml")
local scope = require("mjchanged.suggest.scope")

local RULES = { { key = "paths", pattern = "x" }, { key = "paths", pattern = "y" } }

-- In each case, «» marks what is inserted.
local STYLES = {
  ["an empty file"] = '«out:\n  generated:\n    paths:\n      - "x"\n      - "y"\n»',
  ["only comments"] = '# a«\nout:\n  generated:\n    paths:\n      - "x"\n      - "y"\n»',
  ["no out"] = '---\nin: [src/] # a«\nout:\n  generated:\n    paths:\n      - "x"\n      - "y"»\n# b\n',
  ["an empty out"] = 'out: # a«\n  generated:\n    paths:\n      - "x"\n      - "y"»\nin: b\n',
  ["paths beside generated"] = 'out:\n    paths:\n    - a«\n    generated:\n      paths:\n        - "x"\n        - "y"»\n',
  ["a block list"] = 'out:\n  generated:\n    paths:\n      - a # b\n\n# c\n      - *.d«\n      - "x"\n      - "y"»\n    # e\n    names: f\n',
  ["a list at its key's indent"] = 'out:\n "generated":\n  paths:\n  - a«\n  - "x"\n  - "y"»\n  names:\n  - b\n',
  ["an anchor"] = 'out: &o\n  generated:\n    paths: &p\n      - a«\n      - "x"\n      - "y"»\n',
  ["an alias among the items"] = 'in: [&a b]\nout:\n  generated:\n    paths: [*a«, "x", "y"»]\n',
  ["an empty flow list"] = 'out:\n  generated:\n    paths: [«"x", "y"»] # a\n',
  ["a flow list"] = 'out:\n  generated:\n    paths: [\'a]\'\'#\', "b\\"]", *.[ch]«, "x", "y"» ] # c]\n',
  ["a flow list on several lines"] = 'out:\n  generated:\n    paths: [\n      a,\n      b«,» # c]«\n      "x",\n      "y",»\n    ]\n',
  ["a flow list on the next line"] = 'out:\n  generated:\n    paths:\n      [a,« "x", "y"»]\n',
  ["a flow mapping"] = 'out: {paths: [a], generated: {names: [b]«, paths: ["x", "y"]»}}\n',
  ["an empty flow mapping"] = 'out: {«generated: {paths: ["x", "y"]}»}\n',
  ["JSON"] = '{\n "out": {\n  "generated": {"paths": ["a"«, "x", "y"»]}\n }\n}\n',
  ["one string"] = 'out:\n  generated:\n    paths:«\n      -» a,b # c«\n      - "x"\n      - "y"»\n',
  ["one string on the next line"] = 'out:\n  generated:\n    paths:\n      «- »a«\n      - "x"\n      - "y"»\n',
  ["one string in a flow mapping"] = 'out: {generated: {paths: «[»a b«, "x", "y"]», names: c}}\n',
  ["a text that ends like a comment"] = 'note: |-\n  a\n\n  # b«\nout:\n  generated:\n    paths:\n      - "x"\n      - "y"»\n',
  ["a list after wide characters"] = 'out: {é: "日本", generated: {paths: [ü«, "x", "y"»], names: b}}\n',
  ["a list with what YAML does not allow"] = 'out: {a: *.it\'s, generated: {paths: ["b\\c", *.d«, "x", "y"»]}}\n',
  ["a list that ends in an alias"] = 'in: &a b\nout:\n  generated:\n    paths:\n      - *a«\n      - "x"\n      - "y"»\nz: c\n',
  ["a map that ends in brackets"] = 'out:\n  generated:\n    names: [\n      a\n    ]«\n    paths:\n      - "x"\n      - "y"»\n',
  ["one glob with no quotes"] = 'out:\n  generated:\n    paths:«\n      -» *.a«\n      - "x"\n      - "y"»\n',
  ["the same keys in a text"] = 'note: |\n  out:\n    generated:\nout:\n  generated:\n    paths: [«"x", "y"»]\n',
}

local SAVED = {
  ["as typed"] = function(text)
    return text
  end,
  ["with CRLF and a BOM"] = function(text)
    return "\u{feff}" .. (text:gsub("«.-»", ""):find("\n") and text:gsub("\n", "\r\n") or text)
  end,
  ["with no final newline"] = function(text)
    return (text:gsub("\n$", ""))
  end,
}

describe("adding to a scope", function()
  for style, marked in pairs(STYLES) do
    it("only inserts, in " .. style, function()
      for way, save in pairs(SAVED) do
        local text = save(marked)
        assert.equal(text:gsub("«", ""):gsub("»", ""), scope.edited(text:gsub("«.-»", ""), RULES), way)
      end
    end)
  end

  it("puts a list in place of a null", function()
    local edited = scope.edited("out:\n  generated: ~ # a\n", RULES)
    assert.same({ out = { generated = { paths = { "x", "y" } } } }, lyaml.load(edited))
    expect.contains(edited, "# a")
    assert.equal('out: {generated: {paths: ["x", "y"]}}', scope.edited("out: {generated: null}", RULES))
  end)

  for style, text in pairs {
    ["a list that is an alias"] = "in: &p [a]\nout: {generated: {paths: *p}}\n",
    ["a list that has an alias"] = "out:\n  generated:\n    paths: &p [a]\nin: *p\n",
    ["a list that is merged in"] = "x: &g {paths: [a]}\nout:\n  generated:\n    <<: *g\n",
    ["a duplicate key"] = "out: {paths: [a]}\nout: {paths: [b]}\n",
    ["a list where a mapping belongs"] = "out:\n  generated:\n    - a\n",
    ["a text where a mapping belongs"] = "out: a\n",
    ["a document that is one text"] = "a\n",
    ["a tag"] = "out: !keep\n  paths: [a]\n",
    ["a syntax error"] = "out: [a\n",
    ["a conflict"] = "<<<<<<< ours\nout: {}\n=======\n>>>>>>> theirs\n",
    ["UTF-16"] = "\xff\xfe" .. ("out: {}\n"):gsub(".", "%0\0"),
  } do
    it("refuses " .. style, function()
      local edited, _, code = failure.catch(scope.edited, text, RULES)
      assert.same({ code = "refused" }, { edited = edited, code = code })
    end)
  end
end)
