import { checksOf, type Observation } from '@/lib/base/check/check';
import type { Unknown } from '@/lib/base/check/fact';
import type { Finding, Subject } from '@/lib/base/check/finding';
import type { KubeObject } from '@/lib/base/kube/objects';
import type { OperatorGroup, Subscription } from '@/lib/base/kube/olm';
import type { ClusterExtension } from '@/lib/base/kube/olm-v1';
import type { Bundle, Catalog, CatalogPackage, Channel } from '@/lib/catalog/model';
import { fieldFaultsOf, type FieldFault } from './fields';
import { isPlaceholder, type Declared } from './manifests';

/** What `pins check` knows of one object in git. A part is absent for other kinds, and where a fault leaves it open. */
export interface ManifestFacts extends Declared {
  subject: Subject;
  faults: FieldFault[];
  /** For a Subscription, and for an OperatorGroup that has none beside it. */
  namespace?: NamespaceFacts;
  subscription?: SubscriptionFacts;
  /** The other ClusterExtensions, in git or in the cluster. */
  extensions?: ClusterExtension[];
  pkg?: CatalogPackage;
  /** Those that it names, and that exist. */
  channels?: Channel[];
  /** What OLM installs for it up to its pin, or else the bundle that it stays at. */
  bundles: Bundle[];
  /** The version that the cluster runs. */
  installed?: string;
  obstacles: ResolverFault[];
}

export interface NamespaceFacts {
  name: string;
  /** The Namespace, if the manifests have it. */
  object?: KubeObject;
  /** Those in git and in the cluster. */
  groups: Declared<OperatorGroup>[];
  /** Whether the cluster's own are among them. */
  areGroupsRead: boolean;
  /** Manifests that are not applied with these, or were not rendered, could hold one more. */
  mayGetGroup: boolean;
}

export interface SubscriptionFacts {
  object: Subscription;
  /** The others in git. */
  neighbours: Subscription[];
  /** The cluster's own to the same package, and those that git lacks. */
  counterpart?: Subscription;
  undeclared: Subscription[];
  /** Absent where the manifest does not name one. `hidden` says why its namespace cannot use it. */
  catalog?: { key: string; contents?: Catalog; hidden?: string };
}

/** What OLM's resolver holds against an object, by the rule that reports it. */
export type ResolverFault = { rule: string } & (
  (Pick<Finding, 'summary'> & Partial<Pick<Finding, 'advice' | 'severity'>>) | Unknown
);

export const manifestCheck = checksOf<ManifestFacts>();

export function obstaclesUnder(rule: string, { obstacles, subject }: ManifestFacts): Observation[] {
  return obstacles.filter((each) => each.rule === rule).map((each) => ({ ...each, subject }));
}

/** What the manifest alone tells. */
export function factsOfManifest(declared: Declared): ManifestFacts {
  const { object, file, isPartial } = declared;
  const { namespace = (object.spec as { namespace?: string } | undefined)?.namespace, name } = object.metadata;
  return {
    ...declared,
    subject: { kind: object.kind, namespace, name, file },
    faults: fieldFaultsOf(object).filter(({ kind, value }) =>
      kind === 'missing' ? !isPartial : !isPlaceholder(value),
    ),
    bundles: [],
    obstacles: [],
  };
}

/** Whether each of these fields, and all within it, has a value that can be used. */
export function isUsable({ faults, placeholders = [] }: ManifestFacts, ...paths: string[]): boolean {
  const unusable = [...placeholders, ...faults.filter(({ kind }) => kind !== 'unknown').map(({ path }) => path)];
  const isWithin = (inner: string, outer: string): boolean =>
    inner.startsWith(outer) && !/\w/.test(inner.charAt(outer.length));
  return !unusable.some((each) => paths.some((path) => isWithin(each, path) || isWithin(path, each)));
}
