'use client';

import type { ReactNode } from 'react';
import { quote } from 'shlex';
import { useKubectlContext } from '@/components/data/use-shell';
import { Card } from '@/components/ui/card';
import { CodeBlock, Mono } from '@/components/ui/code';

/** How to hear of changes without keeping the dashboard open. */
export function BeToldCard(): ReactNode {
  const context = useKubectlContext();
  const watch = `olmscope watch${context ? ` ${quote(`--context=${context}`)}` : ''}`;
  return (
    <Card title="Be told">
      <div className="flex flex-col gap-2">
        <p>
          <Mono>olmscope watch</Mono> reports when a plan starts to wait, someone makes a change, a problem appears or
          clears, or an upgrade ends. It prints each event, and posts it to a webhook such as Slack’s.
        </p>
        <CodeBlock label="The command that posts events" text={`OLMSCOPE_WEBHOOK_URL='https://…' ${watch}`} />
        <p>
          It can also serve Prometheus metrics for operators that are down, waiting plans, problems and hops behind.
          They name your namespaces and operators, and need no sign-in.
        </p>
        <CodeBlock label="The command that serves metrics" text={`${watch} --metrics-port 9464`} />
        <p className="text-muted">
          To run it in the cluster, apply <Mono>deploy/watch</Mono>, which also has example alerts.
        </p>
      </div>
    </Card>
  );
}
