'use client';

import { useState, type ReactNode } from 'react';
import { useOperation } from '@/components/data/api';
import { packagePath } from '@/components/data/paths';
import { Facts } from '@/components/ui/facts';
import { Link, ObjectLink } from '@/components/ui/link';
import { Term } from '@/components/ui/term';
import { countOf, listOf } from '@/lib/base/text/words';
import { describeTargets } from '@/lib/state/install-modes';
import type { OperatorView } from '@/lib/features/operators/views';
import { isKnown } from '@/lib/state/collection';

export function OperatorFacts({ view: { row, provider, objects } }: { view: OperatorView }): ReactNode {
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
  const watchesOthers = row.watches?.some((target) => target !== row.namespace);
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
        ['Catalog', row.catalog && <ObjectLink id={{ kind: 'CatalogSource', ...row.catalog }} />],
        [
          <Term key="" word="channel">
            Channel
          </Term>,
          row.channel,
        ],
        [
          <Term key="" word="approval">
            Approval
          </Term>,
          row.isEffectivelyManual ? 'Automatic, but a Manual neighbour makes it wait' : row.approval,
        ],
        ['Runs in', row.copiedFrom ?? row.namespace],
        ['Watches', describeTargets(row.watches)],
        [
          <Term key="" word="copied CSV">
            Copies
          </Term>,
          watchesOthers && <Copies namespace={row.namespace} name={row.name} />,
        ],
        ['APIs', listOf(row.apis, 6)],
        [<Term key="" word="Subscription" />, links('Subscription')],
        [
          <Term key="" word="ClusterServiceVersion">
            CSV
          </Term>,
          links('ClusterServiceVersion'),
        ],
        [<Term key="" word="OperatorGroup" />, links('OperatorGroup')],
      ]}
    />
  );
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
