import { idOf } from '@/lib/base/kube/objects';
import { compareText } from '@/lib/base/text/words';
import type { LabFacts } from '@/lib/features/lab/course';
import { examplesOf } from '@/lib/features/operands/instances';
import type { Session } from '@/server/session/session';
import { instancesOf, providedApis, type OperandScope } from './apis';
import { treeOf } from './owned';

/** A trainee makes one or two. */
const MAX_INSTANCES = 10;

/** The newest operands in the trainee's namespace, oldest first, with what each owns directly. */
export async function labOperands(
  session: Session,
  request: OperandScope,
): Promise<Pick<LabFacts, 'example' | 'operands'>> {
  const provided = await providedApis(session, request);
  const { apis, watched, into, csv } = provided;
  const lists = await Promise.all(apis.map(({ type }) => instancesOf(session, type, watched, into)));
  const instances = lists
    .flatMap(({ items }) => items)
    .sort((a, b) => compareText(a.metadata.creationTimestamp ?? '', b.metadata.creationTimestamp ?? ''))
    .slice(-MAX_INSTANCES);
  const operands = instances.map(async (instance) => ({
    uid: instance.metadata.uid,
    id: idOf(instance),
    owned: (await treeOf(session, provided, instance)).owned
      .filter(({ depth }) => depth === 1)
      .map(({ kind, namespace, name, uid }) => ({ kind, namespace, name, uid })),
  }));
  const type = apis[0]?.type;
  return { example: csv && type && examplesOf(csv, type, into)[0]?.yaml, operands: await Promise.all(operands) };
}
