import type { ReactNode } from 'react';
import { CodeBlock } from '@/components/ui/code';
import { Notice } from '@/components/ui/notice';
import { countOf } from '@/lib/base/text/words';
import type { ChangePreview, ChangeResult } from '@/lib/changes/change';
import type { SeenOutcome } from '@/lib/changes/expectation';
import { FollowedOutcome } from './followed-outcome';

interface ChangeOutcomeProps {
  preview: ChangePreview;
  result: ChangeResult;
  isDryRun: boolean;
  before?: SeenOutcome[];
  onLeave: () => void;
}

/** What happened and, after a change that stopped halfway, what is left to do. */
export function ChangeOutcome({
  preview,
  result: { ok, steps, comeback },
  isDryRun,
  ...following
}: ChangeOutcomeProps): ReactNode {
  const messages = steps.map(
    ({ message }, index) =>
      message && (
        <p key={index}>
          Step {index + 1}: {message}
        </p>
      ),
  );
  if (isDryRun) {
    return (
      <Notice tone={ok ? 'ok' : 'bad'} title={`The dry run ${ok ? 'passed' : 'failed'}. Nothing was changed.`}>
        {messages}
      </Notice>
    );
  }
  const { expected = [] } = preview.change;
  if (comeback && !ok) {
    return (
      <>
        <Notice tone="bad" title="The operator was not brought back.">
          {comeback.message}
        </Notice>
        <FollowedOutcome expected={expected} {...following} />
      </>
    );
  }
  if (ok && expected.length > 0)
    return <FollowedOutcome lead="The change was applied." expected={expected} {...following} />;
  if (ok) return <Notice tone="ok" title="The change was applied." />;
  const done = steps.filter(({ outcome }) => outcome === 'done').length;
  const isUntouched = done === 0 && steps.every(({ outcome }) => outcome !== 'uncertain');
  return (
    <>
      <Notice
        tone="bad"
        title={
          isUntouched ? 'Nothing was changed.' : `The change stopped after ${done} of ${countOf(steps.length, 'step')}.`
        }
      >
        {messages}
      </Notice>
      {!isUntouched && (
        <>
          <p className="font-medium">To finish it, remove the cause and run:</p>
          <CodeBlock
            label="commands that finish the change"
            text={preview.commands.slice(done).join('\n')}
            className="max-h-64"
          />
        </>
      )}
    </>
  );
}
