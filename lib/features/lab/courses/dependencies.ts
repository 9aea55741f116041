import { RESOURCES } from '@/lib/base/kube/resources';
import { APPROVE, approving, reading, subscribing, writing, type Course } from '../course';

export const dependencies: Course = {
  id: 'dependencies',
  title: 'Dependencies',
  about: 'One operator brings another, and holds it back',
  practice: 'trawler',
  lessons(operator, facts) {
    return [
      {
        title: 'A bundle can require another',
        text: 'Trawler cannot work without the Winch operator, and its bundle says so: it requires Winch at a version before 2.0.0. Winch is in the catalog, and is not installed.',
        look: { screen: 'install', thing: 'What will happen' },
        code: writing(subscribing(operator)),
        question: 'You subscribe only to Trawler. What does OLM do?',
        options: ['It fails until you install Winch', 'It plans both together', 'It plans Trawler alone'],
        task: { text: 'Install Trawler as the form has it, and apply.', screen: 'install', thing: 'Install…' },
        answer: ({ waiting, hasDependency }) => (hasDependency || waiting?.operators === 2 ? 1 : undefined),
        because: 'OLM resolves a whole namespace at once, and one plan holds all that must change in it.',
      },
      {
        title: 'A dependency is a whole operator',
        text: 'The plan holds two CSVs, each with its own CRDs and rights. One approval covers both, so read both.',
        look: { screen: 'review', thing: 'Approve' },
        code: approving(operator, facts),
        question: 'You approve. What keeps Winch upgraded from then on?',
        options: ['Trawler’s Subscription', 'Nothing', 'A Subscription that OLM makes for it'],
        task: { text: 'Approve the plan.', ...APPROVE },
        answer: ({ version, hasDependency }) => (version && hasDependency ? 2 : undefined),
        because: 'That Subscription stays if you uninstall Trawler, and so does Winch.',
      },
      {
        title: 'A requirement holds upgrades back',
        text: 'Winch 1.0.0 runs now. The head of its channel is 2.0.0, and an edge leads there. Trawler still requires a version before 2.0.0.',
        look: { screen: 'map', thing: 'Dependencies' },
        code: reading(RESOURCES.csvs, operator.namespace, operator.csv, {
          metadata: {
            annotations: {
              'operatorframework.io/properties':
                '… {"type":"olm.package.required","value":{"packageName":"winch-operator","versionRange":"<2.0.0"}} …',
            },
          },
        }),
        question: 'What does OLM do about Winch 2.0.0?',
        options: ['It offers a plan for it', 'It leaves Winch at 1.0.0, and says nothing', 'It reports a conflict'],
        answer: 1,
        because: 'OLM passes over what would break a requirement. olmscope says so on Winch’s page.',
      },
    ];
  },
};
