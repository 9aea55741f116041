import type { ReactNode } from 'react';
import { Card } from '@/components/ui/card';
import { Mono } from '@/components/ui/code';
import type { Fact } from '@/lib/base/check/fact';
import { shortenDigests } from '@/lib/preflight/words';
import type { WorkloadChange } from '@/lib/preflight/workloads';
import { AtHop, FoldedList, NotChecked, Remark } from './parts';

export function WorkloadsCard({
  title,
  workloads,
}: {
  title: ReactNode;
  workloads: Fact<WorkloadChange[]>;
}): ReactNode {
  return (
    <Card title={title} flush>
      {!workloads.known && <NotChecked>Its manifests, or those of the installed version, were not read.</NotChecked>}
      {workloads.known && workloads.value.length === 0 && (
        <Remark>No change in images, webhooks, install modes or dependencies.</Remark>
      )}
      <FoldedList
        label="Workload changes"
        items={workloads.known ? workloads.value : []}
        limit={8}
        className="flex flex-col gap-2 px-4 py-2"
      >
        {({ topic, name, before, after, hop }) => (
          <>
            <div className="text-xs wrap-anywhere text-muted">
              <span className="font-medium text-ink">{topic}</span> {name}
              <AtHop hop={hop} />
            </div>
            <div title={[before, after].filter(Boolean).join('\n→ ')}>
              <span className="text-muted">
                {before === undefined ? 'none' : <Mono>{shortenDigests(before)}</Mono>}
              </span>
              {' → '}
              {after === undefined ? 'none' : <Mono>{shortenDigests(withoutRepository(after, before))}</Mono>}
            </div>
          </>
        )}
      </FoldedList>
    </Card>
  );
}

/** An image that only changes its tag or digest shows only that, so one from another registry stands out. */
function withoutRepository(image: string, before: string | undefined): string {
  const repositoryOf = (text = ''): string | undefined => /^([^@ ]+?)(?:@\S+|:[^:/ ]+(?:@\S+)?)$/.exec(text)?.[1];
  const repository = repositoryOf(image);
  return repository && repository === repositoryOf(before) ? image.slice(repository.length + 1) : image;
}
