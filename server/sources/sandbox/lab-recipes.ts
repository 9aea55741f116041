import type { Recipe } from './recipe';

export const V1_LESSONS = 'v1-lessons';

function practice(name: string, rest: Partial<Recipe> = {}): Recipe {
  return {
    name,
    kind: name[0]!.toUpperCase() + name.slice(1),
    category: 'Lessons',
    provider: 'olmscope sandbox',
    summary: 'An operator to practise on, in one of the labs.',
    icon: ['#4338ca', 'M2 9l10-4 10 4-10 4zM6 11v5q6 4 12 0v-5'],
    versions: { '1.0.0': {} },
    ...rest,
  };
}

const READ_NODES = { apiGroups: [''], resources: ['nodes'], verbs: ['get', 'list'] };

/** Each lab has operators of its own, so that labs can be taken in any order and share no CRD. */
export const LAB_RECIPES: Record<string, Recipe[]> = {
  install: [practice('beacon', { versions: { '1.0.0': {}, '1.1.0': {} } })],
  operands: [practice('cabin')],
  upgrade: [
    practice('keel', {
      versions: { '1.0.0': {}, '1.1.0': { clusterRules: [READ_NODES], fields: ['draught'] }, '1.2.0': {} },
    }),
  ],
  channels: [
    practice('pennant', {
      versions: { '1.0.0': {}, '1.1.0': {}, '1.1.1': {}, '1.2.0': {}, '1.3.0': {}, '2.0.0': {} },
      channels: {
        stable: [
          ...['1.0.0', '1.1.0'],
          { name: '1.1.1', replaces: '1.0.0', skips: ['1.1.0'] },
          '1.2.0',
          { name: '1.3.0', skipRange: '>=1.1.1 <1.3.0' },
        ],
        fast: ['1.3.0', '2.0.0'],
      },
    }),
  ],
  dependencies: [
    practice('trawler', {
      versions: { '1.0.0': { requires: [{ type: 'package', packageName: 'winch-operator', versionRange: '<2.0.0' }] } },
    }),
    practice('winch', { versions: { '1.0.0': {}, '2.0.0': {} } }),
  ],
  repair: [
    practice('bilge', {
      versions: { '1.0.0': {}, '1.1.0': {} },
      channels: { stable: ['1.0.0'], fast: ['1.0.0', '1.1.0'] },
    }),
  ],
  uninstall: [practice('dinghy')],
  v1: [practice('davit', { versions: { '1.0.0': {}, '1.1.0': {}, '1.2.0': {}, '1.3.0': {} } })],
};
