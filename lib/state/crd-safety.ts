import type { ClusterExtension } from '@/lib/base/kube/olm-v1';
import { ANNOTATIONS } from './annotations';

/** The version for which a repair turned OLM v1's CRD safety check off, if it did not get to turn it on again. */
export function crdSafetyOffFor({ metadata }: ClusterExtension): string | undefined {
  return metadata.annotations?.[ANNOTATIONS.crdSafetyOffFor];
}

/** With a version, whether it is off when olmscope asks for that one: a repair's exception covers no other. */
export function isCrdSafetyOff(extension: ClusterExtension, version?: string): boolean {
  const isCovered = version === undefined || (crdSafetyOffFor(extension) ?? version) === version;
  return extension.spec?.install?.preflight?.crdUpgradeSafety?.enforcement === 'None' && isCovered;
}
