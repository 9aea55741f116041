import { toYaml } from '@/lib/base/documents/yaml';
import { RESOURCES } from '@/lib/base/kube/resources';
import { compareVersionText } from '@/lib/base/versions/version';
import { APPROVE, approving, patching, reading, writing, type Course, type LabFacts, type Lesson } from '../course';

const hasReached = ({ version }: LabFacts, wanted: string): boolean =>
  version !== undefined && compareVersionText(version, wanted) >= 0;

/** Which of the versions OLM offers to one who runs `from`. A trainee who is further on has been offered it. */
function offered(from: string, options: string[], expected: number): Pick<Lesson, 'options' | 'answer'> {
  return {
    options,
    answer(now) {
      if (hasReached(now, options[expected]!)) return expected;
      const at = now.version === from ? options.indexOf(now.waiting?.version ?? '') : -1;
      return at < 0 ? undefined : at;
    },
  };
}

export const channels: Course = {
  id: 'channels',
  title: 'Read the graph',
  about: 'Channels, replaces, skips and skipRange',
  practice: 'pennant',
  lessons(operator, facts) {
    const { namespace, name, catalog } = operator;
    const bundle = (version: string): string => `${name}.v${version}`;
    const withEntry = (entry: object): Lesson['code'] => ({
      ...approving(operator, facts),
      yaml: toYaml({ schema: 'olm.channel', name: 'stable', entries: [entry] }),
    });
    return [
      {
        title: 'A channel is a line of versions',
        text: 'A package has channels, and a Subscription follows one. Within a channel, each edge says which version may upgrade to which. The version that the edges end at is the head.',
        look: { screen: 'edges', thing: '1.3.0' },
        code: reading(RESOURCES.packageManifests, catalog.namespace, name, {
          status: {
            channels: [
              { name: 'stable', currentCSV: bundle('1.3.0') },
              { name: 'fast', currentCSV: bundle('2.0.0') },
            ],
          },
        }),
        question: 'Someone subscribes to stable, and names no version. Which do they get?',
        options: ['1.0.0', '1.3.0', '2.0.0'],
        answer: 1,
        because: 'A fresh install gets the head of its channel. 2.0.0 is newer, but it is only in fast.',
      },
      {
        title: 'A bad version is skipped',
        text: 'An entry usually replaces the one before it. 1.1.0 had a bug, so its author published 1.1.1, which replaces 1.0.0 and skips 1.1.0. Your Subscription starts at 1.0.0, and its first plan waits.',
        look: { screen: 'edges', thing: '1.1.1' },
        code: withEntry({ name: bundle('1.1.1'), replaces: bundle('1.0.0'), skips: [bundle('1.1.0')] }),
        question: 'Once 1.0.0 runs, which version will OLM offer?',
        task: { text: 'Approve the install of 1.0.0.', ...APPROVE },
        ...offered('1.0.0', ['1.1.0', '1.1.1', '1.3.0'], 1),
        because: 'Nobody is upgraded to a skipped version. Those who already run it can still leave it, for 1.1.1.',
      },
      {
        title: 'A skipRange is a short cut',
        text: '1.2.0 replaces 1.1.1, and 1.3.0 replaces 1.2.0. But 1.3.0 also has a skipRange, which gives it an edge from every version in that range.',
        look: { screen: 'edges', thing: '1.3.0' },
        code: withEntry({ name: bundle('1.3.0'), replaces: bundle('1.2.0'), skipRange: '>=1.1.1 <1.3.0' }),
        question: 'Once 1.1.1 runs, which version will OLM offer?',
        task: { text: 'Approve 1.1.1.', ...APPROVE },
        ...offered('1.1.1', ['1.2.0', '1.3.0', '2.0.0'], 1),
        because: 'Where several edges lead on, OLM takes the one that ends nearest the head.',
      },
      {
        title: 'The head is the end',
        text: '1.3.0 is the head of stable. The package has a newer version, 2.0.0, in the channel fast.',
        look: { screen: 'edges', thing: '1.3.0' },
        code: approving(operator, facts),
        question: 'Once 1.3.0 runs, what will OLM offer?',
        options: ['2.0.0', 'Nothing'],
        task: { text: 'Approve 1.3.0.', ...APPROVE },
        answer: (now) => (hasReached(now, '1.3.0') ? 1 : undefined),
        because: 'OLM looks only at the channel that the Subscription names.',
      },
      {
        title: 'Switching needs an edge',
        text: 'You can point a Subscription at another channel at any time. OLM then looks there for an edge from the version that runs. In fast, 2.0.0 replaces 1.3.0.',
        look: { screen: 'summary', thing: 'Channel,' },
        code: writing(patching(RESOURCES.subscriptions, namespace, name, { spec: { channel: 'fast' } })),
        question: 'You switch to fast. What will OLM offer?',
        task: { text: 'Switch the channel to fast.', screen: 'summary', thing: 'Channel,' },
        ...offered('1.3.0', ['Nothing', '2.0.0'], 1),
        because: 'With no such edge, the operator would be stranded, and OLM would report no error.',
      },
    ];
  },
};
