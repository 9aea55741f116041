import { expect, test } from 'vitest';
import { OLM_KINDS } from '../kube/olm-kinds';
import { anchorOf, GLOSSARY, meaningOf, termsIn } from './glossary';

const WORDS = Object.values(GLOSSARY).flatMap(Object.keys);
const wordsIn = (text) => termsIn(text).map(({ word }) => word);

test.each(WORDS)('%s is found as itself', (word) => {
  expect(wordsIn(word === 'hold' ? 'a hold' : word)).toEqual([word]);
});

test('other ways to write a term are found, and names are left alone', () => {
  expect(wordsIn('Two CSVs, under OLM v1. Dependencies are pinned; a hop by replaces')).toEqual([
    ...['ClusterServiceVersion', 'OLM v1', 'dependency', 'pin', 'hop', 'replaces'],
  ]);
  expect(
    wordsIn(
      'etcd-operator, operator.v1, olm/catalog, spinner, namespace edge, in operators. It replaces its Pod, held back.',
    ),
  ).toEqual([]);
});

test("each of OLM's kinds is explained, and each term has an anchor of its own", () => {
  expect(Object.values(OLM_KINDS).filter(({ kind }) => !meaningOf(kind))).toEqual([]);
  expect(new Set(WORDS.map(anchorOf)).size).toBe(WORDS.length);
});
