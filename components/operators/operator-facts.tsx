'use client';

import { useState, type ReactNode } from 'react';
import { useOperation } from '@/components/data/api';
import { packagePath } from '@/components/data/paths';
import { Mono } from '@/components/ui/code';
import { Facts, type LabelledValue } from '@/components/ui/facts';
import { Link, ObjectLink } from '@/components/ui/link';
import { CLUSTER_CATALOGS, CLUSTER_EXTENSIONS } from '@/lib/base/kube/olm-v1';
import { formatSelector } from '@/lib/base/kube/selectors';
import { countOf, listOf } from '@/lib/base/text/words';
import type { ExtensionView } from '@/lib/features/extensions/extension-view';
import type { OperatorView } from '@/lib/features/operators/views';
import { isKnown } from '@/lib/state/collection';
import { isCrdSafetyOff } from '@/lib/state/crd-safety';
import { describeTargets } from '@/lib/state/install-modes';

export function OperatorFacts({ view, extension }: { view: OperatorView; extension?: ExtensionView }): ReactNode {
  const { row, provider, objects, group } = view;
  const catalog =
    row.catalog &&
    (row.generation
      ? { kind: CLUSTER_CATALOGS.kind, name: row.catalog.name }
      : { kind: 'CatalogSource', ...row.catalog });
  const links = (kind: string): ReactNode => {
    const ids = objects.filter((id) => id.kind === kind);
    return (
      ids.length > 0 &&
      ids.map((id) => (
        <div key={id.name}>
          <ObjectLink id={id} />
        </div>
      ))
    );
  };
  const watchesOthers = !row.generation && row.watches?.some((target) => target !== row.namespace);
  return (
    <Facts
      facts={[
        [
          'Package',
          row.catalog && row.package ? (
            <Link href={packagePath(row.catalog, row.package)}>{row.package}</Link>
          ) : (
            row.package
          ),
        ],
        ['Provider', provider],
        ['Catalog', catalog && <ObjectLink id={catalog} />],
        ['Channel', row.channel || (row.generation && 'all')],
        ['Approval', row.isEffectivelyManual ? 'Automatic, but a Manual neighbour makes it wait' : row.approval],
        ...(extension ? extensionFacts(extension) : []),
        ['Runs in', row.copiedFrom ?? row.namespace],
        ['Watches', describeTargets(row.watches)],
        ['Copies', watchesOthers && <Copies namespace={row.namespace} name={row.name} />],
        ['APIs', listOf(row.apis, 6)],
        ['Subscription', links('Subscription')],
        ['CSV', links('ClusterServiceVersion')],
        [
          'OperatorGroup',
          row.copiedFrom === undefined ? links('OperatorGroup') : group && `${group.name}, in ${group.namespace}`,
        ],
        [CLUSTER_EXTENSIONS.kind, links(CLUSTER_EXTENSIONS.kind)],
      ]}
    />
  );
}

/** A setting is listed only where it is not OLM v1's default. */
function extensionFacts({ extension, filter, window }: ExtensionView): LabelledValue[] {
  const { version, selector, upgradeConstraintPolicy } = filter;
  return [
    ['Asks for', version ? <Mono>{version}</Mono> : 'any version'],
    ['Selector', selector && <Mono>{formatSelector(selector)}</Mono>],
    ['Upgrade edges', upgradeConstraintPolicy === 'SelfCertified' && 'Ignored (SelfCertified)'],
    ['CRD safety check', isCrdSafetyOff(extension) && 'Off'],
    ['Installer account', extension.spec?.serviceAccount?.name],
    ['Maintenance window', window.state !== 'none' && window.summary],
  ];
}

function Copies({ namespace, name }: { namespace: string; name: string }): ReactNode {
  const [enabled, setEnabled] = useState(false);
  const { data, error } = useOperation('operator/copies', { namespace, name }, { enabled, live: 'never' });
  if (!enabled) {
    return (
      <button type="button" className="link" onClick={() => setEnabled(true)}>
        Count them
      </button>
    );
  }
  if (!data) return error?.message ?? 'Counting…';
  if (!isKnown(data.freshness)) return `Unknown. ${data.freshness.reason}`;
  return <span title={data.namespaces.join(', ')}>in {countOf(data.namespaces.length, 'namespace')}</span>;
}
