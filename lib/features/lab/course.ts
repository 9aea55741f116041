import * as z from 'zod';
import { toYaml } from '@/lib/base/documents/yaml';
import type { ObjectId } from '@/lib/base/kube/objects';
import { RESOURCES, type ResourceType } from '@/lib/base/kube/resources';
import type { NewCatalog } from '@/lib/changes/catalog-source-requests';
import type { Step } from '@/lib/changes/change';
import { commandOf, kubectl } from '@/lib/changes/kubectl';
import { createStep, manifestOf } from '@/lib/changes/steps';

/** The operator that a lab follows. It need not be installed yet. */
export const labOperator = z.object({
  namespace: z.string(),
  name: z.string(),
  generation: z.enum(['v0', 'v1']),
  title: z.string(),
  package: z.string(),
  catalog: z.object({ namespace: z.string(), name: z.string() }),
  channel: z.string().optional(),
  /** The version that it has, or is to get, as the lab begins, and its CSV. */
  version: z.string(),
  csv: z.string(),
  crd: z.string().optional(),
});

export type LabOperator = z.infer<typeof labOperator>;

/** What the cluster shows of that operator. */
export interface LabFacts {
  isInstalled: boolean;
  /** The version that runs. */
  version?: string;
  isManual?: boolean;
  channel?: string;
  /** The plan that waits, the version that it brings, and how many operators it moves. */
  waiting?: { plan: string; version?: string; operators: number };
  /** Whether OLM has made a Subscription beside it. */
  hasDependency?: boolean;
  /** Whether OLM resolves nothing in its namespace. */
  isBlocked?: boolean;
  /** Absent where that may not be read. */
  hasCrd?: boolean;
  /** The author's first example of a custom resource, as YAML. */
  example?: string;
  operands?: { uid?: string; id: ObjectId; owned: (ObjectId & { uid?: string })[] }[];
}

/** A screen, and the start of the text of the heading or the control that is meant on it. */
export interface Place {
  screen:
    | 'package'
    | 'edges'
    | 'install'
    | 'summary'
    | 'review'
    | 'timeline'
    | 'map'
    | 'operands'
    | 'uninstall'
    | 'leftovers'
    | 'problems';
  thing: string;
  /** What must be opened first, for the thing to show. */
  behind?: string;
}

/** One idea. The trainee reads it, predicts, and then either sees it happen or is told. */
export interface Lesson {
  title: string;
  /** Two or three sentences. */
  text: string;
  look: Place;
  code: { yaml: string; command: string; writes?: Step[] };
  question: string;
  options: string[];
  /** What the trainee does, once they have predicted, to see it happen. */
  task?: { text: string } & (Place | { addsCatalog: NewCatalog });
  /** The index of the option that is true. With a task, that is read from the cluster, and is absent until it shows. */
  answer: number | ((now: LabFacts) => number | undefined);
  /** Said after the answer. */
  because: string;
}

export interface Course {
  id: string;
  title: string;
  about: string;
  /** The sandbox's operator for it, which no other lab or scene uses. */
  practice: string;
  /** `facts` are those from the moment of the prediction. */
  lessons(operator: LabOperator, facts: LabFacts): Lesson[];
}

/** The namespaces that labs make. On a real cluster, a lab upgrades and uninstalls nothing outside them. */
export const LAB_PREFIX = 'olmscope-lab-';

/** In the sandbox, both OLMs have a catalog of this name, which holds the labs' operators. */
export const LESSONS_CATALOG = 'lessons';

export function writing(...writes: Step[]): Lesson['code'] {
  const documents = writes.flatMap((step) => {
    if (step.action === 'delete') return `# deleted: ${step.target.type.kind} ${step.target.name}\n`;
    return toYaml(step.action === 'patch' ? { kind: step.target.type.kind, ...step.patch } : step.object);
  });
  return { yaml: documents.join('---\n'), command: writes.map((step) => commandOf(step)).join('\n'), writes };
}

/** The part of an object that the lesson is about, and the command that gets all of it. */
export function reading(type: ResourceType, namespace: string | undefined, name: string, part: object): Lesson['code'] {
  return {
    yaml: toYaml({ kind: type.kind, metadata: { name }, ...part }),
    command: kubectl('get', { type, namespace, name }, ['-o', 'yaml']),
  };
}

export function patching(
  type: ResourceType,
  namespace: string | undefined,
  name: string,
  patch: Record<string, unknown>,
): Step {
  return { action: 'patch', words: '', target: { type, namespace, name }, patch };
}

export function deleting(type: ResourceType, namespace: string | undefined, name: string): Step {
  return { action: 'delete', words: '', target: { type, namespace, name } };
}

export function approving({ namespace }: LabOperator, { waiting }: LabFacts): Lesson['code'] {
  return writing(patching(RESOURCES.installPlans, namespace, waiting?.plan ?? 'PLAN', { spec: { approved: true } }));
}

export function subscribing({ namespace, name, catalog, channel, csv, package: wanted }: LabOperator): Step {
  const spec = {
    name: wanted,
    channel,
    source: catalog.name,
    sourceNamespace: catalog.namespace,
    startingCSV: csv,
    installPlanApproval: 'Manual' as const,
  };
  return createStep(RESOURCES.subscriptions, manifestOf(RESOURCES.subscriptions, { name, namespace }, spec), '');
}

export const APPROVE: Place = { screen: 'summary', thing: 'Approve' };
