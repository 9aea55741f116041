import { CLUSTER_EXTENSIONS } from '@/lib/base/kube/olm-v1';
import { deleting, patching, reading, writing, type Course } from '../course';

export const extensionsCourse: Course = {
  id: 'v1',
  title: 'OLM v1',
  about: 'One object, no plans, and an uninstall that takes everything',
  practice: 'davit',
  lessons({ namespace, name, version, package: packageName }) {
    const setVersion = (to: string) =>
      writing(patching(CLUSTER_EXTENSIONS, undefined, name, { spec: { source: { catalog: { version: to } } } }));
    return [
      {
        title: 'One object does it all',
        text: 'OLM v1 has no Subscription, InstallPlan, CSV or OperatorGroup. One ClusterExtension names a package, the versions that it may have, and the account with whose rights it is installed.',
        look: { screen: 'map', thing: 'ClusterExtension' },
        code: reading(CLUSTER_EXTENSIONS, undefined, name, {
          spec: { namespace, serviceAccount: { name: 'installer' }, source: { catalog: { packageName, version } } },
        }),
        question: 'Its version is 1.0.0, and the catalog has 1.1.0. What does OLM v1 do?',
        options: ['It upgrades', 'It writes a plan, and waits', 'Nothing'],
        answer: 2,
        because: 'It stays within the version that you wrote. With a range, or with no version, it upgrades unasked.',
      },
      {
        title: 'Editing the version is the approval',
        text: 'There is no plan to read, so olmscope reviews the next version from its bundle. Its Approve button writes that version into the ClusterExtension.',
        look: { screen: 'review', thing: 'Approve' },
        code: setVersion('1.1.0'),
        question: 'You set the version to 1.1.0. What does OLM v1 do?',
        options: ['It upgrades at once', 'It asks for approval', 'It waits for the next poll of the catalog'],
        task: { text: 'Approve 1.1.0.', screen: 'review', thing: 'Approve' },
        answer: (now) => (now.version && now.version !== version ? 0 : undefined),
        because: 'Whoever may edit the ClusterExtension, or the git repository behind it, can upgrade the operator.',
      },
      {
        title: 'The edges still count',
        text: 'OLM v1 takes one edge at a time, and only to a version that your version field allows. From 1.1.0, the edges go through 1.2.0 to 1.3.0.',
        look: { screen: 'edges', thing: '1.3.0' },
        code: { ...setVersion('1.3.0'), writes: undefined },
        question: 'You set the version to exactly 1.3.0. What does OLM v1 do?',
        options: ['It jumps to 1.3.0', 'It goes through 1.2.0', 'It stays, and reports an error'],
        answer: 2,
        because:
          'That field does not allow 1.2.0, so no edge is left. A range such as >=1.1.0 <=1.3.0 works, and olmscope writes one where it is needed.',
      },
      {
        title: 'It owns its CRDs',
        text: 'The ClusterExtension is the owner of every object of its bundle, CRDs included. Kubernetes deletes what a deleted object owns.',
        look: { screen: 'uninstall', thing: 'Uninstall…' },
        code: { ...writing(deleting(CLUSTER_EXTENSIONS, undefined, name)), writes: undefined },
        question: 'You delete the ClusterExtension. What becomes of your custom resources?',
        options: ['They stay, as under OLM v0', 'They are all deleted'],
        answer: 1,
        because: 'The CRDs go, and every resource with them. olmscope’s uninstall can leave them, and offers a backup.',
      },
    ];
  },
};
