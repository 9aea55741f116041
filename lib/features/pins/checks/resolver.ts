import type { Rule } from '@/lib/base/check/check';
import { manifestCheck, obstaclesUnder } from '../facts';

/** What OLM's resolvers find, as they follow each operator to its pin. */
const RULES: Rule[] = [
  {
    rule: 'pin-unreachable',
    title: 'Pin cannot be reached',
    about: 'OLM would jump over the pin or stop short of it, or a fresh install would start past it.',
    severity: 'error',
    advice: 'Pin a version on the route, or name a channel or a startingCSV that leads to this one.',
  },
  {
    rule: 'missing-dependency',
    title: 'Missing dependency',
    about: 'Nothing provides a requirement, or its provider is pinned at another version.',
    severity: 'error',
    advice: 'Add a catalog that provides it, or move the pin of its provider.',
  },
  {
    rule: 'dependency-conflict',
    title: 'Dependency conflict',
    about:
      'Operators of one namespace exclude each other, by an API or a range. It is a warning where an unpinned one is only held back.',
    severity: 'error',
    advice: 'Choose versions that go together, or drop one of the operators.',
  },
  {
    rule: 'unpinned-dependency',
    title: 'Dependency has no pin',
    about: 'A pinned operator requires one that has no pin, so `pins approve` may have to refuse a plan.',
    severity: 'warning',
    advice: 'Declare it with a pin.',
  },
  {
    rule: 'no-upgrade-edge',
    title: 'No upgrade edge',
    about: "No edge leads from an extension's installed version into its range.",
    severity: 'error',
    advice: 'Widen the range to hold the versions on the way.',
  },
  {
    rule: 'ambiguous-catalog',
    title: 'Catalogs tie',
    about: "Several ClusterCatalogs offer an extension's package at the same priority.",
    severity: 'error',
    advice: 'Give the extension a selector, or one catalog a higher priority.',
  },
  {
    rule: 'catalog-unreachable',
    title: 'Catalog unreachable',
    about: 'A ClusterCatalog that the extension selects is not served.',
    severity: 'error',
    advice: 'Repair the catalog, or set its availabilityMode to Unavailable.',
  },
];

export default RULES.map((rule) => manifestCheck({ ...rule, run: (facts) => obstaclesUnder(rule.rule, facts) }));
