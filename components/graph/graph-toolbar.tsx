import clsx from 'clsx';
import { FoldHorizontal, MapPin, UnfoldHorizontal } from 'lucide-react';
import { useId, useMemo, useState, type ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Choice, Input, Select } from '@/components/ui/form';
import type { Drawing } from '@/lib/features/graph/drawing';
import { differencesIn } from '@/lib/features/graph/route-hops';
import { oldestFirst } from '@/lib/features/graph/route-map';
import { channelsWithRoute, hopsFrom, labelIn, selectionOf, type Scene } from '@/lib/features/graph/scene';
import { ExportMenu } from './export-menu';
import type { Choose, GraphChoices } from './use-graph-url-state';

interface ToolbarProps {
  scene: Scene;
  choices: GraphChoices;
  choose: Choose;
  drawing: Drawing | undefined;
}

const VIEWS = [
  { view: undefined, name: 'Route', asks: 'Where does a version go, and in how many hops?' },
  { view: 'channels', name: 'Channels', asks: 'Which channel can a version switch to?' },
  { view: 'declared', name: 'Declared', asks: 'What did the author write?' },
  { view: 'table', name: 'Table', asks: 'The same facts as text' },
];
const MOST_SUGGESTIONS = 40;

export function GraphToolbar({ scene, choices, choose, drawing }: ToolbarProps): ReactNode {
  const { pkg, channels, channel, knownHeads, unfold } = scene;
  const current = VIEWS.find(({ view }) => view === choices.view) ?? VIEWS[0]!;
  const differing = useMemo(() => (scene.knownHeads ? 0 : differencesIn(scene).size), [scene]);
  return (
    <div className="flex flex-wrap items-center gap-2 border-b px-3 py-2">
      <div role="group" aria-label="View" className="flex h-8 rounded-lg bg-sunken p-0.5">
        {VIEWS.map((each) => (
          <button
            key={each.name}
            type="button"
            title={each.asks}
            aria-pressed={each === current}
            disabled={knownHeads && (each.view === 'channels' || each.view === 'declared')}
            onClick={() => choose({ view: each.view, unfold: undefined })}
            className={clsx(
              'rounded-md px-2.5 font-medium disabled:opacity-50',
              each === current ? 'bg-surface text-ink shadow-xs' : 'text-muted enabled:hover:text-ink',
            )}
          >
            {each.name}
          </button>
        ))}
      </div>
      <Select
        aria-label="Channel shown"
        value={channel.name}
        onChange={({ target }) => choose({ channel: target.value })}
      >
        {channels.map(({ name, deprecation }, index) => (
          <option key={index} value={name}>
            {name}
            {name === pkg.defaultChannel && ' (default)'}
            {deprecation !== undefined && ' (deprecated)'}
          </option>
        ))}
      </Select>
      <VersionField scene={scene} chosen={choices.version} choose={choose} />
      <div className="ml-auto flex flex-wrap items-center gap-x-1 gap-y-2">
        {current === VIEWS[0] && (differing > 0 || scene.differences) && (
          <div className="px-2">
            <Choice
              checked={scene.differences}
              onChange={({ target }) => choose({ differences: target.checked ? '1' : undefined })}
            >
              Where OLM {scene.generation === 'v1' ? 'v0' : 'v1'} differs ({differing})
            </Choice>
          </div>
        )}
        {current.view !== 'table' && (unfold || drawing?.isFolded) && (
          <Button
            variant="quiet"
            icon={unfold ? FoldHorizontal : UnfoldHorizontal}
            onClick={() => choose({ view: current.view, unfold: unfold ? undefined : '1' })}
          >
            {unfold ? 'Fold' : 'Unfold'}
          </Button>
        )}
        {drawing && <ExportMenu scene={scene} view={drawing.view} width={drawing.width} />}
      </div>
    </div>
  );
}

/** Takes any version, and moves to a channel that has a route for it if this one has none. */
function VersionField({
  scene,
  chosen,
  choose,
}: {
  scene: Scene;
  chosen: string | undefined;
  choose: Choose;
}): ReactNode {
  const { pkg, selected } = scene;
  const listId = useId();
  // While the field has the focus it shows what was typed, and otherwise what is selected.
  const [typed, setTyped] = useState<string>();
  const text = typed ?? (selected ? labelIn(scene, selected.name) : (chosen ?? ''));
  const names = useMemo(
    () =>
      oldestFirst(
        pkg,
        pkg.bundles.map(({ name }) => name),
      ).reverse(),
    [pkg],
  );
  const start = text.trim().replace(/^v(?=\d)/, '');
  const suggestions =
    typed === undefined ? [] : names.map((name) => labelIn(scene, name)).filter((label) => label.startsWith(start));
  const type = (value: string): void => {
    setTyped(value);
    const version = value.trim() ? selectionOf(scene, value.trim()) : undefined;
    const hasRoute = !version || scene.knownHeads || hopsFrom(scene, scene.channel, version) !== undefined;
    const better = hasRoute ? undefined : channelsWithRoute(scene, version)[0];
    choose({ version: value.trim() || undefined, ...(better && { channel: better.name }) });
  };
  return (
    <div className="relative">
      <MapPin aria-hidden className="pointer-events-none absolute top-2 left-2 size-4 text-muted" />
      <Input
        type="search"
        aria-label="I am on version"
        placeholder="I am on version…"
        list={listId}
        className="w-40 pl-7 @4xl:w-52"
        value={text}
        onFocus={() => setTyped(text)}
        onBlur={() => setTyped(undefined)}
        onChange={({ target }) => type(target.value)}
      />
      <datalist id={listId}>
        {suggestions.slice(0, MOST_SUGGESTIONS).map((label, index) => (
          <option key={index} value={label} />
        ))}
      </datalist>
    </div>
  );
}
