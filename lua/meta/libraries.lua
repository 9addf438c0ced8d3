---@meta _

-- As much of argparse and lua-cjson as is used.

---@class argparse.Element
---@field action fun(self: argparse.Element, action: function|string): argparse.Element
---@field argname fun(self: argparse.Element, name: string): argparse.Element
---@field args fun(self: argparse.Element, count: string): argparse.Element
---@field choices fun(self: argparse.Element, choices: string[]): argparse.Element
---@field convert fun(self: argparse.Element, convert: function): argparse.Element
---@field count fun(self: argparse.Element, count: string): argparse.Element
---@field target fun(self: argparse.Element, field: string): argparse.Element

---@class argparse.Parser
---@field add_help fun(self: argparse.Parser, settings: table): argparse.Parser
---@field argument fun(self: argparse.Parser, name: string, description: string?): argparse.Element
---@field command fun(self: argparse.Parser, name: string): argparse.Parser
---@field command_target fun(self: argparse.Parser, field: string): argparse.Parser
---@field description fun(self: argparse.Parser, text: string): argparse.Parser
---@field epilog fun(self: argparse.Parser, text: string): argparse.Parser
---@field flag fun(self: argparse.Parser, names: string, description: string): argparse.Element
---@field get_help fun(self: argparse.Parser): string
---@field group fun(self: argparse.Parser, title: string, ...: argparse.Parser): argparse.Parser
---@field mutex fun(self: argparse.Parser, ...: argparse.Element): argparse.Parser
---@field option fun(self: argparse.Parser, names: string, description: string): argparse.Element
---@field pparse fun(self: argparse.Parser, words: string[]): boolean, any
---@field summary fun(self: argparse.Parser, text: string): argparse.Parser

---@alias argparse fun(name: string, description: string, epilog: string): argparse.Parser

---@class cjson
---@field encode fun(value: any): string
---@field decode fun(text: string): any, string?
---@field encode_keep_buffer fun(keeps: boolean)
