import { createHash } from 'node:crypto';
import type { KubeObject } from '@/lib/base/kube/objects';
import type { ClusterExtension } from '@/lib/base/kube/olm-v1';
import { RESOURCES } from '@/lib/base/kube/resources';
import { appliedObjects, csvIn, type AppliedObject } from '@/lib/preflight/v1/applied-objects';
import { adoptionMarks, INSTALLED_BY_V1, OWNER_NAME_LABEL, RELEASE_SECRETS } from '@/lib/state/extension-objects';
import { grantedAccountsOf } from './bundle-rbac';
import { manifest, ownerReferencesTo } from './ownership';

export const V1_NAMESPACE = 'olmv1-system';

export interface RenderedObject extends AppliedObject {
  object: KubeObject;
}

const sha224 = (text: string): string => createHash('sha224').update(text).digest('hex');

/** The objects that OLM v1 writes for a bundle. It leaves webhooks out, which no invented operator has. */
export function renderBundle(extension: ClusterExtension, bundle: KubeObject[]): RenderedObject[] {
  const owner = extension.metadata.name;
  const home = extension.spec?.namespace ?? '';
  const csv = csvIn(bundle)!;
  const marks = adoptionMarks(owner, home);
  const labels = { ...marks.labels, ...INSTALLED_BY_V1.matchLabels, [OWNER_NAME_LABEL]: owner };
  const bodyOf = ({ type, name, rules, roleRef }: AppliedObject): object => {
    const { apiVersion, kind, metadata, ...shipped } =
      bundle.find((each) => each.kind === type.kind && each.metadata.name === name) ?? {};
    if (kind) return shipped;
    if (rules) return { rules };
    if (roleRef) {
      const subjects = grantedAccountsOf(csv).map((account) => ({
        kind: 'ServiceAccount',
        name: account,
        namespace: home,
      }));
      return { roleRef: { apiGroup: RESOURCES.roles.group, ...roleRef }, subjects };
    }
    if (type !== RESOURCES.deployments) return {};
    const { spec } = csv.spec!.install!.spec!.deployments!.find((each) => each.name === name)!;
    const annotations = { ...csv.metadata.annotations, 'olm.targetNamespaces': '' };
    return {
      spec: { ...spec, template: { ...spec?.template, metadata: { ...spec?.template?.metadata, annotations } } },
    };
  };
  return appliedObjects(bundle, { namespace: home, usesCertManager: false, sha224 }).map((applied) => {
    const { type, name, namespace } = applied;
    const metadata = {
      name,
      namespace,
      labels,
      annotations: marks.annotations,
      ownerReferences: ownerReferencesTo(extension, true),
    };
    return { ...applied, object: manifest(type, metadata, bodyOf(applied)) };
  });
}

/** Where Helm records what it installed. The real one has a Secret for each revision. */
export function releaseSecret(extension: ClusterExtension): KubeObject {
  const name = `sh.helm.release.v1.${extension.metadata.name}.v1`;
  const labels = { ...RELEASE_SECRETS.matchLabels, type: 'index', name: extension.metadata.name, key: name };
  const metadata = { name, namespace: V1_NAMESPACE, labels, ownerReferences: ownerReferencesTo(extension, true) };
  return manifest(RESOURCES.secrets, metadata, { type: 'operatorframework.io/index.v1' });
}
