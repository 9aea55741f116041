import { known } from '@/lib/base/check/fact';
import { listAt } from '@/lib/base/documents/paths';
import type { KubeObject } from '@/lib/base/kube/objects';
import { RESOURCES, type ResourceType } from '@/lib/base/kube/resources';
import type { Session } from '@/server/session/session';
import { KEEP, readDiscovery, remembered } from './reads';

const ADMISSION_KINDS = /^(Validating|Mutating)(WebhookConfiguration|AdmissionPolicy)$/;

/**
 * Whether it is certain that no webhook or policy sees a CRD being written. The API server's answer then rests on the
 * CRD and on the one that it replaces, and on nothing else.
 */
export async function judgesCrdsAlone(session: Session): Promise<boolean> {
  const answer = await remembered(session, 'admission of CRDs', KEEP.briefly, async () => {
    const discovery = await readDiscovery(session);
    if (!discovery.known) return discovery;
    const types = discovery.value.types.filter(isAdmissionType);
    const lists = await Promise.all(types.map((type) => session.read(type)));
    return known(types.length > 0 && lists.every(({ status, items }) => status === 'ready' && !items.some(seesCrds)));
  });
  return answer.known && answer.value;
}

function isAdmissionType({ group, kind }: ResourceType): boolean {
  return group === RESOURCES.validatingWebhooks.group && ADMISSION_KINDS.test(kind);
}

function seesCrds(configuration: KubeObject): boolean {
  return [
    ...listAt(configuration, 'webhooks').flatMap((webhook) => listAt(webhook, 'rules')),
    ...listAt(configuration, 'spec', 'matchConstraints', 'resourceRules'),
  ].some((rule) => listAt(rule, 'apiGroups').some((group) => group === '*' || group === RESOURCES.crds.group));
}
