import { apiVersionOf, type Gvk } from '@/lib/base/kube/objects';
import { memoize } from '@/lib/base/memoize';
import { parseRange, rangeContains } from '@/lib/base/versions/range';
import { parseVersion } from '@/lib/base/versions/version';
import { celError, matchesCel } from './cel';
import type { Bundle } from './model';
import { writeProperties, type BundleProperties, type Requirement } from './properties';

/** A bundle in a catalog, or an installed CSV. */
export type Provider = Pick<Bundle, 'version' | 'provides'> & Partial<BundleProperties>;

/** `undefined` stands for "cannot tell". */
export type Truth = boolean | undefined;

const rangeOf = memoize((requirement: { versionRange: string }) => parseRange(requirement.versionRange));

/** One bundle must meet the whole requirement, compound or not. */
export function meetsRequirement(requirement: Requirement, packageName: string, provider: Provider): Truth {
  switch (requirement.type) {
    case 'package':
      return (
        requirement.packageName === packageName && rangeContains(rangeOf(requirement), parseVersion(provider.version))
      );
    case 'gvk':
      return provider.provides.some((api) => sameGvk(api, requirement));
    case 'label':
      return provider.labels?.includes(requirement.label) ?? false;
    case 'cel':
      return matchesCel(requirement, writeProperties({ ...provider, packageName }));
    case 'opaque':
      return undefined;
    default: {
      const truths = requirement.constraints.map((inner) => meetsRequirement(inner, packageName, provider));
      if (requirement.type === 'all') return allOf(truths);
      return requirement.type === 'any' ? anyOf(truths) : negate(anyOf(truths));
    }
  }
}

/** Why OLM cannot parse the requirement, if so. That aborts any resolution that considers its bundle. */
export function requirementError(requirement: Requirement): string | undefined {
  if (requirement.type === 'opaque') return requirement.text;
  if ('constraints' in requirement) return requirement.constraints.map(requirementError).find(Boolean);
  if (requirement.type === 'cel') {
    const error = celError(requirement);
    return error && `a CEL rule that does not compile (${error})`;
  }
  const range = requirement.type === 'package' ? rangeOf(requirement) : undefined;
  return range && !range.valid
    ? `an invalid range for ${describeRequirement(requirement)} (${range.error})`
    : undefined;
}

function anyOf(truths: Truth[]): Truth {
  return truths.includes(true) ? true : truths.includes(undefined) ? undefined : false;
}

function allOf(truths: Truth[]): Truth {
  return negate(anyOf(truths.map(negate)));
}

function negate(truth: Truth): Truth {
  return truth === undefined ? undefined : !truth;
}

export function sameGvk(a: Gvk, b: Gvk): boolean {
  return a.kind === b.kind && a.group === b.group && a.version === b.version;
}

export function describeRequirement(requirement: Requirement): string {
  switch (requirement.type) {
    case 'package':
      return `package ${requirement.packageName} ${requirement.versionRange}`;
    case 'gvk':
      return `API ${requirement.kind} (${apiVersionOf(requirement)})`;
    case 'label':
      return `label ${requirement.label}`;
    case 'cel':
      return `the CEL rule ${requirement.rule}`;
    case 'opaque':
      return requirement.text;
    default: {
      const quantifier = requirement.type === 'not' ? 'none' : requirement.type;
      return `${quantifier} of (${requirement.constraints.map(describeRequirement).join(', ')})`;
    }
  }
}
