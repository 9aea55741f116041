import { valueAt } from '@/lib/base/documents/paths';
import { messageOf } from '@/lib/base/errors';
import { fullResourceName, RESOURCES, type ResourceType } from '@/lib/base/kube/resources';
import { schemaOf } from '@/lib/base/kube/schema';
import { formFields } from '@/lib/features/operands/form-fields';
import type { FormView } from '@/lib/features/operands/views';
import type { Session } from '@/server/session/session';
import { getNamed } from '@/server/sources/cluster';
import { descriptionOf, providedApis, requireType, type OperandScope } from './apis';

const MAX_SUGGESTIONS = 500;

async function specSchemaOf(
  session: Session,
  type: ResourceType,
): Promise<{ schema?: unknown; withoutSchema?: string }> {
  try {
    const { spec } = await getNamed(session.cluster, { type: RESOURCES.crds, name: fullResourceName(type) });
    const version = spec?.versions?.find(({ name }) => name === type.version);
    if (!version) return { withoutSchema: `The CRD has no version ${type.version}.` };
    return { schema: valueAt(schemaOf(version), ['properties', 'spec']) };
  } catch (error) {
    return { withoutSchema: messageOf(error) };
  }
}

export async function formView(
  session: Session,
  request: OperandScope & { api: string; version: string; into?: string },
): Promise<FormView> {
  const provided = await providedApis(session, request);
  const type = { ...requireType(provided, request.api), version: request.version };
  const { schema, withoutSchema } = await specSchemaOf(session, type);
  const fields = formFields(descriptionOf(provided, type)?.specDescriptors, schema);
  const suggestions = [...new Set(fields.map(({ kind }) => kind))]
    .flatMap((kind) => provided.served.find((each) => each.kind === kind) ?? [])
    .map(async (named) => {
      const namespace = named.namespaced ? request.into || provided.into : undefined;
      const { items } = await session.read(named, { namespace, metadataOnly: true });
      return { kind: named.kind, names: items.slice(0, MAX_SUGGESTIONS).map(({ metadata }) => metadata.name) };
    });
  return { fields, withoutSchema, suggestions: await Promise.all(suggestions) };
}
