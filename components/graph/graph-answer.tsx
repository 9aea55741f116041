import clsx from 'clsx';
import { ArrowDown, ArrowRightLeft, Route } from 'lucide-react';
import { useMemo, type ReactNode } from 'react';
import { ChangeButton } from '@/components/changes/change-button';
import { useOperation } from '@/components/data/api';
import { Button } from '@/components/ui/button';
import { TONE_FILL, TONE_ICON, TONE_TEXT } from '@/components/ui/tone';
import { groupBy } from '@/lib/base/group-by';
import { listOf } from '@/lib/base/text/words';
import { findChannel } from '@/lib/catalog/model';
import type { Install } from '@/lib/features/catalog/installs';
import { answerOf, type Answer } from '@/lib/features/graph/answer';
import type { GraphView } from '@/lib/features/graph/drawing';
import { channelsWithRoute, followsChannel, hopsFrom, type Scene } from '@/lib/features/graph/scene';
import type { Choose, GraphChoices } from './use-graph-url-state';

interface AnswerProps {
  scene: Scene;
  view: GraphView;
  choices: GraphChoices;
  choose: Choose;
  installs?: Install[];
  /** Scrolls to the selected version's panel. */
  onDetails: () => void;
}

const MOST_OFFERS = 3;

/** The picture's answer in words, and the step that follows from it. */
export function GraphAnswer({ scene, view, choices, choose, installs = [], onDetails }: AnswerProps): ReactNode {
  const { selected, channel, markers } = scene;
  const typed = choices.version?.trim();
  const { text, more, tone } = useMemo((): Answer => {
    if (!typed || scene.selected) return answerOf(scene, view);
    return {
      text: `“${typed}” is no version.`,
      more: 'Give a whole one, such as 1.2.3, or a bundle’s name.',
      tone: 'neutral',
    };
  }, [scene, view, typed]);
  const Icon = tone === 'accent' ? Route : TONE_ICON[tone];
  const hasRoute = selected && hopsFrom(scene, channel, selected) !== undefined;
  const others = selected && !hasRoute ? channelsWithRoute(scene, selected) : [];
  const elsewhere = groupBy(
    selected || view === 'channels'
      ? []
      : markers.filter((marker) => !followsChannel(marker, channel) && findChannel(scene.pkg, marker.channel)),
    (marker) => marker.channel,
  );
  const switchers = installs.filter(
    (install) =>
      !install.generation &&
      install.channel !== channel.name &&
      install.markers.some(({ kind, bundle }) => kind === 'installed' && bundle === selected?.name),
  );
  return (
    <div className="flex min-h-15 flex-wrap items-center gap-x-3 gap-y-2 border-b px-4 py-2">
      <span className={clsx('flex size-8 shrink-0 items-center justify-center rounded-full', TONE_FILL[tone])}>
        <Icon aria-hidden className={clsx('size-4', TONE_TEXT[tone])} />
      </span>
      <div aria-live="polite" className="min-w-0 flex-1 basis-56 wrap-anywhere">
        <p className="text-[15px] font-semibold">{text}</p>
        <p className="line-clamp-3 text-muted">{more}</p>
      </div>
      {others.slice(0, MOST_OFFERS).map(({ name }) => (
        <Button key={name} small onClick={() => choose({ channel: name })}>
          It has a route in {name}
        </Button>
      ))}
      {[...elsewhere].slice(0, MOST_OFFERS).map(([name, same]) => (
        <Button key={name} small onClick={() => choose({ channel: name })}>
          On {name}: {listOf([...new Set(same.flatMap(({ label }) => label ?? []))], 2)}
        </Button>
      ))}
      {selected && view === 'channels' && (
        <Button
          small
          icon={Route}
          onClick={() => choose({ view: undefined, unfold: undefined, channel: channel.name })}
        >
          Draw this route
        </Button>
      )}
      {hasRoute &&
        switchers
          .slice(0, MOST_OFFERS)
          .map((install) => (
            <SwitchChannel
              key={`${install.namespace}/${install.subscription}`}
              install={install}
              channel={channel.name}
            />
          ))}
      {selected && (
        <Button small variant="quiet" icon={ArrowDown} onClick={onDetails}>
          Details
        </Button>
      )}
    </div>
  );
}

/** The same change as in the Subscription's settings, with all else as it is saved. */
function SwitchChannel({
  install: { namespace, subscription: name },
  channel,
}: {
  install: Install;
  channel: string;
}): ReactNode {
  const { data } = useOperation('subscription-settings', { namespace, name });
  return (
    data && (
      <ChangeButton
        small
        variant="primary"
        icon={ArrowRightLeft}
        operation="changes/subscription-settings"
        input={{ namespace, name, channel, approval: data.saved.approval, pin: data.saved.pin }}
      >
        Switch {namespace} to {channel}…
      </ChangeButton>
    )
  );
}
