import { Failure } from '@/lib/base/errors';
import { groupBy } from '@/lib/base/group-by';
import type { PolicyRule } from '@/lib/base/kube/builtin';
import { memoize } from '@/lib/base/memoize';

const MAX_GRANTS = 200_000;

/** Rules, and where they apply: everywhere when `namespaces` is absent. */
export interface ScopedRules {
  rules: PolicyRule[];
  namespaces?: string[];
}

/** One verb on one resource. A non-resource URL is a `resource` with a null `group`. */
export interface Grant {
  scope: 'cluster' | 'namespace';
  namespaces?: string[];
  group: string | null;
  resource: string;
  verb: string;
  resourceNames?: string[];
}

interface Atom extends Omit<Grant, 'scope' | 'resourceNames'> {
  name?: string;
}

/** What `rules` allow and `others` do not. It goes by effect, so splitting, order and wildcards make no difference. */
export function grantsBeyond(rules: ScopedRules[], others: ScopedRules[]): Grant[] {
  const atoms = expand(withoutRepeats(rules, others));
  if (atoms.length === 0) return [];
  const isCovered = coverageOf(expand(others));
  const beyond = atoms.filter((atom) => !isCovered(atom));
  const sameButForName = groupBy(beyond, ({ name, ...atom }) => JSON.stringify(atom));
  return [...sameButForName.values()].map((atoms) => {
    const { name, namespaces, ...grant } = atoms[0]!;
    const names = atoms.map((atom) => atom.name);
    return {
      scope: namespaces ? 'namespace' : 'cluster',
      ...grant,
      ...(namespaces && { namespaces }),
      ...(!names.includes(undefined) && { resourceNames: [...new Set(names as string[])].sort() }),
    };
  });
}

const textOf = memoize((rule: PolicyRule) => JSON.stringify(rule));

/** Most of what a bundle grants, its predecessor granted in the same words. */
function withoutRepeats(scoped: ScopedRules[], others: ScopedRules[]): ScopedRules[] {
  const byPlace = groupBy(others, ({ namespaces }) => JSON.stringify(namespaces));
  return scoped.map(({ rules, namespaces }) => {
    const held = new Set(byPlace.get(JSON.stringify(namespaces))?.flatMap((other) => other.rules.map(textOf)));
    return { namespaces, rules: rules.filter((rule) => !held.has(textOf(rule))) };
  });
}

function expand(scoped: ScopedRules[]): Atom[] {
  const atoms: Atom[] = [];
  const add = (atom: Atom): void => {
    if (atoms.push(atom) <= MAX_GRANTS) return;
    throw new Failure('too-large', `The rules expand to more than ${MAX_GRANTS.toLocaleString('en')} permissions.`);
  };
  for (const { rules, namespaces } of scoped) {
    for (const { apiGroups = [], resources = [], resourceNames = [], nonResourceURLs = [], verbs = [] } of rules) {
      const names = resourceNames.length > 0 ? resourceNames : [undefined];
      for (const verb of verbs) {
        for (const group of resources.length > 0 ? apiGroups : []) {
          for (const resource of resources) for (const name of names) add({ namespaces, group, resource, verb, name });
        }
        // A URL has no namespace, so only a cluster-wide binding grants it.
        if (!namespaces) for (const resource of nonResourceURLs) add({ namespaces, group: null, resource, verb });
      }
    }
  }
  return atoms;
}

/** Mirrors RBAC's `RuleAllows`. A wildcard stands for names yet to be invented, so only a wildcard covers one. */
function coverageOf(atoms: Atom[]): (atom: Atom) => boolean {
  const keyOf = (group: string | null, resource: string, verb: string, name?: string): string =>
    `${group === null ? '' : `=${group}`}\0${resource}\0${verb}\0${name === undefined ? '' : `=${name}`}`;
  const index = groupBy(atoms, ({ group, resource, verb, name }) =>
    keyOf(group, group === null ? resource.replace(/\*+$/, '*') : resource, verb, name),
  );
  return (atom) => {
    const places = new Set<string[] | undefined>();
    for (const resource of patternsMatching(atom))
      for (const group of atom.group === null ? [null] : [atom.group, '*'])
        for (const verb of [atom.verb, '*'])
          for (const name of new Set([atom.name, undefined]))
            index.get(keyOf(group, resource, verb, name))?.forEach(({ namespaces }) => places.add(namespaces));
    if (places.has(undefined)) return true;
    const reached = new Set([...places].flat());
    return atom.namespaces?.every((namespace) => reached.has(namespace)) ?? false;
  };
}

const MAX_URL_PREFIX = 256;

function patternsMatching({ group, resource }: Atom): string[] {
  if (group !== null) return [resource, '*', resource.replace(/^[^/]*\//, '*/')];
  const literal = resource.replace(/\*+$/, '');
  const lengths = Array.from({ length: Math.min(literal.length, MAX_URL_PREFIX) + 1 }, (_, length) => length);
  return [resource.replace(/\*+$/, '*'), ...lengths.map((length) => `${literal.slice(0, length)}*`)];
}
