import { readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { chain, kettle } from '@/lib/catalog/testing/packages';
import { projectRoot } from '@/server/testing/shared';
import { sceneOf } from '../scene';
import { exportGraph } from './export-graph';
import { toHtml } from './html';
import { PALETTE } from './palette';

const pkg = kettle({
  stable: {
    ...chain('1.0.0', '1.0.1', '1.1.0'),
    '1.2.0': { replaces: '1.1.0', skipRange: '<1.1.0' },
    '1.3.0': { replaces: '1.2.0' },
  },
  fast: { '2.0.0': { skipRange: '>=1.1.0 <2.0.0' } },
});
const versions = (count) => Array.from({ length: count }, (_, minor) => `1.${minor}.0`);
const exported = (input, view, format) => exportGraph([sceneOf(input)], view, format);

/** The arrows of a DOT file, each end by the versions that its node names. */
function arrowsOf(dot) {
  const nodes = new Map([...dot.matchAll(/^ +(\w+) \[label="(.*?)"/gm)].map(([, id, label]) => [id, label]));
  const named = (id) =>
    nodes
      .get(id)
      .match(/\d+\.\d+\.\d+/g)
      .join(' ');
  return [...dot.matchAll(/(\w+) -> (\w+) \[label="(.*?)"/g)]
    .map(([, from, to, words]) => `${named(from)} > ${named(to)}: ${words}`)
    .sort();
}

describe('an exported graph', () => {
  it('has every hop of Route, those by skipRange too', () => {
    expect(arrowsOf(exported({ pkg }, 'route', 'dot'))).toEqual([
      '1.0.0 1.0.1 1.1.0 > 1.2.0: skipRange',
      '1.2.0 > 1.3.0: replaces',
    ]);
    expect(exported({ pkg }, 'route', 'mermaid')).toMatch(/-\.->\|"skipRange"\|/);
    const svg = exported({ pkg }, 'route', 'svg');
    expect(svg.match(/class="arrow"/g)).toHaveLength(2);
    expect(svg).toContain('>skipRange</text>');
  });

  it('names the selected version among those that share a box', () => {
    expect(exported({ pkg, selected: '1.0.1' }, 'route', 'dot')).toContain('Selected: 1.0.1');
  });

  it('marks the edges of Declared that OLM does not take', () => {
    expect(arrowsOf(exported({ pkg }, 'declared', 'dot'))).toContain('1.0.0 > 1.0.1: replaces, not taken');
    expect(exported({ pkg }, 'declared', 'mermaid')).toContain('-.-x|"replaces, not taken"|');
  });

  it('lists the cells of Channels', () => {
    const dot = exported({ pkg }, 'channels', 'dot');
    expect(dot).toContain(String.raw`1.0.0 to 1.1.0: 2 hops\n1.2.0: 1 hop\n1.3.0: head"`);
    expect(dot).toContain(String.raw`1.1.0 to 1.3.0: 1 hop after a switch\n2.0.0: head"`);
  });

  it.each(['svg', 'dot', 'mermaid'])('folds none of 200 versions in %s', (format) => {
    const text = exported({ pkg: kettle({ stable: chain(...versions(200)) }) }, 'route', format);
    expect(new Set(text.match(/\b1\.\d+\.0\b/g)).size).toBe(200);
  });

  it('folds a longer line to within Mermaid’s limits, and counts the hops that it holds', () => {
    const mermaid = exported({ pkg: kettle({ stable: chain(...versions(900)) }) }, 'route', 'mermaid');
    const arrows = mermaid.split('\n').filter((line) => line.includes('|')).length;
    expect(mermaid.length).toBeLessThan(50_000);
    expect(arrows).toBeLessThan(500);
    expect(arrows + Number(/\("(\d+) hops/.exec(mermaid)[1])).toBe(899);
  });

  const name = 'a"]<b>\\\n&`%%';
  const bundles = [{ name, version: '', provides: [], requires: [] }];
  const odd = { name, defaultChannel: name, channels: [{ name, entries: [{ name, skipRange: name }] }], bundles };

  it.each([
    ['svg', 'a&#34;]&#60;b&#62;\\\ufffd&#38;`%%'],
    ['mermaid', 'a#34;#93;#60;b#62;#92;#65533;#38;#96;#37;#37;'],
    ['dot', 'a\\"]<b>\\\\\ufffd&amp;`%%'],
  ])('keeps names as text in %s', (format, escaped) => {
    for (const view of ['route', 'channels', 'declared']) {
      const text = exported({ pkg: odd }, view, format);
      expect(text.split(escaped).length).toBeGreaterThan(2);
      expect(text.replaceAll(escaped, '')).not.toMatch(/<b>|%%/);
    }
  });

  it('keeps names as text in the page, and leaves images out of it', () => {
    const hostile = { ...pkg, name: '</script></title><!--<b>\u2028' };
    const html = toHtml({ packages: [hostile], choices: {} }, { text: '', hash: '' });
    expect(html).not.toMatch(/<b>|<!--|example\.test/);
    expect(JSON.parse(/id="data">(.*?)<\/script>/.exec(html)[1]).packages[0].name).toBe(hostile.name);
  });

  it('has the colours of the dashboard', () => {
    const css = readFileSync(path.join(projectRoot, 'app/globals.css'), 'utf8');
    const theme = [...css.matchAll(/--color-([\w-]+): light-dark\((#\w+), (#\w+)\)/g)];
    expect(Object.fromEntries(theme.map(([, colour, ...both]) => [colour, both]))).toMatchObject(PALETTE);
  });
});
