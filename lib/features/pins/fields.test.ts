import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { parseDocuments } from '@/lib/base/documents/parse';
import { subscriptionTo } from '@/lib/state/testing/namespace';
import { lacksShared, sharedPath } from '@/server/testing/shared';
import { fieldFaultsOf, SPECS } from './fields';

const faultsOf = (spec) =>
  fieldFaultsOf(subscriptionTo('kettle', spec)).map(({ summary, advice }) => `${summary} ${advice}`);

test.each([
  [{ installPlanApproval: 'manual' }, /"manual", which OLM takes for Automatic\. Write Manual or Automatic/],
  [{ startingCsv: 'kettle.v1.0.0' }, /no field spec\.startingCsv.* Write startingCSV/],
  [{ source: undefined }, /no spec\.source,/],
  [{ source: '' }, /no spec\.source,/],
  [{ sourceNamespace: null }, /no spec\.sourceNamespace,/],
  [
    { config: { env: [{ name: 'DEBUG', value: true }] } },
    /spec\.config\.env\[0\]\.value is not text.* Quote it: "true"/,
  ],
  [{ config: { tolerations: { key: 'infra' } } }, /tolerations is not a list/],
  [{ nodeSelector: {} }, /no field spec\.nodeSelector.*indentation/],
])('%j is one fault', (spec, words) => expect(faultsOf(spec)).toEqual([expect.stringMatching(words)]));

test('a blank field is an absent one', () => {
  expect(faultsOf({ channel: null, installPlanApproval: '', config: { env: null } })).toEqual([]);
});

/** Each place where our schema says something else than the CRD's. Ours may stop above its depth. */
function departures(ours, theirs, path) {
  const same = (what, a = [], b = []) => (String(a.toSorted()) === String(b.toSorted()) ? [] : [`${path} ${what}`]);
  const [own, other] = [ours, theirs].map(({ properties = {} }) => Object.keys(properties));
  return [
    ...same('type', [ours.type], [theirs.type]),
    ...same('enum', ours.enum, theirs.enum),
    ...(ours.items ? departures(ours.items, theirs.items, `${path}[]`) : []),
    ...(own.length > 0 ? [...same('fields', own, other), ...same('required', ours.required, theirs.required)] : []),
    ...own.flatMap((name) => departures(ours.properties[name], theirs.properties[name] ?? {}, `${path}.${name}`)),
  ];
}

test.skipIf(lacksShared())("the fields and values are those of OLM's CRDs", () => {
  const crds = parseDocuments(readFileSync(sharedPath('olm/crds.yaml'), 'utf8'), 'crds');
  const found = ['Subscription', 'OperatorGroup', 'CatalogSource'].flatMap((kind) => {
    const { schema } = crds.find(({ spec }) => spec.names.kind === kind).spec.versions.find(({ storage }) => storage);
    return departures(z.toJSONSchema(SPECS[kind]), schema.openAPIV3Schema.properties.spec, kind);
  });
  expect(found).toEqual(['Subscription.installPlanApproval enum']);
});
