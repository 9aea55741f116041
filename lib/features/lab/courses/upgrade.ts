import { RESOURCES } from '@/lib/base/kube/resources';
import { APPROVE, approving, patching, reading, writing, type Course } from '../course';

export const upgrade: Course = {
  id: 'upgrade',
  title: 'Approve an upgrade',
  about: 'Read the plan, take one hop, and see why there is no undo',
  practice: 'keel',
  lessons(operator, facts) {
    const { title, namespace, name, version, csv } = operator;
    return [
      {
        title: 'An upgrade is a new plan',
        text: `${title} ${version} runs, and its channel offers a newer version. So OLM has written a new InstallPlan. Approval is Manual, and the plan waits.`,
        look: APPROVE,
        code: reading(RESOURCES.installPlans, namespace, facts.waiting?.plan ?? 'PLAN', {
          spec: { approval: 'Manual', approved: false },
          status: { phase: 'RequiresApproval' },
        }),
        question: 'Nobody approves it for a month. What happens?',
        options: ['The old version keeps running', 'The plan expires', 'OLM stops the operator'],
        answer: 0,
        because: 'A plan waits for ever, and changes nothing while it does.',
      },
      {
        title: 'Read it, then approve it',
        text: 'A new version can ask for more rights, and change CRDs that hold your data. OLM does not show you that, so olmscope’s review does. It also says whether the upgrade will work.',
        look: { screen: 'review', thing: 'Approve' },
        code: approving(operator, facts),
        question: 'You approve. What runs afterwards?',
        options: [
          'The newest version, however far away',
          'The version of this plan, in place of the old one',
          'Both versions, side by side',
        ],
        task: { text: 'Approve the plan.', screen: 'review', thing: 'Approve' },
        answer: (now) => (now.version && now.version !== version ? 1 : undefined),
        because: 'One plan is one hop. If the channel goes further, the next plan waits for its own approval.',
      },
      {
        title: 'OLM only goes forward',
        text: 'The new CSV names the old one as the CSV that it takes over from. Once the new one has Succeeded, OLM deletes the old. The timeline shows both.',
        look: { screen: 'timeline', thing: 'Step through' },
        code: {
          ...writing(patching(RESOURCES.subscriptions, namespace, name, { spec: { startingCSV: csv } })),
          writes: undefined,
        },
        question: `You set the Subscription’s startingCSV back to ${version}. What does OLM do?`,
        options: ['It goes back', 'It writes a plan to go back', 'Nothing'],
        answer: 2,
        because:
          'That field counts only for a first install. Going back means installing the old version again, and its CRDs may no longer fit your data.',
      },
    ];
  },
};
