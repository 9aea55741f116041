import {
  ArrowUp,
  CirclePause,
  Copy,
  Hourglass,
  RefreshCw,
  Signpost,
  Trash2,
  Unlink,
  type LucideIcon,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import type { Tone } from '@/lib/base/text/tone';
import type { OperatorState } from '@/lib/state/operator-state';

export const STATE_LOOKS: Record<OperatorState['kind'], { label: string; tone: Tone; icon?: LucideIcon }> = {
  failed: { label: 'Failed', tone: 'bad' },
  stuck: { label: 'Stuck', tone: 'bad' },
  'dependency-failed': { label: 'A dependency is down', tone: 'bad' },
  waiting: { label: 'Waiting for approval', tone: 'accent', icon: Hourglass },
  'dead-end': { label: 'No way forward', tone: 'warn', icon: Signpost },
  installing: { label: 'Installing', tone: 'info', icon: RefreshCw },
  upgrading: { label: 'Upgrading', tone: 'info', icon: RefreshCw },
  removing: { label: 'Removing', tone: 'info', icon: Trash2 },
  held: { label: 'On hold', tone: 'neutral', icon: CirclePause },
  behind: { label: 'Healthy, behind the head', tone: 'info', icon: ArrowUp },
  unknown: { label: 'Unknown', tone: 'neutral' },
  running: { label: 'Healthy', tone: 'ok' },
  unmanaged: { label: 'Healthy, no Subscription', tone: 'neutral', icon: Unlink },
  copy: { label: 'Healthy, seen as a copy', tone: 'ok', icon: Copy },
  'at-head': { label: 'Healthy at the head', tone: 'ok' },
};

export function StateBadge({ state }: { state: OperatorState }): ReactNode {
  const { label, tone, icon } = STATE_LOOKS[state.kind];
  return (
    <Badge tone={tone} icon={icon ?? true} title={state.detail}>
      {label}
    </Badge>
  );
}
