import { LRUCache } from 'lru-cache';
import type { KubeObject } from '@/lib/base/kube/objects';
import type { Subscription } from '@/lib/base/kube/olm';

/** One statement in a resolution error. `name` is the object that it is about. */
export type Claim =
  | { kind: 'catalog-error'; name: string; namespace: string }
  | { kind: 'no-catalog' | 'no-package' | 'no-channel' | 'no-starting-csv'; name: string; value: string }
  | { kind: 'subscription-exists' | 'unreferenced-csv' | 'conflict'; name: string }
  | { kind: 'requires'; name: string; value: string };

const NAME = '[^\\s,:;()/]+';
const SUBSCRIPTION = `referenced by subscription (?<name>${NAME})`;
const IN_CATALOG = `in the catalog ${SUBSCRIPTION}`;
/** Values are bounded, so that a long message with many near matches still takes linear time. */
const VALUE = '(?<value>[^\\n]{0,300}?)';
const NEXT_CLAUSE =
  '(?=, (?:subscription|bundle|clusterserviceversion|no operators|\\S{1,600} (?:and|is|requires)) |$)';

const WORDINGS: [Claim['kind'], string][] = [
  ['catalog-error', `error using catalogsource (?<namespace>${NAME})/(?<name>${NAME})`],
  ['catalog-error', `failed to populate resolver cache from source (?<name>${NAME})/(?<namespace>${NAME})`],
  ['catalog-error', `error using catalog (?<name>${NAME}) \\(in namespace (?<namespace>${NAME})\\)`],
  ['no-catalog', `no operators found from catalog ${VALUE} ${SUBSCRIPTION}`],
  ['no-package', `no operators found in package ${VALUE} ${IN_CATALOG}`],
  ['no-channel', `no operators found in channel ${VALUE} of package \\S{0,300} ${IN_CATALOG}`],
  ['no-starting-csv', `no operators found with name ${VALUE} in channel [^\\n]{0,600}? ${IN_CATALOG}`],
  ['subscription-exists', `\\bsubscription (?<name>${NAME}) exists`],
  ['unreferenced-csv', `clusterserviceversion (?<name>${NAME}) exists and is not referenced by a subscription`],
  ['requires', `\\bbundle (?<name>${NAME}) requires an operator (?:${VALUE}${NEXT_CLAUSE})?`],
  ['conflict', ` (?:originate from package|provide) (?<name>${NAME})`],
];

const PATTERNS = WORDINGS.map(([kind, source]) => ({ kind, pattern: new RegExp(source, 'g') }));

/** The solver's clauses come in any order, so each is matched by itself. */
function parseClaims(message: string): Claim[] {
  const claims: Claim[] = [];
  for (const { kind, pattern } of PATTERNS) {
    // `matchAll` would copy each pattern for each message, and most namespaces have a message of their own.
    for (let match; (match = pattern.exec(message));) {
      const { name, namespace, value = '' } = match.groups!;
      claims.push({ kind, name, namespace, value } as Claim);
    }
  }
  return claims;
}

/** A catalog that is down puts the same message into every namespace. */
const recent = new LRUCache<string, Claim[]>({
  maxSize: 1_000_000,
  sizeCalculation: (_, message) => message.length + 1,
  memoMethod: parseClaims,
});

export function readClaims(message: string): Claim[] {
  return recent.memo(message);
}

/** Whether what exists now contradicts an `unreferenced-csv` claim: the CSV has gone, or a Subscription has it. */
export function isReferencedOrGone(
  name: string,
  subscriptions: Subscription[],
  csvs: KubeObject[] | undefined,
): boolean {
  const isGone = csvs !== undefined && !csvs.some(({ metadata }) => metadata.name === name);
  return isGone || subscriptions.some(({ status }) => status?.installedCSV === name);
}

/** The solver's words for what a bundle requires, in ours. */
export function describeClaimed(requirement: string): string {
  const [, name, range] = /^with package: (\S+)(?: and with version in range: (.+))?$/.exec(requirement) ?? [];
  const [, group, version, kind] =
    /^providing an API with group: (\S*), version: (\S+), kind: (\w+)/.exec(requirement) ?? [];
  if (name) return `package ${name}${range ? ` ${range}` : ''}`;
  return kind ? `the API ${kind} (${[group, version].filter(Boolean).join('/')})` : 'another operator';
}
