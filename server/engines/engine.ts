import type { KubeObject } from '@/lib/base/kube/objects';
import type { Approval, ClusterServiceVersion, InstallModeType } from '@/lib/base/kube/olm';
import type { ResourceType } from '@/lib/base/kube/resources';
import type { Change, Step } from '@/lib/changes/change';
import type { GoBackOffer } from '@/lib/features/approvals/go-back';
import type { Removal, UninstallView } from '@/lib/features/uninstall/views';
import type { Note } from '@/lib/state/annotations';
import type { CatalogId, ClusterState } from '@/lib/state/cluster-state';
import type { Generation, Operator } from '@/lib/state/operator';
import type { Member } from '@/lib/state/operator-objects/member';
import type { OperatorRow } from '@/lib/state/operator-row';
import type { Move } from '@/lib/state/plan';
import type { Session } from '@/server/session/session';

/** An upgrade or an install that waits for approval: an InstallPlan, or an extension that its `version` keeps back. */
export interface Pending {
  generation: Generation;
  namespace: string;
  /** The plan's or the extension's. */
  name: string;
  uid: string;
  /** It changes with what an approval would install. */
  fingerprint: string;
  moves: Move[];
  hold?: Note;
}

/** What was reviewed. Nothing else is ever approved. */
export interface Reviewed extends Pick<Pending, 'namespace' | 'name' | 'uid' | 'fingerprint'> {
  /** The version for an extension, which may be several hops away. Absent, it is the next one. */
  to?: string;
  /** Steps that were shown and go first, such as more rights for an extension's installer. */
  before?: Step[];
}

export interface Approved {
  /** `uncertain` is a write whose reply was lost, and that could not be looked up. `unavailable` wrote nothing: try again. */
  outcome: 'approved' | 'already-approved' | 'changed' | 'held' | 'refused' | 'unavailable' | 'uncertain';
  message: string;
}

/** An install in words that both OLMs know. Whatever is left out gets its default. */
export interface InstallOrder {
  package: string;
  namespace?: string;
  channel?: string;
  /** A version, or a bundle's name. Under OLM v1 also a range. */
  version?: string;
  /** For OLM v0. */
  approval?: Approval;
  mode?: InstallModeType;
  targets?: string;
  /** For OLM v1. */
  account?: string;
  adopt?: boolean;
}

/** The objects that make up an operator. */
export interface OperatorObjects {
  members: Member[];
  /** By kind, why it could not be read. */
  unread: Map<string, string>;
  /** By kind, the type that was read. */
  types: Map<string, ResourceType>;
}

/** All that differs between the two OLMs. It judges no upgrade: that is the gate's job, before `approve`. */
export interface Engine {
  /** With a namespace: the operators that are installed in it or watch it. */
  rows(session: Session, state: ClusterState, namespace?: string): Promise<OperatorRow[]>;
  objects(session: Session, operator: Operator): Promise<OperatorObjects>;
  /** Oldest first. OLM v1 writes none, so an extension's is put together from what it has installed. */
  csvs(session: Session, operator: Operator): Promise<ClusterServiceVersion[]>;
  pending(state: ClusterState, namespace?: string): Pending[];
  approve(session: Session, reviewed: Reviewed, note: Omit<Note, 'by' | 'at'>): Promise<Approved>;
  hold(session: Session, operator: Operator, note: Pick<Note, 'reason' | 'at'>): Promise<Change>;
  release(session: Session, operator: Operator): Promise<Change>;
  /** The version from which its last upgrade started, while that is on record. */
  previous(state: ClusterState, operator: Operator): GoBackOffer['to'];
  /** A page asks for the offer on every change, so that reads the cache, and is only good for its `refusal`. */
  goBack(session: Session, operator: Operator, options?: { isOffer?: boolean }): Promise<Change>;
  /** The manifest that installs today's version again, and stops there. */
  pinned(operator: Operator): KubeObject;
  /** The catalogs that an install can come from. */
  catalogs(state: ClusterState, namespace?: string): CatalogId[];
  install(session: Session, catalog: CatalogId, order: InstallOrder): Promise<Change>;
  uninstallView(session: Session, operator: Operator, also?: keyof Removal): Promise<UninstallView>;
  uninstall(session: Session, operator: Operator, removal: Removal): Promise<Change>;
}
