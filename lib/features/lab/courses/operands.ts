import { join } from 'shlex';
import { toYaml } from '@/lib/base/documents/yaml';
import { RESOURCES } from '@/lib/base/kube/resources';
import { reading, type Course, type LabFacts } from '../course';

const ownedIn = ({ operands = [] }: LabFacts) =>
  operands.flatMap(({ uid, id, owned }) =>
    owned.map((object) => ({ ...object, owner: id, key: `${uid} ${object.kind} ${object.name}` })),
  );

export const operandsCourse: Course = {
  id: 'operands',
  title: 'Use an operator',
  about: 'What OLM made, and what the operator does by itself',
  practice: 'cabin',
  lessons({ title, namespace, csv, crd }, facts) {
    const known = new Set(facts.operands?.map(({ uid }) => uid));
    const owned = ownedIn(facts);
    const victim = owned.findLast(({ kind }) => kind === 'Service' || kind === 'ConfigMap') ?? owned[0];
    const example = facts.example ?? '';
    return [
      {
        title: 'OLM looks after the operator',
        text: `The map shows all that OLM made for ${title}. Each box is a kind of object, and each line names the field that ties two together. Open a box to see its YAML.`,
        look: { screen: 'map', thing: 'ClusterServiceVersion' },
        code: reading(RESOURCES.csvs, namespace, csv, {
          spec: { install: { strategy: 'deployment' }, customresourcedefinitions: { owned: [{ name: crd }] } },
        }),
        question: 'Someone deletes the operator’s Deployment. What happens?',
        options: ['The operator stays down', 'OLM makes it again', 'A new plan waits for approval'],
        answer: 1,
        because: 'The CSV still describes the Deployment, and OLM keeps the cluster as the CSV says.',
      },
      {
        title: 'A custom resource gives it work',
        text: 'The operator’s CRD adds a new kind of object to the cluster. One object of that kind, an operand, describes an application that you want.',
        look: { screen: 'operands', thing: 'New ' },
        code: { yaml: example, command: `kubectl create -f - <<'EOF'\n${example}EOF` },
        question: 'You create one. Who acts on it?',
        options: ['OLM, through a plan', 'The operator', 'Kubernetes itself'],
        task: {
          text: `Create the author’s example${known.size > 0 ? ', under a name that is not taken' : ''}.`,
          screen: 'operands',
          thing: 'New ',
        },
        answer: (now) => (now.operands?.some(({ uid }) => !known.has(uid)) ? 1 : undefined),
        because: 'OLM’s work ended when the operator started. It never looks at operands.',
      },
      {
        title: 'The operator looks after the application',
        text: 'The operator makes the objects that the operand describes, and marks the operand as their owner. Then it keeps comparing what is there with what was asked for.',
        look: { screen: 'operands', thing: 'What it owns' },
        code: {
          yaml: toYaml({
            kind: victim?.kind,
            metadata: { name: victim?.name, ownerReferences: [{ kind: victim?.owner.kind, name: victim?.owner.name }] },
          }),
          command: join([
            ...['kubectl', 'delete', `${victim?.kind.toLowerCase() ?? 'KIND'}/${victim?.name ?? 'NAME'}`],
            ...['-n', victim?.namespace ?? namespace],
          ]),
        },
        question: 'You delete one of those objects. What happens?',
        options: ['It stays gone', 'The operand is deleted too', 'The operator makes it again'],
        task: {
          text: 'Choose your operand. Under “What it owns”, open a Service or a ConfigMap, and delete it.',
          screen: 'operands',
          thing: 'What it owns',
        },
        answer: (now) =>
          ownedIn(now).some(({ key, uid }) => owned.some((old) => old.key === key && old.uid !== uid)) ? 2 : undefined,
        because: 'That loop is called reconciling, and it is all that an operator is.',
      },
    ];
  },
};
