local Repo = require("spec.support.repo")
local body = require("mjchanged.records.body")
local clean = require("mjchanged.notes.clean")
local random = require("spec.support.random")

local HOME = os.getenv("HOME")
local ROOTS = { HOME .. "/shop", HOME .. "/shop/trees/b", "/srv/my (old) app/" }

-- Secrets are made here, so that no scanner finds one in the project.
local function noise(length)
  return ("q7Zk2Xw9Rb4"):rep(length):sub(1, length)
end

local function pem(label, data, has_end)
  local dashes = ("-"):rep(5)
  return dashes .. "BEGIN " .. label .. dashes .. data .. (has_end and dashes .. "END " .. label .. dashes or "")
end

local KEY = "PRIVATE" .. " KEY"

-- A text with @@ in a secret's place, and the secret.
local SECRETS = {
  { "Key:\n@@\nDone.", pem("RSA " .. KEY, "\n" .. noise(64) .. "\nab==\n", true) },
  { "@@", pem("RSA " .. KEY, "\nProc-Type: 4,ENCRYPTED\n\n" .. noise(64) .. "\n", true) },
  { '{"key": "@@\\n"}', pem(KEY, "\\n" .. noise(64) .. "\\n", true) },
  { "@@\nand so on", pem("OPENSSH " .. KEY, "\n  " .. noise(70) .. "\n  " .. noise(70)) },
  { "@@", pem("PGP " .. KEY .. " BLOCK", "\n\n" .. noise(64) .. "\n", true) },
  { "The cookie is @@.", "ey" .. "J" .. noise(20) .. ".ey" .. "J" .. noise(30) .. "." .. noise(43) },
  { "postgres://app:@@@db:5432/shop", "pw" },
  { "redis://:@@@cache", "p@" .. noise(6) },
  { "curl -H 'Authorization: Bearer @@' x", "abc" },
  { '{"authorization":"basic @@"}', "abcd" },
  { "Send Bearer @@.", noise(12) },
  { "Send Basic @@ with it", noise(14) .. "==" },
  { "Send Bearer `@@`.", noise(12) },
  { "AUTHORIZATION: BEARER\t@@", noise(12) },
  { "Authorization: token @@", noise(12) },
  { 'const token: string = "@@";', noise(8) },
  { 'password = """@@"""', noise(8) },
  { "**API key:** `@@`", noise(8) },
  { "DB_PASSWORD=@@ make", "open_sesame" },
  { "PASSWORD_PROD=@@", noise(8) },
  { "api_key_2 = '@@'", noise(8) },
  { "password=@@ works", "opensesame" },
  { "password: @@\nuser: me", "opensesame" },
  { "The password: @@, for now.", noise(8) },
  { "**Password:** `@@`", noise(8) },
  { 'passphrase = "@@"', "correct horse battery" },
  { "client_secret := '@@'", noise(8) },
  { '{"apiKey":"@@","user":"me"}', noise(4) .. '\\"' .. noise(4) },
  { '"{\\"token\\":\\"@@\\"}"', noise(8) },
  { "env['API_KEY'] = b'@@'", noise(8) },
  { ":token => '@@'", noise(8) },
  { "X-Api-Key: @@", noise(20) },
  { "AWS_SECRET_ACCESS_KEY=@@", "/" .. noise(20) .. "+/" .. noise(17) },
  { "https://x.test/?access_token=@@&page=2", noise(10) },
  { "Server=db;Pwd=@@;User=me", "a&;" .. noise(8) .. "!" },
  { "login --token @@ --force", noise(8) },
  { "login --password=@@", "$" .. noise(8) },
  { 'token="@@\nnever "closed', noise(8) },
  { "one\\n@@", "ghp" .. "_" .. noise(36) },
  { "@@", "sk" .. "-" .. ("a"):rep(16) },
}
for prefix in ("ghp_ ghs_ github_pat_ glpat- sk- sk-ant-api03- sk_live_ AKIA xoxb-12- AIza npm_ hf_"):gmatch("%S+") do
  SECRETS[#SECRETS + 1] = { "Use (@@).", prefix .. noise(16) }
end

local PROSE = {
  "See src/auth/token.lua:120 and docs/password-reset.md.",
  "As 9e07b2c4d6a81f35e0c7d9b4a26f8e1c3b5d7a90 did, for 123e4567-e89b-12d3-a456-426614174000.",
  "test_password_is_rejected_when_short and TestBearerTokenRefresh pass: test_login_2 too.",
  'password = os.getenv("DB_PASSWORD")',
  "token = process.env.GITHUB_TOKEN; secret: settings.oauth2_secret",
  "connect(password=password, token=access_token)",
  "token: Optional[str] = None",
  "token = new_token",
  'token: str = "", secret: str = read("secret.txt") and the API key: something that you are given.',
  "PASSWORD=$DB_PASSWORD TOKEN=${{ secrets.TOKEN }} SECRET=\"$(cat key)\" api_key='<your key>'",
  "password: ******** and token: short",
  "max_tokens = 100000000, tokenizer = 'bert-base-uncased', password_file=secrets/db1.txt",
  "PWD=/usr/local/src",
  "The token: something that the lexer makes. The --token argument\nis new.",
  "Basic usage, Basic authentication, basic JavaScript, Basic HTTP/1.1 and Bearer tokens.",
  "Authorization: Bearer $TOKEN, or Authorization: Bearer <token>",
  "https://example.test:8080/a@b, ssh://git@example.test:22/a and postgres://app:${PASSWORD}@db",
  "task-0123456789abcdef0123, sk-learn-compatible-estimators, npm_config_registry_url, ghp_short",
  "A file that starts with " .. pem(KEY, " is refused."),
  pem("CERTIFICATE", "\n" .. noise(64) .. "\n", true),
  "Žluťoučký kůň  \r\n\0\xff",
}

describe("cleaning a note", function()
  it("removes secrets", function()
    for _, case in ipairs(SECRETS) do
      local before, after = case[1]:match("^(.-)@@(.*)$")
      assert.same({ before .. "[removed]" .. after, 1 }, { clean.secrets(before .. case[2] .. after, ROOTS) })
    end
  end)

  it("leaves ordinary prose", function()
    for _, text in ipairs(PROSE) do
      assert.same({ text, 0 }, { clean.secrets(text, ROOTS) })
    end
  end)

  it("takes off the work trees, and then the home directory", function()
    for text, expected in pairs {
      ["In H/shop/a.c and `H/shop/trees/b/.env`."] = "In a.c and `.env`.",
      ["cd H/shop && ls H/shop/ H"] = "cd . && ls ./ ~",
      ["[a](/srv/my (old) app/a) file://H/x"] = "[a](a) file://~/x",
      ["H/shop2/a H/shop.bak H/.ssh"] = "~/shop2/a ~/shop.bak ~/.ssh",
      ["/mntH/shop/a H2"] = "/mntH/shop/a H2",
    } do
      assert.same({ expected:gsub("H", HOME), 0 }, { clean.secrets(text:gsub("H", HOME), ROOTS) })
    end
    assert.equal("/a/b", clean.secrets("/a/b", { "/" }))
  end)

  it("changes nothing the second time", function()
    random.seed(1)
    local pieces = { " ", " ", "\n", "/", ".", "=", '"', "'", "@", "token=", "Bearer ", "://a:", HOME, ROOTS[1] }
    for _ = 1, 2000 do
      local text = random.text(1, 8, function()
        return random.pick { random.pick(pieces), random.pick(pieces), random.pick(SECRETS)[2], random.pick(PROSE) }
      end)
      local once = clean.secrets(text, ROOTS)
      assert.same({ once, 0 }, { clean.secrets(once, ROOTS) })
    end
  end)

  it("cuts at a character's edge, within the limit", function()
    assert.equal("žluť", clean.cut("žluť", 6))
    assert.equal("žlu", clean.cut("žluť", 5))
    assert.equal("", clean.cut("a", 0))
    assert.equal("€… [cut]", clean.cut(("€"):rep(9), 14))
    assert.equal("€€… [cut]", clean.cut(("€"):rep(9), 15))
  end)
end)

describe("a closing message", function()
  it("becomes plain text", function()
    for text, expected in pairs {
      ["\u{feff}\n  Done.  \r\n\r\nNext\t\rlast\n\n"] = "Done.\n\nNext\nlast",
      ["\27[1;31mred\27[0m\0\a\u{9b}\u{202e} \xff\xed\xa0 é"] = "red \u{fffd}\u{fffd}\u{fffd} é",
      ["branch: cart\nnote: x\nhead:"] = " branch: cart\nnote: x\n head:",
      ["<<<<<<< a\n=======\n========\n  \t x"] = " <<<<<<< a\n =======\n========\n\t x",
      ["ghp\0_" .. noise(20)] = "[removed]",
    } do
      assert.equal(expected, clean.message(text, ROOTS))
    end
    assert.is_nil(clean.message(" \r\n\0\t", ROOTS))
  end)

  it("is cleaned before it is cut", function()
    local start = ("a "):rep(1012)
    assert.equal(
      start .. "[removed] and s… [cut]",
      clean.message(start .. "ghp_" .. noise(36) .. " and so on and on", {})
    )
  end)

  it("is never refused by a record or by git", function()
    random.seed(2)
    local pieces = { " ", "\t", "\n", "\n", "\r", "\0", "\f", "\xc2", "\x85", "é", "head:", "=======", "|||||||", "a" }
    pieces[#pieces + 1] = ROOTS[1] .. "/"
    local repo = Repo.new()
    for i = 1, 300 do
      local note = clean.message(random.text(1, random.pick { 9, 3000 }, pieces), ROOTS) or "none"
      assert.is_true(#note <= 2048 and utf8.len(note) ~= nil)
      repo:write { ["note" .. i] = body.accept({}, note) }
    end
    assert.equal("", repo:sh("git add --all && git diff --cached --check"))
  end)

  -- A pattern that took quadratic time would need minutes.
  it("may be a long run of anything", function()
    local runs =
      { " ", "a", "-", "\xff", "eyJ", "a.", "token=", "token=$a{", "token='\n", "://a:", "Bearer ", "--a", "sk-" }
    for _, run in ipairs { pem(KEY, ""), KEY, ROOTS[1], "token=a;", table.unpack(runs) } do
      assert.is_true(#clean.message("token=" .. run:rep((1 << 17) // #run) .. "!", ROOTS) <= 2048)
    end
  end)
end)
