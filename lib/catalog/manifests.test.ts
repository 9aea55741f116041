import { describe, expect, it } from 'vitest';
import { parseManifests } from './manifests';

const crd = (name) => `kind: CustomResourceDefinition\nmetadata: {name: ${name}}\n`;
const objectsOf = (text, name = 'file.yaml') => parseManifests([{ name, text }]).objects;

describe('parseManifests', () => {
  it('gives the same objects for a file of CRDs that another version has too', () => {
    const text = `# Generated\n---\n${crd('pots.example.com')}---\n${crd('lids.example.com')}`;
    const [first, second] = [objectsOf(text, '1.0.0/crds.yaml'), objectsOf(text, '1.1.0/crds.yaml')];
    expect(first.map(({ metadata }) => metadata.name)).toEqual(['pots.example.com', 'lids.example.com']);
    expect(second.map((object, at) => object === first[at])).toEqual([true, true]);
  });

  it('names the file that it was given, and not the first with that text', () => {
    objectsOf(crd('cups.example.com'), 'old.yaml');
    const { places } = parseManifests([{ name: 'new.yaml', text: crd('cups.example.com') }]);
    expect([...places.values()]).toEqual([{ file: 'new.yaml', line: 1 }]);
  });

  it.each([
    ['a Secret', 'kind: Secret\nmetadata: {name: key}\nstringData: {key: hush}\n'],
    ['a fault', 'kind: [\n'],
  ])('keeps nothing of a file that also holds %s', (_, rest) => {
    const text = `${crd('jugs.example.com')}---\n${rest}`;
    expect(objectsOf(text)[0]).not.toBe(objectsOf(text)[0]);
  });
});
