'use client';

import { History, KeyRound, Lock, PackageX, Unplug } from 'lucide-react';
import type { ReactNode } from 'react';
import { useIsSignedOut, useLostSince } from '@/components/data/providers';
import { Age } from '@/components/ui/age';
import { Button, ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { CodeBlock } from '@/components/ui/code';
import { Notice } from '@/components/ui/notice';
import { PageHeader } from '@/components/ui/page-header';
import { listOf } from '@/lib/base/text/words';
import type { KindFreshness, Outage } from '@/lib/state/connection';

const namesOf = (kinds: KindFreshness[]): string =>
  listOf(
    kinds.map(({ kind }) => `${kind}s`),
    8,
  );

/** What is stale or out of reach, above every screen. */
export function ConnectionNotices({ kinds, isShared }: { kinds: KindFreshness[]; isShared?: boolean }): ReactNode {
  const lostSince = useLostSince();
  const isSignedOut = useIsSignedOut();
  const stale = kinds.filter(({ status }) => status === 'stale');
  const core = kinds.find(({ kind }) => kind === 'Subscription');
  if (isSignedOut) {
    const signIn = (
      <Button small onClick={() => location.reload()}>
        Sign in
      </Button>
    );
    return (
      <Notice tone="warn" icon={KeyRound} title="Sign in again" action={isShared && signIn}>
        {isShared
          ? 'Your sign-in has ended, so what this page shows is stale.'
          : 'olmscope was restarted, so what this page shows is stale. Open the address that it printed as it started. This tab then carries on by itself.'}
      </Notice>
    );
  }
  if (lostSince) {
    return (
      <Notice tone="warn" icon={Unplug}>
        <b className="font-semibold">This page is stale.</b> It lost the olmscope server <Age of={lostSince} /> ago, and
        keeps trying.
      </Notice>
    );
  }
  return (
    <>
      {stale[0] && (
        <Notice tone="warn" icon={History}>
          <b className="font-semibold">{namesOf(stale)} are stale,</b> last updated <Age of={stale[0].since} /> ago.
          olmscope keeps trying. {stale[0].reason}
        </Notice>
      )}
      {(core?.namespaces || core?.status === 'forbidden') && (
        <Notice tone="neutral" icon={Lock}>
          <b className="font-semibold">
            {core.namespaces ? `You see only ${listOf(core.namespaces)}.` : 'No namespace could be read yet.'}
          </b>{' '}
          {core.status !== 'stale' && core.reason} Type a namespace in the header to look there.
        </Notice>
      )}
    </>
  );
}

const OUTAGES = {
  unreachable: {
    icon: Unplug,
    title: 'The cluster is unreachable',
    advice: 'Check your network, and the server in this context.',
  },
  unauthorized: {
    icon: KeyRound,
    title: 'The cluster refused your credentials',
    advice: 'Log in to the cluster again. If that rewrites your kubeconfig, restart olmscope.',
  },
  'no-olm': {
    icon: PackageX,
    title: 'OLM is not installed',
    advice: "The cluster answers, but has none of OLM's APIs.",
  },
};

export function OutagePage({ outage }: { outage: Outage }): ReactNode {
  const { icon: Icon, title, advice } = OUTAGES[outage.kind];
  return (
    <Card className="mx-auto mt-[8vh] w-full max-w-2xl">
      <div className="flex flex-col gap-4 p-2">
        <PageHeader title={title} icon={<Icon aria-hidden className="size-8 text-muted" />}>
          {advice} This page recovers by itself.
        </PageHeader>
        <CodeBlock label="the error" text={outage.reason} wrap />
        {outage.kind === 'no-olm' && (
          <div>
            <ButtonLink href="/olm" variant="primary">
              See what is missing, and how to install it
            </ButtonLink>
          </div>
        )}
      </div>
    </Card>
  );
}
