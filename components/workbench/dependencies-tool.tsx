import { useMemo, type ReactNode } from 'react';
import { useUrlParam } from '@/components/data/url-state';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { Choice } from '@/components/ui/form';
import { Notice } from '@/components/ui/notice';
import { Table, type Column } from '@/components/ui/table';
import { countOf, listOf } from '@/lib/base/text/words';
import { compareVersionText } from '@/lib/base/versions/version';
import { findPackage, type Bundle } from '@/lib/catalog/model';
import { catalogDependencies, type Dependency } from '@/lib/features/workbench/dependencies';
import { showOnGraph, type Bench } from './bench';
import { LinkButton, LongList } from './long-list';
import { useCatalogChoices } from './use-catalogs';

export function DependenciesTool({ bench }: { bench: Bench }): ReactNode {
  const { catalog, others, pkg } = bench;
  const all = useMemo(() => catalogDependencies(catalog, others), [catalog, others]);
  const own = all.filter(({ packageName }) => packageName === (pkg?.name ?? packageName));
  const dependants = all.filter(
    ({ packageName, providers }) =>
      packageName !== pkg?.name && providers.some((provider) => provider.packageName === pkg?.name),
  );
  return (
    <>
      <Verdict subject={pkg?.name ?? 'This catalog'} rows={own} />
      {own.length > 0 && <FurtherCatalogs except={bench.choice.key} />}
      <DependencyTable bench={bench} title={pkg ? `What ${pkg.name} requires` : 'Requirements'} rows={own} />
      {pkg && dependants.length === 0 && <p className="text-muted">Nothing in this catalog requires {pkg.name}.</p>}
      {pkg && <DependencyTable bench={bench} title={`What requires ${pkg.name}`} rows={dependants} />}
    </>
  );
}

function Verdict({ subject, rows }: { subject: string; rows: Dependency[] }): ReactNode {
  const missing = rows.filter(({ isMissing }) => isMissing);
  const blocking = missing.filter(({ heads }) => heads.length > 0);
  const open = rows.filter(({ isMissing, providers }) => !isMissing && providers.length === 0).length;
  const rest = [
    missing.length > blocking.length &&
      `Older versions have ${countOf(missing.length - blocking.length, 'requirement')} that nothing meets.`,
    open > 0 && `${countOf(open, 'rule')} could not be evaluated.`,
  ]
    .filter(Boolean)
    .join(' ');
  if (rows.length === 0) return <Notice tone="ok" title={`${subject} requires no other operator`} />;
  if (blocking.length === 0 && !rest) return <Notice tone="ok" title="Every requirement is met" />;
  if (blocking.length === 0)
    return (
      <Notice tone="neutral" title="No channel’s newest version is known to lack anything">
        {rest}
      </Notice>
    );
  const names = listOf([...new Set(blocking.map(({ packageName }) => packageName))]);
  return (
    <Notice tone="warn" title={`${countOf(blocking.length, 'requirement is', 'requirements are')} not met`}>
      OLM cannot install the newest version in a channel of {names}, unless another catalog provides what it needs.{' '}
      {rest}
    </Notice>
  );
}

function FurtherCatalogs({ except }: { except: string }): ReactNode {
  const [list = '', setList] = useUrlParam('with');
  const chosen = list.split('\n').filter(Boolean);
  const choices = useCatalogChoices().choices.filter(({ key }) => key !== except);
  const toggle = (key: string): void =>
    setList((chosen.includes(key) ? chosen.filter((other) => other !== key) : [...chosen, key]).join('\n'));
  if (choices.length === 0) return null;
  return (
    <div role="group" aria-label="Further catalogs" className="flex flex-wrap gap-x-4 gap-y-2">
      <span className="text-muted">Also look for providers in</span>
      {choices.map(({ key, label }) => (
        <Choice key={key} checked={chosen.includes(key)} onChange={() => toggle(key)}>
          {label}
        </Choice>
      ))}
    </div>
  );
}

function DependencyTable({ bench, title, rows }: { bench: Bench; title: string; rows: Dependency[] }): ReactNode {
  const withVersions = (name: string, bundles: Bundle[]): ReactNode => (
    <div key={name}>
      {findPackage(bench.catalog, name) ? (
        <LinkButton onClick={() => showOnGraph(bench, name)}>{name}</LinkButton>
      ) : (
        name
      )}
      <Versions bundles={bundles} />
    </div>
  );
  const columns: Column<Dependency>[] = [
    { header: 'Package', className: 'w-1/3', cell: ({ packageName, bundles }) => withVersions(packageName, bundles) },
    { header: 'Requires', className: 'w-1/3', cell: ({ description }) => description },
    {
      header: 'Satisfied by',
      cell: ({ providers, isMissing, heads }) => {
        if (providers.length > 0)
          return providers.map(({ packageName, bundles }) => withVersions(packageName, bundles));
        if (!isMissing) return <Badge icon>Unknown: its rule cannot be evaluated</Badge>;
        return (
          <Badge icon tone={heads.length > 0 ? 'warn' : 'info'}>
            {heads.length > 0 ? 'Nothing' : 'Nothing, for older versions only'}
          </Badge>
        );
      },
    },
  ];
  if (rows.length === 0) return null;
  return (
    <Card flush title={title}>
      <LongList items={rows}>{(shown) => <Table label={title} columns={columns} rows={shown} />}</LongList>
    </Card>
  );
}

function Versions({ bundles }: { bundles: Bundle[] }): ReactNode {
  const versions = bundles.map(({ version, name }) => version || name).sort(compareVersionText);
  if (versions.length <= 3) return <div className="text-xs text-muted">{versions.join(', ')}</div>;
  return (
    <details className="text-xs text-muted">
      <summary className="py-1">
        {countOf(versions.length, 'version')}, {versions[0]} to {versions.at(-1)}
      </summary>
      {versions.join(', ')}
    </details>
  );
}
