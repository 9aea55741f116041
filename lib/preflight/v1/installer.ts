import type { Fact } from '@/lib/base/check/fact';
import type { KubeObject } from '@/lib/base/kube/objects';
import type { Grant } from '../grants';
import type { InstallerRights } from './installer-rights';

/** On the account, roles and bindings that olmscope generated. Its value is the extension's name. */
export const INSTALLER_LABEL = 'olmscope/installer-for';

export function installerRoleName(extension: string): string {
  return `olmscope-installer-${extension}`;
}

/** The service account with which OLM v1 writes an extension's objects. */
export interface Installer {
  namespace: string;
  account: string;
  exists: Fact<boolean>;
  needs: Fact<InstallerRights>;
  missing: Fact<Grant[]>;
  /** The roles and bindings that olmscope made for this extension. */
  generated: KubeObject[];
}
