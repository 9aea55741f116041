import { ArrowRightLeft } from 'lucide-react';
import { useId, useMemo, type ReactNode } from 'react';
import { setUrlParams, useUrlParam } from '@/components/data/url-state';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { CodeBlock, Mono } from '@/components/ui/code';
import { Choice, Field, Select } from '@/components/ui/form';
import { Notice } from '@/components/ui/notice';
import { Empty } from '@/components/ui/query-view';
import { isFailure } from '@/lib/base/errors';
import { countOf } from '@/lib/base/text/words';
import { labelOf, newestFirst } from '@/lib/catalog/labels';
import { findBundle, type CatalogPackage } from '@/lib/catalog/model';
import { exampleRoute } from '@/lib/catalog/routes/example';
import { routeSummary } from '@/lib/catalog/routes/report';
import { findRoute, imagesAlong, switchesBefore, type Route, type RouteQuery } from '@/lib/catalog/routes/route';
import { OLM_V0, OLM_V1, ruleDifferences, type SuccessorRule } from '@/lib/catalog/routes/successor-rules';
import { describeRuleDifference } from '@/lib/features/workbench/marks';
import type { Bench } from './bench';
import { BesideGraph } from './beside-graph';
import { Rows } from './long-list';
import { UrlInput } from './url-input';

function tryRoute(pkg: CatalogPackage, query: RouteQuery, rule: SuccessorRule): { route?: Route; refusal?: string } {
  try {
    return { route: findRoute(pkg, query, rule) };
  } catch (error) {
    if (isFailure(error)) return { refusal: error.message };
    throw error;
  }
}

export function RoutesTool({ bench, pkg }: { bench: Bench; pkg: CatalogPackage }): ReactNode {
  const versions = useMemo(() => newestFirst(pkg).map(({ name }) => labelOf(pkg, name)), [pkg]);
  const typedFrom = useUrlParam('from')[0]?.trim() || undefined;
  const typedTo = useUrlParam('to')[0]?.trim() || undefined;
  const [channel, setChannel] = useUrlParam('stay');
  const [generation, setGeneration] = useUrlParam('olm');
  const rule = generation === 'v1' ? OLM_V1 : OLM_V0;
  const listId = useId();
  const { from, to } = useMemo(
    () => (typedFrom ? { from: typedFrom, to: typedTo } : exampleRoute(pkg, { to: typedTo, channel }, rule)),
    [pkg, typedFrom, typedTo, channel, rule],
  );

  const { route, refusal } = useMemo(() => tryRoute(pkg, { from, to, channel }, rule), [pkg, from, to, channel, rule]);
  const drawn = useMemo(() => ({ from: route?.from.name, hops: route?.hops ?? [] }), [route]);
  const differences = useMemo(
    () => (rule === OLM_V1 ? pkg.channels.flatMap((each) => ruleDifferences(pkg, each)) : []),
    [pkg, rule],
  );
  const endButtons = (bundle: string): ReactNode => (
    <div className="flex gap-2">
      {(['from', 'to'] as const).map((end) => (
        <Button key={end} small onClick={() => setUrlParams({ [end]: labelOf(pkg, bundle) })}>
          Route {end} here
        </Button>
      ))}
    </div>
  );

  return (
    <BesideGraph bench={bench} generation={rule === OLM_V1 ? 'v1' : 'v0'} route={drawn} actions={endButtons}>
      <Card title="Route" note="Dependencies aside">
        <div className="flex flex-col gap-3">
          {route ? (
            <Notice tone={route.reachable ? 'ok' : 'warn'}>{routeSummary(pkg, route)}</Notice>
          ) : (
            <Notice tone="neutral">{refusal}</Notice>
          )}
          <div className="grid grid-cols-2 gap-3">
            <Field label="From">
              <UrlInput param="from" list={listId} placeholder={from} />
            </Field>
            <Field label="To">
              <UrlInput param="to" list={listId} placeholder={to ?? `head of ${channel ?? pkg.defaultChannel}`} />
            </Field>
          </div>
          <datalist id={listId}>
            {versions.map((version) => (
              <option key={version} value={version} />
            ))}
          </datalist>
          <Field label="Channels">
            <Select value={channel ?? ''} onChange={({ target }) => setChannel(target.value)}>
              <option value="">Switch where one is not enough</option>
              {pkg.channels.map(({ name }) => (
                <option key={name} value={name}>
                  Stay in {name}
                </option>
              ))}
            </Select>
          </Field>
          <Choice checked={rule === OLM_V1} onChange={({ target }) => setGeneration(target.checked ? 'v1' : undefined)}>
            Follow the successor rule of OLM v1
          </Choice>
          {route && <RouteHops pkg={pkg} route={route} />}
        </div>
      </Card>
      {rule === OLM_V1 && (
        <Card flush title="Where OLM v1 differs" note="It takes the highest successor">
          {differences.length === 0 && <Empty>It takes the same hop from every entry.</Empty>}
          <Rows label="Differences" items={differences}>
            {(difference) =>
              `From ${labelOf(pkg, difference.bundle)} in ${difference.channel}, ${describeRuleDifference(pkg, difference)}`
            }
          </Rows>
        </Card>
      )}
    </BesideGraph>
  );
}

function RouteHops({ pkg, route }: { pkg: CatalogPackage; route: Route }): ReactNode {
  const { hops, notes } = route;
  const { bundles, related } = imagesAlong(pkg, hops);
  const imageless = hops.filter(({ bundle }) => !findBundle(pkg, bundle)!.image).length;
  return (
    <>
      {notes.map((note) => (
        <Notice key={note}>{note}</Notice>
      ))}
      {hops.length > 0 && (
        <ol aria-label="Hops" tabIndex={0} className="relative flex max-h-64 flex-col gap-1 overflow-y-auto">
          {hops.map(({ channel, bundle, via }, index) => (
            <li key={bundle} className="flex flex-wrap items-baseline gap-x-2 gap-y-1">
              {switchesBefore(route, index) && (
                <div className="w-full">
                  <Badge tone="accent" icon={ArrowRightLeft}>
                    Switch to {channel}
                  </Badge>
                </div>
              )}
              <span className="w-6 text-right text-xs text-muted tabular-nums">{index + 1}</span>
              <Mono>{labelOf(pkg, bundle)}</Mono>
              <span className="ml-auto pr-1 text-xs text-muted">
                {via[0]}, in {channel}
              </span>
            </li>
          ))}
        </ol>
      )}
      {[
        { noun: 'bundle image', images: bundles },
        { noun: 'related image', images: related },
      ].map(
        ({ noun, images }) =>
          images.length > 0 && (
            <details key={noun}>
              <summary className="font-medium">{countOf(images.length, noun)} to mirror</summary>
              <CodeBlock label={`${noun}s`} text={images.join('\n')} className="max-h-48" />
            </details>
          ),
      )}
      {imageless > 0 && (
        <p className="text-xs text-muted">No image is known for {countOf(imageless, 'bundle')} on this route.</p>
      )}
    </>
  );
}
