'use client';

import clsx from 'clsx';
import { Circle, CircleAlert, CircleCheck, CircleDot } from 'lucide-react';
import type { ReactNode } from 'react';
import { PlanApproval } from '@/components/approvals/plan-approval';
import { useOperation } from '@/components/data/api';
import { operatorPath } from '@/components/data/paths';
import { Findings } from '@/components/doctor/findings';
import { ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { ObjectLink } from '@/components/ui/link';
import { Notice } from '@/components/ui/notice';
import { PageHeader } from '@/components/ui/page-header';
import { QueryView } from '@/components/ui/query-view';
import type { InstallStage } from '@/lib/features/install/progress';

const LOOKS = {
  done: { Icon: CircleCheck, colour: 'text-ok', label: 'done' },
  'under-way': { Icon: CircleDot, colour: 'text-accent motion-safe:animate-pulse', label: 'under way' },
  failed: { Icon: CircleAlert, colour: 'text-bad', label: 'failed' },
  'to-come': { Icon: Circle, colour: 'text-muted', label: 'to come' },
};

export function InstallProgress({ namespace, name }: { namespace: string; name: string }): ReactNode {
  const query = useOperation('install/progress', { namespace, name });
  const isRunning = query.data?.isRunning;
  const hasFailed = query.data?.stages.some(({ status }) => status === 'failed');
  return (
    <>
      <PageHeader
        title={
          isRunning ? `${name} is installed` : hasFailed ? `The install of ${name} has a failure` : `Installing ${name}`
        }
        actions={
          <ButtonLink variant={isRunning ? 'primary' : 'default'} href={operatorPath(namespace, name)}>
            Open the operator
          </ButtonLink>
        }
      >
        In namespace {namespace}. This page follows the cluster, and leaving it stops nothing.
      </PageHeader>
      <QueryView query={query}>
        {({ stages, waitingPlan, initialKind, setupLink }) => (
          <>
            <Card title="Progress">
              <ol aria-live="polite">
                {stages.map((stage) => (
                  <StageRow key={stage.title} stage={stage}>
                    {stage.title === 'Approval' && waitingPlan && (
                      <PlanApproval namespace={namespace} name={waitingPlan} />
                    )}
                  </StageRow>
                ))}
              </ol>
            </Card>
            {isRunning && (
              <Notice
                tone="ok"
                title="The operator is running"
                action={
                  <ButtonLink small href={operatorPath(namespace, name, 'operands')}>
                    {initialKind ? `Create the ${initialKind}` : 'Create a custom resource'}
                  </ButtonLink>
                }
              >
                {initialKind
                  ? `Its author says that it needs a resource of kind ${initialKind} before it does anything.`
                  : 'It acts on the custom resources that you create.'}{' '}
                {setupLink && (
                  <a className="link" href={setupLink} target="_blank" rel="noreferrer noopener">
                    Further setup, from its author
                  </a>
                )}
              </Notice>
            )}
            <Findings namespace={namespace} operator={name} />
          </>
        )}
      </QueryView>
    </>
  );
}

function StageRow({
  stage: { title, status, detail, object },
  children,
}: {
  stage: InstallStage;
  children: ReactNode;
}): ReactNode {
  const { Icon, colour, label } = LOOKS[status];
  return (
    <li className="group flex gap-3">
      <div className="flex flex-col items-center gap-1 pt-0.5 pb-0.5">
        <Icon role="img" aria-label={label} className={clsx('size-4 shrink-0', colour)} />
        <div className="w-px flex-1 bg-line group-last:hidden" />
      </div>
      <div className="min-w-0 flex-1 pb-4 group-last:pb-0">
        <span className={clsx('mr-2 font-medium', status === 'to-come' && 'text-muted')}>{title}</span>
        {object && <ObjectLink id={object} />}
        <div className="text-muted wrap-anywhere">{detail}</div>
        {children}
      </div>
    </li>
  );
}
