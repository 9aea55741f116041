import { RESOURCES } from '@/lib/base/kube/resources';
import { createGroupStep } from '@/lib/changes/operator-group';
import { createStep, manifestOf } from '@/lib/changes/steps';
import { APPROVE, approving, reading, subscribing, writing, type Course } from '../course';

export const install: Course = {
  id: 'install',
  title: 'Install an operator',
  about: 'Catalog, OperatorGroup, Subscription, InstallPlan and CSV',
  practice: 'beacon',
  lessons(operator, facts) {
    const { title, namespace, catalog, channel, version, csv } = operator;
    const home = createStep(RESOURCES.namespaces, manifestOf(RESOURCES.namespaces, { name: namespace }), '');
    const group = createGroupStep(namespace, [namespace]);
    return [
      {
        title: 'A catalog offers operators',
        text: `An operator is a program that looks after one kind of application, and OLM installs and upgrades operators. It gets them from a catalog, which a CatalogSource points it to. ${title} is one package in the catalog ${catalog.name}.`,
        look: { screen: 'package', thing: title },
        code: reading(RESOURCES.packageManifests, catalog.namespace, operator.package, {
          status: { catalogSource: catalog.name, defaultChannel: channel },
        }),
        question: `The catalog lists ${title}. What of it runs in the cluster so far?`,
        options: ['Its newest version', 'Only its CRDs', 'Nothing'],
        answer: 2,
        because: 'A catalog only offers. OLM installs nothing until someone asks.',
      },
      {
        title: 'An OperatorGroup says where it works',
        text: 'An operator runs in one namespace, but it can watch that one, others, or all of them. The OperatorGroup of its namespace says which, and OLM grants it rights there.',
        look: { screen: 'install', thing: 'Install mode' },
        code: { ...writing(group), writes: undefined },
        question: 'You ask for an operator in a namespace that has no OperatorGroup. What does OLM do?',
        options: ['It installs nothing', 'It makes one for that namespace', 'It lets the operator watch everything'],
        answer: 0,
        because: 'OLM needs exactly one, and never makes it. The install form adds one where it is missing.',
      },
      {
        title: 'A Subscription asks for it',
        text: 'A Subscription is your request: this package, from this catalog, kept up to date along this channel. Its approval is Automatic or Manual. It is the only object that you write for each operator.',
        look: { screen: 'install', thing: 'Approval' },
        code: { ...writing(home, group, subscribing(operator)), yaml: writing(subscribing(operator)).yaml },
        question: 'You subscribe with Manual approval. What does OLM do?',
        options: ['It starts the operator at once', 'It writes a plan, and waits', 'Nothing, until you write a plan'],
        task: { text: `Install ${version} as the form has it, and apply.`, screen: 'install', thing: 'Install…' },
        answer: ({ isManual, waiting, version: running }) => (waiting || running ? Number(isManual) : undefined),
        because:
          'OLM looks the package up, and writes an InstallPlan. With Manual approval even the first plan waits, and with Automatic it runs at once.',
      },
      {
        title: 'An InstallPlan lists the work',
        text: 'An InstallPlan lists every object that OLM will create: CRDs, roles and more. Approving it sets one field. This is the moment to read what rights the operator gets.',
        look: { screen: 'review', thing: 'Approve' },
        code: approving(operator, facts),
        question: 'You approve. How does the operator come to run?',
        options: [
          'The plan starts a Pod',
          'The catalog’s Pod runs it',
          'The plan creates a CSV, and OLM makes a Deployment from that',
        ],
        task: { text: 'Approve the plan.', ...APPROVE },
        answer: ({ version: running }) => (running ? 2 : undefined),
        because: 'The plan is finished once its objects exist. Running the operator is the job of the CSV.',
      },
      {
        title: 'A CSV is one running version',
        text: 'A ClusterServiceVersion, or CSV, describes one version of an operator: its Deployment, its rights and its APIs. OLM takes it through the phases Pending, InstallReady and Installing to Succeeded. The timeline shows each of them.',
        look: { screen: 'timeline', thing: 'Step through' },
        code: reading(RESOURCES.csvs, namespace, csv, { spec: { version }, status: { phase: 'Succeeded' } }),
        question: 'Which of these tells you that the operator runs?',
        options: ['The plan is Complete', 'The CSV has Succeeded', 'The Subscription exists'],
        answer: 1,
        because: 'A plan is Complete even if the Pod never starts. Only the CSV follows the Deployment.',
      },
    ];
  },
};
