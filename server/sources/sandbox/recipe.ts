import type { PolicyRule } from '@/lib/base/kube/builtin';
import type { KubeObject } from '@/lib/base/kube/objects';
import type { InstallModeType } from '@/lib/base/kube/olm';
import type { ChannelEntry } from '@/lib/catalog/model';
import type { Requirement } from '@/lib/catalog/properties';

/** What a version changes. Every later version keeps the change. */
export interface Traits {
  modes?: InstallModeType[];
  clusterRules?: PolicyRule[];
  /** The CRD's versions; the last is stored. */
  apiVersions?: string[];
  /** Further string fields of the custom resource's spec. */
  fields?: string[];
  requiredFields?: string[];
  selectorKey?: string;
  requires?: Requirement[];
  minKubeVersion?: string;
  maxOpenShiftVersion?: string;
  imagePath?: string;
  ships?: KubeObject[];
}

/** An invented operator, in short. */
export interface Recipe {
  /** The package is `NAME-operator`, and its API group `NAME.example.com`. */
  name: string;
  kind: string;
  category: string;
  provider: string;
  capabilities?: string;
  summary: string;
  about?: string;
  /** A background colour, and a path to draw on a 24 by 24 grid. */
  icon: [colour: string, path: string];
  /** Oldest first. */
  versions: Record<string, Traits>;
  /** The first is the default. An entry replaces the one before it, unless it says otherwise. Names are versions here. */
  channels?: Record<string, (string | ChannelEntry)[]>;
  /** Messages, by channel or version. */
  deprecated?: Record<string, string>;
  suggestedNamespace?: string;
  annotations?: Record<string, string>;
}

export const packageNameOf = (name: string): string => `${name}-operator`;
export const csvNameOf = (name: string, version: string): string => `${packageNameOf(name)}.v${version}`;
export const groupOf = ({ name }: Recipe): string => `${name}.example.com`;
export const pluralOf = ({ kind }: Recipe): string => `${kind.toLowerCase()}s`;
