import type { CustomResourceDefinition as Crd } from '@/lib/base/kube/builtin';
import { memoize } from '@/lib/base/memoize';

/** A group has one set of resource names and one of kinds. The API server fills in the singular and the list's kind. */
const namesOf = memoize(({ spec, status }: Crd): Map<string, string> => {
  const names = status?.acceptedNames?.plural ? status.acceptedNames : spec?.names;
  if (!names?.kind) return new Map();
  const { kind, listKind, plural, singular, shortNames } = names;
  const resources = [plural, singular || kind.toLowerCase(), ...(Array.isArray(shortNames) ? shortNames : [])];
  return new Map([
    ...[kind, listKind || `${kind}List`].map((name) => [`kind ${name}`, name] as const),
    ...resources.map((name) => [`name ${name}`, name] as const),
  ]);
});

/**
 * Mirrors the API server's naming controller. It stores a CRD that asks for a name which another of its group has,
 * and never serves it, so no dry run shows this.
 */
export function nameClash(planned: Crd, others: Crd[]): { name: string; holder: string } | undefined {
  const wanted = namesOf({ ...planned, status: undefined });
  for (const other of others) {
    if (other.spec?.group !== planned.spec?.group || other.metadata.name === planned.metadata.name) continue;
    const taken = namesOf(other);
    for (const [key, name] of wanted) if (taken.has(key)) return { name, holder: other.metadata.name };
  }
  return undefined;
}
