import type { ContainerStatus, Deployment, Pod } from '@/lib/base/kube/builtin';
import type { KubeObject } from '@/lib/base/kube/objects';
import type { CatalogSource, ClusterServiceVersion } from '@/lib/base/kube/olm';

export interface Health {
  /** The object's own word for its state, but for a gRPC state. */
  text: string;
  level: 'good' | 'busy' | 'bad';
}

const GOOD = new Set(['Succeeded', 'Complete', 'READY', 'Running']);
const BAD = /Fail|FAIL|Err|BackOff|SHUTDOWN/;

const CONNECTIONS = { good: 'Serving', busy: 'Connecting', bad: 'Not answering' };

function judge(text: string | undefined): Health | undefined {
  return text ? { text, level: GOOD.has(text) ? 'good' : BAD.test(text) ? 'bad' : 'busy' } : undefined;
}

export function healthOf(object: KubeObject): Health | undefined {
  switch (object.kind) {
    case 'CatalogSource': {
      const { level } = judge((object as CatalogSource).status?.connectionState?.lastObservedState) ?? {};
      return level && { level, text: CONNECTIONS[level] };
    }
    case 'ClusterServiceVersion':
    case 'InstallPlan':
      return judge((object as ClusterServiceVersion).status?.phase);
    case 'Pod': {
      const { phase, containerStatuses = [] } = (object as Pod).status ?? {};
      const unready = containerStatuses.find(({ ready }) => ready === false);
      return judge(phase === 'Running' || phase === 'Pending' ? (reasonOf(unready) ?? phase) : phase);
    }
    case 'Deployment': {
      const { spec, status } = object as Deployment;
      const [ready, wanted] = [status?.readyReplicas ?? 0, spec?.replicas ?? 1];
      return { text: `${ready} of ${wanted} ready`, level: ready >= wanted ? 'good' : 'busy' };
    }
    default:
      return undefined;
  }
}

function reasonOf(unready: ContainerStatus | undefined): string | undefined {
  return unready && (unready.state?.waiting?.reason ?? 'Not ready');
}
