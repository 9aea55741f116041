import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { dangersOf } from './dangers';
import { grantsBeyond } from './grants';

const some = (...values) => fc.uniqueArray(fc.constantFrom(...values), { minLength: 1, maxLength: 2 });
const verbs = some('get', 'list', '*');
const anyRule = fc.oneof(
  {
    weight: 5,
    arbitrary: fc.record(
      {
        apiGroups: some('', 'apps', '*'),
        resources: some('pods', 'pods/status', 'secrets', '*/status', '*'),
        verbs,
        resourceNames: some('a', 'b'),
      },
      { requiredKeys: ['apiGroups', 'resources', 'verbs'] },
    ),
  },
  fc.record({ nonResourceURLs: some('/metrics', '/metrics/*', '/metrics/a', '/m*', '*'), verbs }),
);
const anyHoldings = fc.array(
  fc.record({ rules: fc.array(anyRule, { maxLength: 3 }), namespaces: some('x', 'y') }, { requiredKeys: ['rules'] }),
  { maxLength: 3 },
);

const product = (first, ...rest) =>
  first ? first.flatMap((value) => product(...rest).map((others) => [value, ...others])) : [[]];

/** Every request that the rules can tell apart. `new` stands for a name that no rule has. */
const REQUESTS = [
  ...product(
    ['get', 'list', 'new'],
    ['', 'apps', 'new'],
    ['pods', 'pods/status', 'secrets', 'new', 'new/status'],
    ['a', 'b', 'new'],
    ['x', 'y', 'new'],
  ).map(([verb, group, resource, name, namespace]) => ({ verb, group, resource, name, namespace })),
  ...product(['get', 'list', 'new'], ['/metrics', '/metrics/a', '/metrics/new', '/mnew', '/new']).map(
    ([verb, url]) => ({ verb, url }),
  ),
];

/** Kubernetes' RBAC, one request at a time. */
function allows(granted, { verb, group, resource, name, namespace, url }) {
  const has = (list = [], value) => list.includes('*') || list.includes(value);
  return granted.some(({ rules, namespaces }) =>
    rules.some((rule) => {
      if (!has(rule.verbs, verb) || (namespaces && !namespaces.includes(namespace))) return false;
      if (url)
        return rule.nonResourceURLs?.some((each) =>
          each.endsWith('*') ? url.startsWith(each.slice(0, -1)) : each === url,
        );
      const [, subresource] = resource.split('/');
      return (
        has(rule.apiGroups, group) &&
        (has(rule.resources, resource) || rule.resources.includes(`*/${subresource}`)) &&
        (rule.resourceNames?.includes(name) ?? true)
      );
    }),
  );
}

const asHolding = ({ group, resource, verb, resourceNames, namespaces }) => ({
  namespaces,
  rules: [
    group === null
      ? { nonResourceURLs: [resource], verbs: [verb] }
      : { apiGroups: [group], resources: [resource], verbs: [verb], resourceNames },
  ],
});

describe('the permission diff', () => {
  test('equals a comparison of every request: nothing is missed, invented or listed in vain', () => {
    fc.assert(
      fc.property(anyHoldings, anyHoldings, (after, before) => {
        const gained = grantsBeyond(after, before).map(asHolding);
        const fresh = REQUESTS.filter((request) => allows(after, request) && !allows(before, request));
        expect(fresh.filter((request) => !allows(gained, request))).toEqual([]);
        expect(REQUESTS.filter((request) => allows(gained, request) && !allows(after, request))).toEqual([]);
        expect(gained.filter((grant) => !fresh.some((request) => allows([grant], request)))).toEqual([]);
      }),
      { numRuns: 1000 },
    );
  });

  test('finds no change in rules that are split and reordered', () => {
    fc.assert(
      fc.property(anyHoldings, (granted) => {
        const split = granted
          .flatMap(({ rules, namespaces }) =>
            rules.flatMap((rule) => rule.verbs.map((verb) => ({ namespaces, rules: [{ ...rule, verbs: [verb] }] }))),
          )
          .reverse();
        expect([grantsBeyond(split, granted), grantsBeyond(granted, split)]).toEqual([[], []]);
      }),
    );
  });

  test('refuses rules that expand past the limit', () => {
    const many = Array.from({ length: 100 }, (_, index) => `n${index}`);
    expect(() => grantsBeyond([{ rules: [{ apiGroups: many, resources: many, verbs: many }] }], [])).toThrow('200,000');
  });
});

test.each([
  ['', 'secrets', 'get', ['secrets']],
  ['example.com', 'secrets', 'get', []],
  ['', 'pods/exec', 'create', ['exec']],
  ['rbac.authorization.k8s.io', 'clusterroles', '*', ['wildcard', 'escalate', 'bind']],
  ['', 'serviceaccounts', 'impersonate', ['impersonate']],
  ['admissionregistration.k8s.io', 'mutatingwebhookconfigurations', 'patch', ['webhooks']],
  ['admissionregistration.k8s.io', 'mutatingwebhookconfigurations', 'get', []],
])('the dangers of %j %s %s are %j', (group, resource, verb, dangers) => {
  expect(dangersOf({ scope: 'cluster', group, resource, verb })).toEqual(dangers);
});
