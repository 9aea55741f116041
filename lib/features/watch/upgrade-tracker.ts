import type { KubeObject } from '@/lib/base/kube/objects';
import { findObject } from '@/lib/state/collection';
import { findExtension } from '@/lib/state/extensions';
import { operatorOf } from '@/lib/state/namespace-model';
import type { OperatorRow } from '@/lib/state/operator-row';
import type { OperatorState } from '@/lib/state/operator-state';
import type { Occurrence } from './event';
import type { ClusterReading } from './reading';
import type { Settling } from './settling';
import { waitsIn } from './waits';

/** What has been reported of one plan, Subscription or ClusterExtension. */
interface Reported {
  isExtension: boolean;
  waitedFor?: string;
  running?: string;
  failed?: string;
}

/** An object that is made again under the same name is another one. */
const identityOf = ({ kind, metadata }: KubeObject): string =>
  metadata.uid ?? `${kind}/${metadata.namespace}/${metadata.name}`;

/** Reports each wait, and each end of an upgrade, once for as long as its object exists. */
export class UpgradeTracker {
  private readonly reported = new Map<string, Reported>();

  see(reading: ClusterReading, settling: Settling): Occurrence[] {
    const ends = versionsIn(reading).flatMap((versions) => this.endsOf(versions, settling));
    const waits = waitsIn(reading).filter(({ object, state, version = '' }) => {
      const reported = this.of(object);
      const isNew = reported.waitedFor !== version;
      reported.waitedFor = version;
      return isNew && state !== 'superseded';
    });
    this.forgetDeleted(reading);
    return [...ends, ...waits.map(({ occurrence }) => occurrence)];
  }

  private endsOf({ object, row, oldest, running, failed }: Versions, settling: Settling): Occurrence[] {
    const reported = this.of(object);
    reported.running ??= oldest;
    if (reported.running === undefined) return [];
    const ends: Occurrence[] = [];
    const end = (type: Occurrence['type'], to: string, outcome: string): void => {
      const { running: from } = reported;
      const about = { namespace: row.namespace, object: `${object.kind}/${row.name}`, package: row.package };
      ends.push({
        type,
        ...about,
        from,
        to,
        message: `The upgrade of ${row.package} from ${from} to ${to} ${outcome}`,
      });
    };
    const lasts = (what: string): boolean => settling.hasLasted(`${identityOf(object)} ${what}`);
    // An extension and its Deployments are watched apart, so for a moment the old rollout can pass for the new one.
    if (running && running !== reported.running && (!reported.isExtension || lasts(`runs ${running}`))) {
      end('upgrade-succeeded', running, 'has succeeded.');
      reported.running = running;
    }
    if (failed && failed !== reported.running && failed !== reported.failed && lasts(`fails ${failed}`)) {
      end('upgrade-failed', failed, `has failed. ${row.state.detail}`);
      reported.failed = failed;
    }
    return ends;
  }

  private of(object: KubeObject): Reported {
    const identity = identityOf(object);
    if (!this.reported.has(identity)) this.reported.set(identity, { isExtension: object.kind === 'ClusterExtension' });
    return this.reported.get(identity)!;
  }

  private forgetDeleted({ state: { installPlans, subscriptions, clusterExtensions } }: ClusterReading): void {
    const existing = new Set(
      [...installPlans.items, ...subscriptions.items, ...(clusterExtensions?.items ?? [])].map(identityOf),
    );
    for (const [identity, { isExtension }] of this.reported) {
      if (!existing.has(identity) && (!isExtension || clusterExtensions?.status === 'ready'))
        this.reported.delete(identity);
    }
  }
}

/** Which versions of one operator are there. An upgrade has ended when these change. */
interface Versions {
  /** The Subscription or the ClusterExtension. */
  object: KubeObject;
  row: OperatorRow;
  oldest?: string;
  /** The newest version that is seen to run. */
  running?: string;
  /** The version that OLM has failed to bring up. */
  failed?: string;
}

const RUNS: OperatorState['kind'][] = ['waiting', 'held', 'running', 'at-head'];

function versionsIn({ state, rows }: ClusterReading): Versions[] {
  return rows.flatMap((row): Versions | [] => {
    const { kind } = row.state;
    if (row.generation === 'v1') {
      const object = findExtension(state, row.name)!.extension;
      // OLM v1 reports a version as installed before its Deployments have rolled out.
      const failed = kind === 'failed' ? row.version : kind === 'stuck' ? row.incoming : undefined;
      return { object, row, oldest: row.version, running: RUNS.includes(kind) ? row.version : undefined, failed };
    }
    const object = row.hasSubscription ? findObject(state.subscriptions, row.namespace, row.name) : undefined;
    if (!object) return [];
    const { csvs } = operatorOf(state, object);
    return {
      object,
      row,
      oldest: csvs[0]?.spec?.version,
      running: csvs.findLast(({ status }) => status?.phase === 'Succeeded' || status?.phase === 'Replacing')?.spec
        ?.version,
      failed: kind === 'failed' ? (row.incoming ?? row.version) : undefined,
    };
  });
}
