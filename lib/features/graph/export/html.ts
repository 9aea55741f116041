import type { CatalogPackage } from '@/lib/catalog/model';
import type { GraphView } from '../drawing';
import { PALETTE } from './palette';
import { FONTS } from './svg';
import { escapeMarkup } from './text';

/** What the page shows. Its address holds the same, after the `#`. */
export interface PageChoices {
  package?: string;
  channel?: string;
  view?: GraphView;
  version?: string;
  olm?: 'v0' | 'v1';
}

export interface PageData {
  packages: CatalogPackage[];
  choices: PageChoices;
}

/** Only what a route depends on. A publisher's image addresses and descriptions stay out of the file. */
function edgesOf({ name, defaultChannel, channels, bundles, deprecation }: CatalogPackage): CatalogPackage {
  return {
    ...{ name, defaultChannel, deprecation },
    channels: channels.map(({ properties, ...channel }) => channel),
    bundles: bundles.map(({ name, version, release, unselectable, deprecation }) => ({
      ...{ name, version, release, unselectable, deprecation },
      ...{ provides: [], requires: [] },
    })),
  };
}

/** One file that needs no network. Its policy lets only its own script run, whose SHA-256 is given in base64. */
export function toHtml({ packages, choices }: PageData, script: { text: string; hash: string }): string {
  // As ASCII with no `<`, the data can neither end its element nor steer a terminal.
  const data = JSON.stringify({ packages: packages.map(edgesOf), choices }).replace(
    /[<\x7f-\uffff]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
  const title = packages.length === 1 ? `Upgrade routes of ${packages[0]!.name}` : 'Upgrade routes';
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'sha256-${script.hash}'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>${escapeMarkup(title)}</title>
<style>${STYLE}</style>
</head>
<body>
<nav id="catalog" aria-label="Packages" hidden>
  <strong>Upgrade routes</strong>
  <input id="search" type="search" aria-label="Find a package" autocomplete="off">
  <ul id="packages"></ul>
</nav>
<main>
  <header>
    <div><h1 id="name">${escapeMarkup(title)}</h1><p id="facts"></p></div>
    <div id="views" role="group" aria-label="View">
      <button value="route">Route</button><button value="channels">Channels</button><button value="declared">Declared</button>
    </div>
  </header>
  <noscript>This page draws its graphs with JavaScript. It needs no network.</noscript>
  <section id="graph" aria-label="Upgrade graph">
    <div id="controls">
      <label>I am on version <input id="version" list="versions" autocomplete="off" spellcheck="false"></label>
      <datalist id="versions"></datalist>
      <label>Channel <select id="channel"></select></label>
      <label>Run by <select id="olm"><option value="v0">OLM v0</option><option value="v1">OLM v1</option></select></label>
    </div>
    <div id="answer" role="status"><strong></strong> <span></span></div>
    <div id="picture" tabindex="0" role="group" aria-label="Picture"></div>
    <ol id="hops" aria-label="Hops"></ol>
    <footer>
      <span id="caption"></span>
      <span id="actions"><button id="unfold"></button><button id="save">Save as SVG</button></span>
    </footer>
  </section>
  <p>Routes follow the catalog's edges. On a cluster, a dependency can hold an upgrade back. Made with olmscope.</p>
</main>
<script type="application/json" id="data">${data}</script>
<script>${script.text}</script>
</body>
</html>
`;
}

const colours = (theme: 0 | 1): string =>
  Object.entries(PALETTE)
    .map(([name, both]) => `--${name}: ${both[theme]};`)
    .join(' ');

const STYLE = `
:root { color-scheme: light dark; ${colours(0)} }
@media (prefers-color-scheme: dark) { :root { ${colours(1)} } }
* { box-sizing: border-box; margin: 0; }
[hidden] { display: none !important; }
html { overflow-y: scroll; }
body { display: flex; background: var(--canvas); color: var(--ink); font: 14px/1.45 ${FONTS}; }
:focus-visible { outline: 2px solid var(--accent); outline-offset: -1px; }
::placeholder { color: var(--muted); }
input, select, button { height: 34px; max-width: 100%; padding: 0 10px; border: 1px solid var(--line-strong); border-radius: 7px; background: var(--surface); color: inherit; font: inherit; }
button { cursor: pointer; }
nav { position: sticky; top: 0; display: flex; flex: 0 0 264px; flex-direction: column; gap: 10px; min-width: 0; height: 100vh; padding: 24px 12px 0; border-right: 1px solid var(--line); background: var(--surface); }
nav strong { padding: 0 10px; font-size: 15px; }
nav input { flex: none; }
nav ul { overflow-y: auto; padding: 0 0 12px; list-style: none; color: var(--muted); }
nav a { display: block; overflow: hidden; padding: 5px 10px; border-radius: 6px; color: var(--ink); text-decoration: none; text-overflow: ellipsis; white-space: nowrap; }
nav a:hover { background: var(--sunken); }
nav a[aria-current] { background: var(--accent-soft); color: var(--accent); font-weight: 600; }
main { flex: 1; min-width: 0; max-width: 1500px; margin: 0 auto; padding: 20px 28px; }
h1 { font-size: 22px; letter-spacing: -0.01em; overflow-wrap: anywhere; }
header { display: flex; flex-wrap: wrap; align-items: center; justify-content: space-between; gap: 8px 18px; }
main p { color: var(--muted); font-size: 13px; overflow-wrap: anywhere; }
#graph { margin: 14px 0 12px; overflow: clip; border: 1px solid var(--line); border-radius: 12px; background: var(--surface); }
#controls, footer { display: flex; flex-wrap: wrap; align-items: center; gap: 10px 18px; padding: 12px 16px; }
label { display: flex; align-items: center; gap: 8px; max-width: 100%; white-space: nowrap; }
label:first-child { font-weight: 600; }
#version { width: 190px; font-weight: 400; }
#channel { min-width: 0; max-width: 220px; }
#views { display: flex; padding: 3px; border-radius: 9px; background: var(--line); }
#views button { height: 28px; border: 0; background: none; color: var(--muted); font-weight: 500; }
#views [aria-pressed='true'] { background: var(--surface); color: var(--ink); box-shadow: 0 1px 2px #0002; }
#answer { padding: 10px 16px; border-block: 1px solid var(--line); background: var(--canvas); overflow-wrap: anywhere; }
#answer strong { font-size: 15px; font-weight: 600; }
#answer span { display: block; color: var(--muted); }
#answer.bad { background: var(--bad-soft); } #answer.bad strong { color: var(--bad); }
#answer.warn { background: var(--warn-soft); } #answer.warn strong { color: var(--warn); }
#picture { overflow-x: auto; }
#picture svg { display: block; }
#picture [data-box] { cursor: pointer; }
#hops { display: flex; flex-wrap: wrap; gap: 2px 8px; max-height: 120px; overflow-y: auto; padding: 10px 16px; border-top: 1px solid var(--line); list-style: none; font-variant-numeric: tabular-nums; }
#hops li + li::before { content: '\\2192'; margin-right: 8px; color: var(--muted); }
footer { padding-block: 8px; border-top: 1px solid var(--line); color: var(--muted); font-size: 12px; }
#caption { flex: 1 1 260px; overflow-wrap: anywhere; }
footer button { height: 28px; margin-left: 8px; color: var(--ink); }
@media (max-width: 800px) {
  body { display: block; }
  nav { position: static; height: 210px; padding-top: 12px; border-right: 0; border-bottom: 1px solid var(--line); }
  main { padding: 14px 10px; }
}
`;
