'use client';

import clsx from 'clsx';
import { useState, type ReactNode } from 'react';
import { Badge } from '@/components/ui/badge';
import { CodeBlock, YamlBlock } from '@/components/ui/code';
import { Notice } from '@/components/ui/notice';
import { Tabs } from '@/components/ui/tabs';
import { toYaml } from '@/lib/base/documents/yaml';
import type { Tone } from '@/lib/base/text/tone';
import { countOf } from '@/lib/base/text/words';
import type { Change, ChangePreview, ChangeResult, Comeback, Step, StepResult } from '@/lib/changes/change';
import { BriefLines } from './brief';
import type { TypedNote } from './objections';
import { OlmscopeCommand } from './olmscope-command';

const VIEWS = ['In words', 'YAML', 'kubectl', 'olmscope'] as const;

const MAX_LISTED = 100;

const OUTCOMES: Record<(StepResult | Comeback)['outcome'], { tone: Tone; applied: string; rehearsed: string }> = {
  done: { tone: 'ok', applied: 'Done', rehearsed: 'Would work' },
  failed: { tone: 'bad', applied: 'Failed', rehearsed: 'Would fail' },
  'not-run': { tone: 'neutral', applied: 'Not run', rehearsed: 'Not run' },
  unchecked: { tone: 'neutral', applied: 'Not checked', rehearsed: 'Not checked' },
  pending: { tone: 'info', applied: 'Under way', rehearsed: 'Under way' },
  uncertain: { tone: 'warn', applied: 'Uncertain', rehearsed: 'Uncertain' },
};

interface ChangeViewsProps {
  preview: ChangePreview;
  /** The change as it was first shown, where the cluster has changed since. */
  outdated?: Change;
  result?: ChangeResult;
  isDryRun: boolean;
  note: TypedNote;
}

export function ChangeViews({
  preview: { change, commands, commandLine },
  note,
  outdated,
  result,
  isDryRun,
}: ChangeViewsProps): ReactNode {
  const [view, setView] = useState<(typeof VIEWS)[number]>('In words');
  const { brief, alsoDeletes = [], expected = [], consequences = [] } = change;
  const results = result && [...result.steps, ...(result.comeback ? [result.comeback] : [])];
  const read = outdated && new Set([...stepsInWords(outdated), ...(outdated.consequences ?? [])]);
  const markIfNew = (text: string): ReactNode => read && !read.has(text) && <Badge tone="accent">New</Badge>;
  const routine = consequences.filter((each) => brief?.covers?.includes(each));
  const notable = consequences.filter((each) => !routine.includes(each));
  const sentences = (label: string, items: string[]): ReactNode => (
    <ul aria-label={label} className={clsx('space-y-1 empty:hidden', items.length > 1 && 'list-disc pl-4')}>
      {items.map((item) => (
        <li key={item}>
          {markIfNew(item)} {item}
        </li>
      ))}
    </ul>
  );
  const steps = (
    <ol aria-label="Steps" className="list-decimal space-y-1.5 pl-5 wrap-anywhere marker:text-muted">
      {stepsInWords(change).map((words, index) => {
        const look = results?.[index] && OUTCOMES[results[index].outcome];
        return (
          <li key={index}>
            {markIfNew(words)} {words}{' '}
            {look && (
              <Badge tone={look.tone} icon>
                {isDryRun ? look.rehearsed : look.applied}
              </Badge>
            )}
          </li>
        );
      })}
    </ol>
  );
  const expectations = expected.length > 0 && !change.refusal && (isDryRun || !results) && (
    <section aria-label="Expected">
      <h3 className="font-medium">Expected afterwards</h3>
      <ul className="list-disc pl-5 wrap-anywhere marker:text-muted">
        {expected.map(({ words }, index) => (
          <li key={index}>{words}</li>
        ))}
      </ul>
    </section>
  );
  return (
    <>
      <Tabs
        label="Views of the change"
        tabs={VIEWS.filter((label) => label !== 'olmscope' || commandLine).map((label) => ({
          label,
          current: label === view,
          onSelect: () => setView(label),
        }))}
      />
      {view === 'In words' && (brief ? <BriefLines brief={brief} /> : steps)}
      {view === 'YAML' && <CodeBlock label="YAML" text={change.steps.map(yamlOf).join('---\n')} className="max-h-80" />}
      {view === 'kubectl' && <CodeBlock label="kubectl commands" text={commands.join('\n')} className="max-h-80" />}
      {view === 'olmscope' && commandLine && <OlmscopeCommand line={commandLine} note={note} />}
      {change.steps.length === 0 && !change.refusal && <Notice>There is nothing to change.</Notice>}
      {notable.length > 0 && <Notice tone="warn">{sentences('Consequences', notable)}</Notice>}
      {brief && (
        <details open={result?.ok === false || outdated !== undefined}>
          <summary className="font-medium">
            In full: {countOf(stepsInWords(change).length, 'step')}, and all that follows
          </summary>
          <div className="mt-2 flex flex-col gap-3">
            {steps}
            {sentences('Other consequences', routine)}
            {expectations}
          </div>
        </details>
      )}
      {alsoDeletes.length > 0 && (
        <details>
          <summary className="font-medium">What is deleted with it: {countOf(alsoDeletes.length, 'object')}</summary>
          <ul className="mt-1 pl-4 text-xs wrap-anywhere">
            {alsoDeletes.slice(0, MAX_LISTED).map(({ kind, namespace, name }, index) => (
              <li key={index}>
                <span className="text-muted">{kind}</span> {namespace ? `${namespace}/${name}` : name}
              </li>
            ))}
            {alsoDeletes.length > MAX_LISTED && <li>and {alsoDeletes.length - MAX_LISTED} more</li>}
          </ul>
        </details>
      )}
      {!brief && expectations}
      {change.attachments?.map(({ title, object }, index) => (
        <details key={index} open={!isDryRun && result?.steps.some(({ outcome }) => outcome !== 'done')}>
          <summary className="mb-1 font-medium">{title}</summary>
          <YamlBlock label={title} value={object} className="max-h-64" />
        </details>
      ))}
    </>
  );
}

function stepsInWords({ steps, approves }: Change): string[] {
  return [...steps, ...(approves ? [approves] : [])].map(({ words }) => words);
}

function yamlOf(step: Step): string {
  const { type, namespace, name } = step.target;
  const heading = `# ${step.action} ${type.kind} ${JSON.stringify(namespace ? `${namespace}/${name}` : name)}\n`;
  return heading + (step.action === 'delete' ? '' : toYaml(step.action === 'patch' ? step.patch : step.object));
}
