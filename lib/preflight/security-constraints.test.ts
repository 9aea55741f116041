import { expect, it } from 'vitest';
import { known, unknown } from '@/lib/base/check/fact';
import { hasSecurityConstraints, judgeSecurityConstraints } from './security-constraints';

const podWith = (securityContext) => ({
  spec: { serviceAccountName: 'operator', containers: [{ name: 'manager', image: 'a', securityContext }] },
});
const [PLAIN, ROOT] = [podWith({}), podWith({ runAsUser: 0 })];
const rightToUse = (resourceNames) => [
  { apiGroups: ['security.openshift.io'], resources: ['securitycontextconstraints'], verbs: ['use'], resourceNames },
];
const csvGranting = (rules, serviceAccountName = 'operator') =>
  known({ spec: { install: { spec: { clusterPermissions: [{ serviceAccountName, rules }] } } } });
const bindingTo = (name) => ({
  origin: 'bundle',
  manifest: known({ metadata: { name }, roleRef: { name }, subjects: [{ kind: 'ServiceAccount', name: 'operator' }] }),
});
const [NONE, FORBIDDEN] = [known(undefined), unknown('Forbidden.')];

it.each([
  ['a constraint admits it', 'passes', known('restricted-v2'), {}],
  ['none admits it', 'fails', NONE, {}],
  ['only another account is granted one', 'fails', NONE, { next: csvGranting(rightToUse(['privileged']), 'other') }],
  ['the bundle grants privileged', 'passes', NONE, { next: csvGranting(rightToUse(['privileged'])) }],
  ['the bundle grants all', 'passes', NONE, { next: csvGranting(rightToUse(undefined)) }],
  ['the bundle binds the stock role', 'passes', NONE, { steps: [bindingTo('system:openshift:scc:privileged')] }],
  ['the bundle binds another role', 'fails', NONE, { steps: [bindingTo('view')] }],
  ['the bundle grants one that may not be enough', 'unknown', NONE, { next: csvGranting(rightToUse(['anyuid'])) }],
  [
    'the upgrade drops the one that admits it',
    'unknown',
    known('anyuid'),
    { current: csvGranting(rightToUse(['anyuid'])) },
  ],
  ['OpenShift cannot be asked', 'unknown', FORBIDDEN, {}],
  ['it cannot be asked, and the Pod needs nothing', 'passes', FORBIDDEN, { pod: PLAIN }],
  ['it cannot be asked, and such a Pod runs', 'passes', FORBIDDEN, { running: [ROOT] }],
])('a Pod that runs as root, where %s: %s', (_, outcome, admittedBy, { pod = ROOT, running = [], ...more }) => {
  const bundle = { namespace: 'a', steps: [], next: csvGranting([]), current: NONE, ...more };
  const seen = judgeSecurityConstraints(
    { metadata: { name: 'a' }, spec: { template: pod } },
    bundle,
    admittedBy,
    running,
  );
  expect('passes' in seen ? 'passes' : 'known' in seen ? 'unknown' : 'fails').toBe(outcome);
});

it('applies on OpenShift, but not in the namespaces that it exempts', () => {
  const annotations = { 'openshift.io/sa.scc.uid-range': '1000/1' };
  const homes = [
    { annotations },
    {},
    { annotations, name: 'default' },
    { annotations, labels: { 'openshift.io/run-level': '1' } },
  ];
  expect(homes.map((home) => hasSecurityConstraints({ metadata: { name: 'team', ...home } }))).toEqual([
    true,
    false,
    false,
    false,
  ]);
});
