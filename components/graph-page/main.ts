// The script of `graph --format html`. The build bundles it with the dashboard's own routes and layouts.
import { saveFile } from '@/components/approvals/save-file';
import { countOf } from '@/lib/base/text/words';
import { labelOf, newestFirst } from '@/lib/catalog/labels';
import { findPackage, type CatalogPackage } from '@/lib/catalog/model';
import { answerOf } from '@/lib/features/graph/answer';
import { draw } from '@/lib/features/graph/draw';
import type { Drawing, GraphView } from '@/lib/features/graph/drawing';
import { exportGraph } from '@/lib/features/graph/export/export-graph';
import type { PageChoices, PageData } from '@/lib/features/graph/export/html';
import { CAPTIONS, markupOf } from '@/lib/features/graph/export/svg';
import { escapeMarkup, printable } from '@/lib/features/graph/export/text';
import { journeyFrom } from '@/lib/features/graph/journey';
import { labelIn, sceneOf, type Scene } from '@/lib/features/graph/scene';

type Choices = PageChoices & { unfold?: string };

const byId = <Kind extends HTMLElement>(id: string): Kind => document.getElementById(id) as Kind;
const data: PageData = JSON.parse(byId('data').textContent);
const [search, version] = [byId<HTMLInputElement>('search'), byId<HTMLInputElement>('version')];
const [channel, olm] = [byId<HTMLSelectElement>('channel'), byId<HTMLSelectElement>('olm')];
const [picture, views] = [byId('picture'), [...byId('views').querySelectorAll('button')]];

let choices = choicesInAddress();
/** The one that the reader named. Otherwise each version typed is shown in a channel that has a route from it. */
let pinnedChannel = choices.channel;
let shown: { scene: Scene; drawing: Drawing } | undefined;

function choicesInAddress(): Choices {
  return location.hash.length > 1 ? Object.fromEntries(new URLSearchParams(location.hash.slice(1))) : data.choices;
}

function addressOf(chosen: Choices): string {
  return `#${new URLSearchParams(Object.entries(chosen).filter(([, value]) => value))}`;
}

function choose(changes: Choices): void {
  choices = { ...choices, package: shown?.scene.pkg.name, ...changes };
  history.replaceState(null, '', addressOf(choices));
  show();
}

function element(tag: string, text: string, attributes: Record<string, string> = {}): HTMLElement {
  const made = Object.assign(document.createElement(tag), { textContent: printable(text) });
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return made;
}

function listPackages(): void {
  const wanted = search.value.trim().toLowerCase();
  const items = data.packages
    .filter(({ name }) => name.toLowerCase().includes(wanted))
    .map(({ name }) => {
      const link = element('a', name, { href: addressOf({ package: name, olm: choices.olm }) });
      if (name === shown?.scene.pkg.name) link.setAttribute('aria-current', 'page');
      const item = element('li', '');
      item.append(link);
      return item;
    });
  byId('packages').replaceChildren(...(items.length > 0 ? items : [element('li', 'No package has that name.')]));
}

function introduce({ pkg, channels }: Scene): void {
  const counts = `${countOf(pkg.bundles.length, 'version')} in ${countOf(pkg.channels.length, 'channel')}.`;
  const labels = newestFirst(pkg).map(({ name }) => labelOf(pkg, name));
  document.title = `Upgrade routes of ${printable(pkg.name)}`;
  byId('name').textContent = printable(pkg.name);
  byId('facts').textContent =
    pkg.deprecation === undefined ? counts : `${counts} This package is deprecated. ${pkg.deprecation}`;
  version.placeholder = labels.length > 0 ? `such as ${labels.at(-1)}` : '';
  byId('versions').replaceChildren(...labels.map((label) => element('option', '', { value: label })));
  channel.replaceChildren(
    ...channels.map(({ name }) =>
      element('option', name === pkg.defaultChannel ? `${name} (default)` : name, { value: name }),
    ),
  );
  listPackages();
}

