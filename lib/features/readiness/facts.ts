import { checksOf } from '@/lib/base/check/check';
import type { Subject } from '@/lib/base/check/finding';
import type { ClusterUpgrade } from '@/lib/base/versions/releases';
import type { OperatorVersion } from './operator-version';
import type { OperatorReadiness } from './views';

/** An operator of either generation, and where today's catalogs take it. */
export interface Candidate extends Pick<OperatorReadiness, 'namespace' | 'name' | 'package' | 'generation' | 'notes'> {
  installed?: OperatorVersion;
  /** Why what the installed version asks for is unknown. */
  unread?: string;
  route: OperatorVersion[];
  routeEnd: { isKnown: boolean; message: string };
  /** Where the package's other channels lead from the installed version. */
  otherChannels?: () => { channel: string; route: OperatorVersion[] }[];
  /** What the next catalog holds for a version, or with none for a first install. Absent where none was given. */
  inNextCatalog?: (version: OperatorVersion | undefined) => { lacks?: string; leadsTo?: string };
  /** By bundle: the index of the plan that brings it, which orders the operators of one namespace. */
  planOf?: Map<string, number>;
}

/** One version of an operator, before one upgrade of the cluster. */
export interface ReadinessFacts {
  subject: Subject;
  candidate: Candidate;
  /** Absent before the first install. */
  version?: OperatorVersion;
  upgrade: ClusterUpgrade;
}

export const readinessCheck = checksOf<ReadinessFacts>();
