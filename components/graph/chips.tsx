import { CircleAlert, CircleCheck, Clock, LoaderCircle, Minus, Pencil, Pin, Plus, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import type { Tone } from '@/lib/base/text/tone';
import type { Colour } from '@/lib/features/graph/look';
import { MARK_TONES, type VersionRemark } from '@/lib/features/graph/tags';
import type { GraphMarker, MarkTone } from '@/lib/state/overlays';

export const MARKER_ICONS: Record<GraphMarker['kind'], LucideIcon> = {
  installed: CircleCheck,
  waiting: Clock,
  installing: LoaderCircle,
  failed: CircleAlert,
  pinned: Pin,
};

export const MARK_LOOKS: Record<MarkTone, { tone: Tone; icon: LucideIcon | true }> = {
  error: { tone: MARK_TONES.error, icon: true },
  warning: { tone: MARK_TONES.warning, icon: true },
  info: { tone: MARK_TONES.info, icon: true },
  added: { tone: MARK_TONES.added, icon: Plus },
  removed: { tone: MARK_TONES.removed, icon: Minus },
  changed: { tone: MARK_TONES.changed, icon: Pencil },
};

export const colour = (name: Colour): string => `var(--color-${name})`;

export function RemarkBadges({ remarks = [] }: { remarks?: VersionRemark[] }): ReactNode {
  return [...new Map(remarks.map((each) => [each.spoken, each])).values()].map(({ spoken, tone, marker }) => (
    <Badge key={spoken} tone={tone} icon={marker && MARKER_ICONS[marker]}>
      {spoken}
    </Badge>
  ));
}