function show(): void {
  const pkg = choices.package === undefined ? data.packages[0] : findPackage(data, choices.package);
  byId('graph').hidden = !pkg;
  if (pkg) return showPackage(pkg);
  shown = undefined;
  byId('name').textContent = 'No such package';
  byId('facts').textContent = `This file has no package ${printable(choices.package ?? '')}.`;
  listPackages();
}

function showPackage(pkg: CatalogPackage): void {
  const view = (views.find(({ value }) => value === choices.view)?.value ?? 'route') as GraphView;
  const [typed, unfold] = [choices.version?.trim(), Boolean(choices.unfold)];
  const generation = choices.olm === 'v1' ? 'v1' : 'v0';
  const scene = sceneOf({ pkg, generation, channel: choices.channel, selected: typed, unfold });
  const drawing = draw(scene, view, { width: picture.clientWidth, height: Math.max(420, innerHeight - 320) });
  const isNew = pkg !== shown?.scene.pkg;
  shown = { scene, drawing };
  if (isNew) introduce(scene);

  if (version.value !== (choices.version ?? '')) version.value = choices.version ?? '';
  [channel.value, olm.value] = [scene.channel.name, generation];
  for (const button of views) button.setAttribute('aria-pressed', String(button.value === view));
  const answer =
    typed && !scene.selected
      ? {
          text: `${typed} is not a whole version.`,
          more: 'Type all three of its numbers, as in 1.2.0.',
          tone: 'neutral',
        }
      : answerOf(scene);
  byId('answer').className = answer.tone;
  byId('answer').firstElementChild!.textContent = printable(answer.text);
  byId('answer').lastElementChild!.textContent = printable(answer.more);

  const size = `width="${drawing.width}" height="${drawing.height}"`;
  const markup = markupOf(drawing, (colour) => `var(--${colour})`);
  picture.innerHTML = `<svg ${size} role="img" aria-label="${escapeMarkup(drawing.title)}">${markup}</svg>`;
  const path = scene.selected ? journeyFrom(scene, scene.selected).path : [];
  byId('hops').hidden = path.length < 2;
  byId('hops').replaceChildren(...path.map((name) => element('li', labelIn(scene, name))));
  byId('caption').textContent = printable(`${CAPTIONS[view]} ${scene.selected?.caveat ?? ''}`);
  byId('unfold').hidden = !unfold && !drawing.isFolded;
  byId('unfold').textContent = unfold ? 'Fold' : 'Show every version';
}

picture.addEventListener('click', ({ target }) => {
  const placeOf = (part: string): number =>
    Number((target as Element).closest(`[data-${part}]`)?.getAttribute(`data-${part}`));
  const { scene, drawing } = shown!;
  const box = drawing.boxes[placeOf('box')];
  const chip = box?.chips[placeOf('chip')];
  const bundle = chip ? chip.bundle : box?.bundles.length === 1 ? box.bundles[0] : undefined;
  if (bundle) choose({ version: labelIn(scene, bundle), channel: chip?.channel ?? scene.channel.name });
  else if (chip || box?.kind === 'fold') choose({ unfold: 'all' });
});
version.addEventListener('input', () => choose({ version: version.value, channel: pinnedChannel }));
channel.addEventListener('change', () => choose({ channel: (pinnedChannel = channel.value) }));
olm.addEventListener('change', () => choose({ olm: olm.value as Choices['olm'] }));
for (const button of views) button.addEventListener('click', () => choose({ view: button.value as GraphView }));
byId('unfold').addEventListener('click', () => choose({ unfold: choices.unfold ? undefined : 'all' }));
byId('save').addEventListener('click', () => {
  const { scene, drawing } = shown!;
  saveFile(`${scene.pkg.name}.svg`, exportGraph([scene], drawing.view, 'svg', picture.clientWidth));
});
search.addEventListener('input', listPackages);
search.addEventListener('keydown', ({ key }) => key === 'Enter' && byId('packages').querySelector('a')?.click());
addEventListener('resize', show);
addEventListener('hashchange', () => {
  choices = choicesInAddress();
  pinnedChannel = choices.channel;
  show();
});

byId('catalog').hidden = data.packages.length === 1;
search.placeholder = `Find among ${countOf(data.packages.length, 'package')}`;
show();
