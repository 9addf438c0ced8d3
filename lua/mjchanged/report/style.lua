--- The HTML report's style sheet. `--n` is a share, from 0 to 100.
return [[
:root {
  color-scheme: light dark;
  --page: #fff; --panel: #f5f6f8; --edge: #d8dce2; --text: #1c2128; --quiet: #59626d; --work: #1f5fd0;
  --added: #17702f; --removed: #c0232e; --alert: #b07400;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #101318; --panel: #191e25; --edge: #333b46; --text: #e4e8ee; --quiet: #9ba5b2; --work: #74a9ff;
    --added: #5dc878; --removed: #ff8a84; --alert: #dcaa3c;
  }
}
body { margin: 0; background: var(--page); color: var(--text); font: 15px/1.5 Inter, system-ui, sans-serif }
main { max-width: 58rem; margin: auto; padding: 1.5rem 1rem 3rem; overflow-wrap: anywhere }
h1 { margin: 0; font-size: 1.6rem; line-height: 1.25 }
h1 + p { margin: .3rem 0 1rem; color: var(--quiet) }
h2 { margin: 1.6rem 0 .5rem; font-size: 1.1rem }
h3 { margin: 0; font-size: 1em }
code, pre { font: 13px/1.5 ui-monospace, "DejaVu Sans Mono", Consolas, monospace; tab-size: 4 }
a { color: var(--work); text-underline-offset: .2em }
small { color: var(--quiet) }
ins, del { text-decoration: none }
:focus-visible { outline: 2px solid var(--work); outline-offset: 1px }
.skip { float: right; margin: .4rem 0 0 1rem }
.lines { white-space: nowrap; font-size: 13px; font-variant-numeric: tabular-nums }
.lines ins { color: var(--added) }
.lines del { color: var(--removed) }
.sizes { display: flex; justify-content: space-between; gap: 1rem }
.sizes p { margin: 0 0 .4rem }
.sizes p + p { text-align: right; color: var(--quiet) }
.share { background: var(--edge); border-radius: 5px; overflow: hidden }
.share div { height: 10px; background: var(--work) }
.alerts { margin-top: 1.4rem; padding: .6rem .9rem; border-left: 4px solid var(--alert); border-radius: 4px }
.alerts { background: color-mix(in srgb, var(--alert) 12%, transparent) }
.alerts h2 { margin: 0; font-size: 1em }
.alerts ul { margin: .2rem 0 0; padding-left: 1.1rem; max-height: 20rem; overflow: auto }
.picture { overflow-x: auto }
table { width: 100%; border-spacing: 2px; font-size: 13px; white-space: nowrap }
th { color: var(--quiet); font-weight: normal; text-align: left; vertical-align: bottom }
th a { display: block; padding: 0 .2rem; text-align: center; text-decoration: none; font-size: 11px; line-height: 1.3 }
th b { display: block; font-size: 13px }
th[scope=row] { position: sticky; left: 0; padding-right: .6rem; background: var(--page); color: var(--text) }
th[scope=row] { width: 1%; vertical-align: middle }
th[scope=row] code { display: block; width: max-content; max-width: 40vw; white-space: normal }
tr > :nth-child(3) { padding: 0 .6rem; text-align: right }
@media (max-width: 30rem) { tr:has(:nth-child(4)) > :nth-child(3) { display: none } }
.cell { height: 1.5rem; border-radius: 3px; background: var(--panel); text-align: center }
.cell[style] { background: color-mix(in srgb, var(--work) calc(16% + var(--n) * .36%), transparent) }
.bar { width: 25%; padding: 0 .4rem; border-radius: 3px }
.bar:nth-last-child(2) { width: 100% }
.bar { background: linear-gradient(90deg, var(--edge) calc(var(--n) * 1%), transparent 0) }
article { margin: .5rem 0; padding: .6rem .9rem; border: 1px solid var(--edge); border-radius: 6px }
article header { display: flex; flex-wrap: wrap; align-items: baseline; gap: 0 .8rem }
article header a { margin-left: auto }
bdi { margin-left: .3rem; font-weight: normal }
blockquote { margin: .3rem 0; white-space: pre-wrap }
summary, .files li { display: flex; flex-wrap: wrap; align-items: baseline; gap: 0 .6rem; padding: .2rem 0 .2rem 1.1rem }
summary { cursor: pointer }
summary::before { content: "▸" / ""; width: .5rem; margin-left: -1.1rem; color: var(--quiet) }
[open] > summary::before { content: "▾" / "" }
summary > code { max-width: calc(100% - .1rem) }
.files { margin: 0 0 .4rem; padding: 0 }
.files a { text-decoration: none }
.files .lines, .file .lines, .rule small + span { margin-left: auto }
.rule, .files li { border-top: 1px solid var(--edge) }
.narrow:target ~ #diff { min-height: 100vh }
nav { display: flex; flex-wrap: wrap; gap: .4rem }
nav a { padding: .2rem .7rem; border: 1px solid var(--edge); border-radius: 1rem; text-decoration: none }
main:not(:has(.narrow:target)) nav a:first-child { background: var(--work); color: var(--page) }
.file { margin: .4rem 0; border: 1px solid var(--edge); border-radius: 6px; overflow: clip }
.file summary { position: sticky; top: 0; padding: .35rem .7rem .35rem 1.8rem; background: var(--panel); outline-offset: -2px }
pre { margin: 0; white-space: pre-wrap; scroll-margin-top: 4rem }
pre > * { display: block; padding: 0 .7rem }
pre ins { background: color-mix(in srgb, var(--added) 15%, transparent) }
pre del { background: color-mix(in srgb, var(--removed) 15%, transparent) }
pre i { background: color-mix(in srgb, var(--work) 9%, transparent); color: var(--quiet); font-style: normal }
]]
