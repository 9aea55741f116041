'use client';

import { ListFilter } from 'lucide-react';
import type { ReactNode } from 'react';
import { useOperation } from '@/components/data/api';
import { setUrlParams } from '@/components/data/url-state';
import { Button } from '@/components/ui/button';
import { Notice } from '@/components/ui/notice';
import { countOf, listOf } from '@/lib/base/text/words';

/** What the header's namespace filter hides, so that a quiet page is not taken for a quiet cluster. */
export function FilterNotice({ namespace }: { namespace: string }): ReactNode {
  const problems = [useOperation('problems/count', {}).data, useOperation('problems/count', { namespace }).data].map(
    (count) => count && count.errors + count.warnings,
  );
  const waiting = [useOperation('plans/count', {}).data?.count, useOperation('plans/count', { namespace }).data?.count];
  const beyond = ([all, here]: (number | null | undefined)[], one: string, many: string): string[] =>
    all != null && here != null && all > here ? [countOf(all - here, one, many)] : [];
  const hidden = listOf([
    ...beyond(problems, 'problem', 'problems'),
    ...beyond(waiting, 'waiting approval', 'waiting approvals'),
  ]);
  const clear = (
    <Button small onClick={() => setUrlParams({ namespace: undefined })}>
      Show all namespaces
    </Button>
  );
  return (
    <Notice tone="neutral" icon={ListFilter} action={clear}>
      <b className="font-semibold">Filtered to namespace {namespace}.</b> The others are hidden
      {hidden && `, and with them ${hidden}`}.
    </Notice>
  );
}
