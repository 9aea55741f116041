import { describe, expect, it } from 'vitest';
import { readRelease } from './install';

const manifest = (apiVersion, kind, metadata, rest = '') =>
  `apiVersion: ${apiVersion}\nkind: ${kind}\nmetadata: ${JSON.stringify(metadata)}\n${rest}`;
const namespace = manifest('v1', 'Namespace', { name: 'olm' });
const crd = (group) =>
  manifest(
    'apiextensions.k8s.io/v1',
    'CustomResourceDefinition',
    { name: `things.${group}` },
    `spec: {group: ${group}}\n`,
  );
const read = (...texts) => readRelease(texts.map((text, index) => ({ name: `file-${index}.yaml`, text })));

describe("a release's manifests", () => {
  it('are put in the order of creation, however the files are ordered, repeated or saved', () => {
    const group = manifest('operators.coreos.com/v1', 'OperatorGroup', { name: 'a', namespace: 'olm' });
    const saved = `---\n${group}---\n# nothing\n---\n${namespace}`.replaceAll('\n', '\r\n');
    expect(read(saved, crd('operators.coreos.com'), namespace).map(({ type }) => type.kind)).toEqual([
      'CustomResourceDefinition',
      'Namespace',
      'OperatorGroup',
    ]);
  });

  it.each([
    [[''], 'file-0.yaml is empty'],
    [['<html>Not Found</html>'], 'object 1 lacks apiVersion'],
    [[crd('example.com')], 'things.example.com is no part of a release'],
    [[manifest('v1', 'Secret', { name: 'a', namespace: 'olm' })], 'Secret a is no part of a release'],
    [[manifest('apps/v1', 'Deployment', { name: 'a' })], 'Deployment a has no namespace'],
    [[namespace, manifest('v1', 'Namespace', { name: 'olm', labels: { a: 'b' } })], 'Namespace olm is given twice'],
    [
      [Array.from({ length: 101 }, (_, index) => manifest('v1', 'Namespace', { name: `n${index}` })).join('---\n')],
      'over 100 objects',
    ],
  ])('are refused with the cause (%#)', (texts, message) => {
    expect(() => read(...texts)).toThrow(message);
  });
});
