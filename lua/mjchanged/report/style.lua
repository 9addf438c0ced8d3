--- The HTML report's style sheet. Each session's class has its `--hue`, and `--n` is a share in thousandths.
return [[
:root {
  color-scheme: light dark;
  --page: #fff; --panel: #f5f6f8; --edge: #d8dce2; --text: #1c2128; --quiet: #59626d; --link: #1f5fd0;
  --added: #17702f; --removed: #c0232e; --alert: #b07400; --tint: .85; --chroma: .09;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #101318; --panel: #191e25; --edge: #333b46; --text: #e4e8ee; --quiet: #9ba5b2; --link: #74a9ff;
    --added: #5dc878; --removed: #ff8a84; --alert: #dcaa3c; --tint: .44;
  }
}
.s0 { --chroma: 0 }
b, button, article { --session: oklch(var(--tint) var(--chroma) var(--hue)) }
body { margin: 0; background: var(--page); color: var(--text); font: 15px/1.5 Inter, system-ui, sans-serif }
main { max-width: 62rem; margin: auto; padding: 1.5rem 1rem 4rem; overflow-wrap: anywhere }
main > p, #diff > p { margin: .3rem 0; color: var(--quiet) }
h1 { margin: 0; font-size: 1.6rem; line-height: 1.25 }
h2 { margin: 1.4rem 0 .4rem; font-size: 1.1rem }
h3, .alerts h2 { margin: 0; font-size: 1em }
code, .hunk { font: 13px/1.5 ui-monospace, "DejaVu Sans Mono", Consolas, monospace; tab-size: 4 }
code, bdi, blockquote { white-space: pre-wrap }
a { color: var(--link); text-underline-offset: .2em }
small { color: var(--quiet); font-weight: normal }
ins, del, nav a, .files a, .only > a { text-decoration: none }
:focus-visible { outline: 2px solid var(--link); outline-offset: -1px }
.skip, article > a { float: right; margin: .2rem 0 0 1rem }
.lines { margin-left: auto; white-space: nowrap; font-size: 13px; ins { color: var(--added) } del { color: var(--removed) } }
.mark { padding: .1rem .5rem; border-radius: 4px; background: var(--session); color: var(--text); font-size: 12px }
.alerts { margin-top: 1rem; padding: .6rem .9rem; border-left: 4px solid var(--alert); border-radius: 4px }
.alerts { background: color-mix(in srgb, var(--alert) 12%, transparent) }
.alerts ul { margin: .2rem 0 0; padding-left: 1.1rem; max-height: 20rem; overflow: auto }
table { width: 100%; border-spacing: 0 3px; font-size: 14px; font-variant-numeric: tabular-nums }
th { width: 27%; font-weight: normal; text-align: left }
td:not(.bar) { width: 5rem; padding-left: .5rem; text-align: right; white-space: nowrap }
.bar div { display: flex; gap: 1px; height: 1.3rem; border-radius: 4px; background: var(--panel); overflow: hidden }
.bar b { width: calc(var(--n) * .1% + 2px); background: var(--session); container-type: inline-size; text-align: center }
@container (max-width: 1.4rem) { .bar span { display: none } }
article, .file, nav a { border: 1px solid var(--edge); border-radius: 6px; background: var(--page); color: var(--text) }
article { margin: .5rem 0; padding: .6rem .9rem; border-left: 4px solid var(--session) }
header, summary, .files li { display: flex; flex-wrap: wrap; align-items: baseline; gap: 0 .6rem }
blockquote, article p { margin: .3rem 0; max-height: 14rem; overflow: auto }
blockquote + blockquote { padding-top: .3rem; border-top: 1px dashed var(--edge) }
summary, .files li { padding: .2rem 0 .2rem 1.1rem; > code { max-width: calc(100% - .1rem) } }
summary { cursor: pointer }
summary::before { content: "▸" / ""; width: .5rem; margin-left: -1.1rem; color: var(--quiet) }
[open] > summary::before { content: "▾" / "" }
.files { margin: 0 0 .4rem; padding: 0 }
.rule, .files li { border-top: 1px solid var(--edge) }
.rule > summary, .file > summary { position: sticky; z-index: 1; top: 0; background: var(--page) }
#diff:has(.file) { display: flow-root; min-height: 100vh }
nav { display: flex; flex-wrap: wrap; gap: .4rem; font-size: 14px; a { flex: none; padding: .2rem .6rem } }
#diff:not(:has([class^=at]:target)) nav a:first-child, .only > a { background: var(--text); color: var(--page) }
.only { display: none; > a { position: fixed; z-index: 2; right: 1rem; bottom: 1rem; padding: .3rem .8rem; border-radius: 6px } }
[popover] { box-sizing: border-box; width: min(36rem, 94vw); max-height: 60vh; margin: auto; box-shadow: 0 6px 30px #0005 }
.file { margin: .5rem 0; overflow: clip; [id], button { scroll-margin-top: 6rem } }
.file > summary { padding: .35rem .7rem .35rem 1.8rem; background: var(--panel) }
.file p { margin: 0; padding: .1rem .7rem; background: color-mix(in srgb, var(--link) 8%, transparent); color: var(--quiet) }
.hunk > :not(p) { display: grid; grid-template-columns: var(--old, 3rem) var(--new, 3rem) var(--label, 0) minmax(0, 1fr) }
nav ~ .file { --label: 7.5rem }
.hunk ins { background: color-mix(in srgb, var(--added) 12%, transparent) }
.hunk del { background: color-mix(in srgb, var(--removed) 13%, transparent) }
.hunk :is(i, b, button) { padding: 0 .4rem; font: 12px/19.5px Inter, system-ui, sans-serif; white-space: nowrap; user-select: none }
.hunk i { color: var(--quiet); text-align: right }
.hunk :is(b, button) { display: flex; align-items: start; gap: .3rem; border: 0; background: var(--session); overflow: hidden }
.hunk button { color: inherit; cursor: pointer }
.hunk code { grid-column: 4; padding: 0 .5rem }
@media (min-width: 40rem) { @supports (position-area: bottom) {
  [popover] { margin: .2rem 0; position-area: bottom span-right; position-try-fallbacks: flip-block }
} }
@media (max-width: 40rem) {
  tr { display: flex; flex-wrap: wrap; margin-bottom: .4rem; th { flex: 1 } td:not(.bar) { width: auto } .bar { order: 1; width: 100% } }
  h1 { clear: right }
  nav { flex-wrap: nowrap; overflow-x: auto }
  nav ~ .file { --label: 2.2rem; .hunk span { display: none } }
  .hunk { --old: 0; del { --old: 3rem; --new: 0 } > div > :first-child { visibility: hidden } }
}
]]
