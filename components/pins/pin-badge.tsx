import { Pin } from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import type { Tone } from '@/lib/base/text/tone';
import type { PinState } from '@/lib/state/pin-state';

const LOOKS: Record<PinState['state'], [Tone, string]> = {
  reached: ['ok', 'reached'],
  'on-the-way': ['info', 'on the way'],
  blocked: ['bad', 'blocked'],
  passed: ['warn', 'passed'],
  unknown: ['neutral', 'route unknown'],
};

/** Nothing for an operator with no pin. */
export function PinBadge({ pin }: { pin: Omit<PinState, 'hops'> | undefined }): ReactNode {
  if (!pin) return null;
  const [tone, label] = LOOKS[pin.state];
  return (
    <Badge tone={tone} icon={Pin} title={pin.reason}>
      Pin {pin.pin}: {label}
    </Badge>
  );
}
