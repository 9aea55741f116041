import type { ReactNode } from 'react';
import { FoldedList } from '@/components/approvals/review/parts';
import { Mono } from '@/components/ui/code';
import { Notice } from '@/components/ui/notice';
import { sayOnce } from '@/lib/base/text/words';
import { stakesOfLoss, type Stake } from '@/lib/changes/backup';
import { nameOfLoser, titleOfDataLoss, type DataLoss, type Loss } from '@/lib/preflight/data-loss';
import { StakesButton } from './backup-button';

/** What an upgrade takes from stored resources, and the backup of them. */
export function DataLossNotice({ dataLoss, stakes }: { dataLoss: DataLoss; stakes?: Stake[] }): ReactNode {
  const { losses, gaps } = dataLoss;
  const isKnown = losses.length > 0;
  return (
    <Notice tone={isKnown ? 'bad' : 'warn'} title={titleOfDataLoss(dataLoss)}>
      <div className="flex flex-col gap-2">
        {losses.some(({ deleted }) => !deleted) && (
          <p>The new CRD lacks these fields, so the API server drops them. OLM reports nothing of it.</p>
        )}
        <LossList losses={losses} words={['loses', 'is deleted with its CRD']} />
        {gaps.length > 0 && (
          <details>
            <summary>{isKnown ? 'There may be more, since not all could be read' : 'What could not be read'}</summary>
            {sayOnce(gaps).map((gap) => (
              <p key={gap} className="mt-1 ml-4 wrap-anywhere">
                {gap}
              </p>
            ))}
          </details>
        )}
        <StakesButton stakes={stakes ?? stakesOfLoss(dataLoss)} />
      </div>
    </Notice>
  );
}

export function LossList({ losses, words }: { losses: Loss[]; words: [pruned: string, deleted: string] }): ReactNode {
  return (
    <FoldedList label="Resources and fields" items={losses} limit={8} className="flex flex-col gap-1">
      {(loss) => (
        <>
          <span className="font-medium">{nameOfLoser(loss)}</span> {words[Number(loss.deleted)]}{' '}
          {!loss.deleted && <Mono>{loss.fields.join(', ')}</Mono>}
        </>
      )}
    </FoldedList>
  );
}
