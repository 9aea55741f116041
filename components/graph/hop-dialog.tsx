'use client';

import type { UseQueryResult } from '@tanstack/react-query';
import { Fragment, useMemo, useState, type ReactNode } from 'react';
import { ExtensionApproval, PlanApproval } from '@/components/approvals/plan-approval';
import { BundleCards } from '@/components/approvals/review/bundle-cards';
import { VerdictLine } from '@/components/approvals/verdict-line';
import { useUrlParam } from '@/components/data/url-state';
import { Dialog } from '@/components/ui/dialog';
import { Field, Select } from '@/components/ui/form';
import { Notice } from '@/components/ui/notice';
import { ErrorNotice, Loading, QueryView } from '@/components/ui/query-view';
import { labelOf } from '@/lib/catalog/labels';
import type { CatalogPackage } from '@/lib/catalog/model';
import type { Install } from '@/lib/features/catalog/installs';
import { blocksOf, broughtBy } from '@/lib/features/hops/brings';
import type { HopEnds, ReviewedHop } from '@/lib/features/hops/review';
import { describeMove } from '@/lib/state/plan';
import { BroughtIcon } from './hop-badge';
import {
  HopContext,
  openHop,
  takersOf,
  waitsFor,
  type ChosenHop,
  type HopSetting,
  type HopSource,
} from './hop-context';
import { useCatalogReview, useClusterReviews } from './use-hop-reviews';

interface HopsProps {
  pkg: CatalogPackage;
  source: HopSource | undefined;
  generation?: 'v0' | 'v1';
  children: ReactNode;
}

const NO_INSTALLS: Install[] = [];

/** Lets the hops inside say what they bring, and shows the review of the one that the URL names. */
export function Hops({ pkg, source, generation = 'v0', children }: HopsProps): ReactNode {
  const { catalog, release, dropped, installs = NO_INSTALLS } = source ?? {};
  const setting = useMemo(
    () => (catalog === undefined ? undefined : { catalog, release, dropped, installs, pkg, generation }),
    [catalog, release, dropped, installs, pkg, generation],
  );
  const [[from], [to]] = [useUrlParam('hop-from'), useUrlParam('hop-to')];
  return (
    <HopContext value={setting}>
      {children}
      {setting && to && <HopDialog key={`${from}\n${to}`} setting={setting} hop={{ from, to }} />}
    </HopContext>
  );
}

interface HopProps {
  setting: HopSetting;
  hop: ChosenHop;
}

const idOf = ({ namespace, subscription }: Install): string => `${namespace}/${subscription}`;

function HopDialog({ setting, hop }: HopProps): ReactNode {
  const { pkg, installs } = setting;
  const { from, to } = hop;
  const isWaitingHere = (install: Install): boolean =>
    waitsFor(install, to) && (!from || install.markers.some(({ bundle }) => bundle === from));
  const takers = [...new Set([...installs.filter(isWaitingHere), ...takersOf(setting, hop)])];
  const [chosen, setChosen] = useState<string>();
  const live = chosen === undefined ? takers[0] : installs.find((install) => idOf(install) === chosen);
  // The dialog stays with one install and its plan, so that an approval's outcome shows and no other takes its place.
  const [waited, setWaited] = useState<Install>();
  if (live && chosen === undefined) setChosen(idOf(live));
  if (live && isWaitingHere(live) && (!waited || live.waiting?.plan !== waited.waiting?.plan)) setWaited(live);
  const offered = live && !takers.includes(live) ? [live, ...takers] : takers;
  const blocks = from
    ? blocksOf(
        { from, to },
        installs.flatMap(({ markers }) => markers),
      )
    : [];

  const title = from ? `${labelOf(pkg, from)} → ${labelOf(pkg, to)}` : labelOf(pkg, to);
  return (
    <Dialog wide title={`${pkg.name} ${title}`} onClose={() => openHop(undefined)}>
      {offered.length > 1 && (
        <Field label="As taken by">
          <Select
            value={chosen}
            onChange={({ target }) => {
              setChosen(target.value);
              setWaited(undefined);
            }}
          >
            {offered.map((install) => (
              <option key={idOf(install)}>{idOf(install)}</option>
            ))}
          </Select>
        </Field>
      )}
      {blocks.map(({ label, message }) => (
        <Notice key={`${label} ${message}`} tone="bad" title={`OLM does not take this hop in ${label}`}>
          {message}
        </Notice>
      ))}
      {waited?.waiting && (
        <div className="rounded-lg border px-4 py-3">
          <PlanApproval namespace={waited.namespace} name={waited.waiting.plan} />
        </div>
      )}
      {waited?.generation && <ExtensionApproval name={waited.subscription} />}
      {live && takersOf(setting, hop).includes(live) ? (
        <OnCluster setting={setting} hop={hop} install={live} hasVerdict={waited !== undefined} />
      ) : (
        from && !waited && <InCatalog setting={setting} hop={{ from, to }} />
      )}
    </Dialog>
  );
}

function OnCluster({
  setting,
  hop,
  install,
  hasVerdict,
}: HopProps & { install: Install; hasVerdict: boolean }): ReactNode {
  const [{ data, error, isPending }] = useClusterReviews([install], hop) as [UseQueryResult<ReviewedHop | undefined>];
  if (isPending) return <Loading>Reviewing…</Loading>;
  if (data && !error) {
    const basis = `Judged in ${install.namespace}, against what the hops before it leave.`;
    return hasVerdict ? <Cards review={data} /> : <Review review={data} basis={basis} />;
  }
  return (
    <>
      {error && <ErrorNotice error={error} />}
      {hop.from && <InCatalog setting={setting} hop={{ from: hop.from, to: hop.to }} />}
    </>
  );
}

function InCatalog({ setting, hop }: { setting: HopSetting; hop: HopEnds }): ReactNode {
  const basis = `Judged from the two bundles by the rules of OLM ${setting.generation}, with no cluster.`;
  const needs = broughtBy(setting.pkg, hop, []).find(({ topic }) => topic === 'dependency');
  return (
    <QueryView query={useCatalogReview(setting, hop, { thorough: true })}>
      {(review) => (
        <Review review={review} basis={basis}>
          {needs && (
            <p className="flex items-center gap-1.5">
              <BroughtIcon {...needs} /> It {needs.text}.
            </p>
          )}
        </Review>
      )}
    </QueryView>
  );
}

function Review({ review, basis, children }: { review: ReviewedHop; basis: string; children?: ReactNode }): ReactNode {
  return (
    <>
      <div className="flex flex-col gap-1">
        <VerdictLine verdict={review.headline} />
        {children}
        <p className="text-xs text-muted">{basis}</p>
      </div>
      <Cards review={review} />
    </>
  );
}

function Cards({ review: { bundles } }: { review: ReviewedHop }): ReactNode {
  return bundles.map((bundle, at) => (
    <Fragment key={bundle.move.csv}>
      {at > 0 && (
        <h3 className="font-semibold wrap-anywhere">
          The same approval {bundle.move.replaces ? 'upgrades' : 'installs'} {describeMove(bundle.move)}
        </h3>
      )}
      <BundleCards review={bundle} isOneOfMany={bundles.length > 1} />
    </Fragment>
  ));
}
