import { typedText } from '@/lib/base/documents/parse';
import { anything, base64, bool, integer, list, struct, text, textMap, type Shape } from './shape';

// The Go types of operator-registry's `declcfg` and `property` packages, as far as decoding can fail on them.

export const PROPERTY_LIST = list(struct({ type: text, value: anything }));
export const ICON = struct({ base64data: base64, mediatype: text });
export const RELATED_IMAGES = list(struct({ name: text, image: text }));

export const PACKAGE = struct({
  name: text,
  defaultChannel: text,
  description: text,
  icon: ICON,
  properties: PROPERTY_LIST,
});

export const CHANNEL = struct({
  package: text,
  name: text,
  entries: list(struct({ name: text, replaces: text, skips: list(text), skipRange: text })),
  properties: PROPERTY_LIST,
});

export const BUNDLE = struct({
  package: text,
  name: text,
  image: text,
  properties: PROPERTY_LIST,
  relatedImages: RELATED_IMAGES,
});

export const DEPRECATIONS = struct({
  package: text,
  entries: list(struct({ reference: struct({ schema: text, name: text }), message: text })),
});

export type PackageBlob = ReturnType<typeof PACKAGE>;
export type ChannelBlob = ReturnType<typeof CHANNEL>;
export type BundleBlob = ReturnType<typeof BUNDLE>;
export type DeprecationsBlob = ReturnType<typeof DEPRECATIONS>;

const GVK = struct({ group: text, version: text, kind: text });
const LINK = struct({ name: text, url: text });
const DESCRIPTORS = list(struct({ path: text, displayName: text, description: text, 'x-descriptors': list(text) }));
const API_FIELDS = {
  name: text,
  version: text,
  kind: text,
  displayName: text,
  description: text,
  resources: list(struct({ name: text, kind: text, version: text })),
  specDescriptors: DESCRIPTORS,
  statusDescriptors: DESCRIPTORS,
  actionDescriptors: DESCRIPTORS,
};
const CRD_LIST = list(struct(API_FIELDS));
const SERVICE_LIST = list(struct({ ...API_FIELDS, group: text, deploymentName: text, containerPort: integer }));

export const CRDS = struct({ owned: CRD_LIST, required: CRD_LIST });
export const API_SERVICES = struct({ owned: SERVICE_LIST, required: SERVICE_LIST });

/** What a CSV's spec and `olm.csv.metadata` name alike. */
export const SUMMARY_FIELDS = {
  displayName: text,
  description: text,
  provider: LINK,
  keywords: list(text),
  links: list(LINK),
  maintainers: list(struct({ name: text, email: text })),
  maturity: text,
  minKubeVersion: text,
  installModes: list(struct({ type: text, supported: bool })),
  nativeAPIs: list(GVK),
};

export const CSV_METADATA = struct({
  ...SUMMARY_FIELDS,
  annotations: textMap,
  labels: textMap,
  crdDescriptions: CRDS,
  apiServiceDefinitions: API_SERVICES,
});

export const PROPERTY_VALUES = new Map<string, Shape<unknown>>([
  ['olm.package', struct({ packageName: text, version: text, release: text })],
  ['olm.package.required', struct({ packageName: text, versionRange: text })],
  ['olm.gvk', GVK],
  ['olm.gvk.required', GVK],
  ['olm.bundle.object', struct({ data: base64 })],
  ['olm.csv.metadata', CSV_METADATA],
  // Read as text, since authors write it as a bare number too, and 4.10 is not 4.1.
  ['olm.maxOpenShiftVersion', (parent, key) => typedText(parent, key) ?? parent[key]],
  ['olm.channel', struct({ channelName: text, priority: integer })],
]);
