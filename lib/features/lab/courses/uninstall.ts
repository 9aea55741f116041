import { RESOURCES } from '@/lib/base/kube/resources';
import { deleting, reading, writing, type Course } from '../course';

export const uninstall: Course = {
  id: 'uninstall',
  title: 'Uninstall',
  about: 'What goes, and what stays',
  practice: 'dinghy',
  lessons({ title, namespace, name, csv, crd = '' }) {
    const subscription = deleting(RESOURCES.subscriptions, namespace, name);
    return [
      {
        title: 'Two objects make an operator',
        text: `OLM has no uninstall command. The Subscription keeps ${title} upgraded, and the CSV keeps it running. Neither owns the other.`,
        look: { screen: 'map', thing: 'Subscription' },
        code: { ...writing(subscription), writes: undefined },
        question: 'You delete only the Subscription. What happens?',
        options: [
          'The operator is removed',
          'It keeps running, and is never upgraded',
          'OLM makes the Subscription again',
        ],
        answer: 1,
        because: 'A CSV with no Subscription is an orphan. It also blocks a later install of the same package there.',
      },
      {
        title: 'Delete both',
        text: 'To uninstall, delete the Subscription and then the CSV. What the CSV owns goes with it: the Deployment and the operator’s rights. The page lists what goes and what stays.',
        look: { screen: 'uninstall', thing: 'Uninstall…' },
        code: writing(subscription, deleting(RESOURCES.csvs, namespace, csv)),
        question: 'What becomes of its CRD, and of your custom resources?',
        options: ['They are deleted', 'They stay'],
        task: { text: 'Uninstall it, with nothing else ticked.', screen: 'uninstall', thing: 'Uninstall…' },
        answer: ({ isInstalled, hasCrd }) => (isInstalled || hasCrd === undefined ? undefined : Number(hasCrd)),
        because:
          'OLM v0 never deletes a CRD, so your data is safe unless you ask for that too. The applications keep running, with nobody to look after them.',
      },
      {
        title: 'What is left over',
        text: 'A CRD belongs to the whole cluster, and not to a namespace. Install the operator again, and it picks its resources up where it left them.',
        look: { screen: 'leftovers', thing: 'Leftover' },
        code: reading(RESOURCES.crds, undefined, crd, { spec: { group: crd.slice(crd.indexOf('.') + 1) } }),
        question: 'You delete the leftover CRD. What goes with it?',
        options: ['Nothing', 'Its resources in this namespace', 'Its resources in every namespace'],
        answer: 2,
        because: 'All that those resources own goes too, which can be a database and its disk.',
      },
    ];
  },
};
