import type { Rule } from '@/lib/base/check/check';
import { faultsUnder, mirrorCheck } from '../facts';

const UNLESS = 'It is a warning if the whole catalog does no better.';

/** What OLM's resolvers find, as they follow a cluster's operators through the mirror. */
const RULES: Rule[] = [
  {
    rule: 'stranded',
    title: 'Stranded',
    about: "An installed operator's package or channel is not mirrored.",
    severity: 'error',
    advice: 'Add it to the image set.',
  },
  {
    rule: 'dead-end',
    title: 'No way forward',
    about: `An operator would not reach the head of its channel. ${UNLESS}`,
    severity: 'error',
    advice: 'Mirror every hop of its route.',
  },
  {
    rule: 'pin-unreachable',
    title: 'Pin cannot be reached',
    about: `An operator would not reach its pin. ${UNLESS}`,
    severity: 'error',
    advice: 'Mirror every hop of its route.',
  },
  {
    rule: 'missing-dependency',
    title: 'Missing dependency',
    about: `The mirror lacks what a hop requires. ${UNLESS}`,
    severity: 'error',
    advice: 'Add the package that provides it to the image set.',
  },
  {
    rule: 'dependency-conflict',
    title: 'Dependency conflict',
    about: `The mirrored versions of a namespace's operators exclude each other. ${UNLESS}`,
    severity: 'error',
    advice: 'Mirror versions that go together.',
  },
];

export default RULES.map((rule) => mirrorCheck({ ...rule, run: (facts) => faultsUnder(rule.rule, facts) }));
