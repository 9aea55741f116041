import type { ReactNode } from 'react';
import { Facts } from '@/components/ui/facts';
import type { Brief } from '@/lib/changes/change';

export function BriefLines({ brief: { happens, lost, undo } }: { brief: Brief }): ReactNode {
  return (
    <Facts
      facts={[
        ['What happens', happens],
        ['What is lost', lost],
        ['How to undo it', undo],
      ]}
    />
  );
}
