import { isRecord, type Gvk } from '@/lib/base/kube/objects';

export interface Property {
  type: string;
  value: unknown;
}

export type Requirement =
  | { type: 'package'; packageName: string; versionRange: string }
  | ({ type: 'gvk' } & Gvk)
  | { type: 'label'; label: string }
  | { type: 'all' | 'any' | 'not'; constraints: Requirement[] }
  | { type: 'cel'; rule: string; failureMessage?: string }
  /** A constraint that cannot be read, which aborts any resolution that considers its bundle. */
  | { type: 'opaque'; text: string };

export interface BundleProperties {
  packageName?: string;
  version?: string;
  release?: string;
  provides: Gvk[];
  requires: Requirement[];
  labels?: string[];
  unselectable?: boolean;
  /** Those that no field above holds, such as `olm.maxOpenShiftVersion`. */
  otherProperties?: Property[];
}

/** A registry serves these apart from the properties, so the resolver never sees them. */
const MANIFEST_PROPERTIES = ['olm.bundle.object', 'olm.csv.metadata'];

const MAX_CONSTRAINT_DEPTH = 32;

const text = (value: unknown): string => (typeof value === 'string' ? value : '');

/** What the resolver reads from a bundle's properties. Malformed values are lint's business, and read as empty here. */
export function readProperties(properties: Property[]): BundleProperties {
  const facts: BundleProperties = { provides: [], requires: [] };
  for (const { type, value } of properties) {
    const fields = isRecord(value) ? value : {};
    if (type === 'olm.gvk') facts.provides.push(readGvk(fields));
    else if (type === 'olm.gvk.required') facts.requires.push({ type: 'gvk', ...readGvk(fields) });
    else if (type === 'olm.package.required') facts.requires.push(readPackageRequirement(fields));
    else if (type === 'olm.label.required') facts.requires.push({ type: 'label', label: text(fields.label) });
    else if (type === 'olm.constraint') facts.requires.push(readConstraint(fields, 0));
    else if (type === 'olm.label') (facts.labels ??= []).push(text(fields.label));
    else if (type === 'olm.deprecated') facts.unselectable = true;
    else if (type === 'olm.package') {
      facts.packageName = text(fields.packageName);
      facts.version = text(fields.version);
      if (text(fields.release)) facts.release = text(fields.release);
    } else if (!MANIFEST_PROPERTIES.includes(type)) (facts.otherProperties ??= []).push({ type, value });
  }
  return facts;
}

/** The properties that read back as these facts. */
export function writeProperties(facts: Partial<BundleProperties>): Property[] {
  const { packageName, version, release, provides = [], requires = [], labels = [], otherProperties = [] } = facts;
  return [
    ...(packageName ? [{ type: 'olm.package', value: { packageName, version, ...(release && { release }) } }] : []),
    ...provides.map((value) => ({ type: 'olm.gvk', value })),
    ...requires.map(requirementProperty),
    ...labels.map((label) => ({ type: 'olm.label', value: { label } })),
    ...(facts.unselectable ? [{ type: 'olm.deprecated', value: {} }] : []),
    ...otherProperties,
  ];
}

function requirementProperty(requirement: Requirement): Property {
  const { type, ...value } = requirement;
  const isSimple = type === 'package' || type === 'gvk' || type === 'label';
  return isSimple
    ? { type: `olm.${type}.required`, value }
    : { type: 'olm.constraint', value: constraintOf(requirement) };
}

function constraintOf(requirement: Requirement): object {
  if ('constraints' in requirement)
    return { [requirement.type]: { constraints: requirement.constraints.map(constraintOf) } };
  if (requirement.type === 'opaque') return {};
  if (requirement.type === 'cel') {
    const { rule, failureMessage } = requirement;
    return { cel: { rule }, ...(failureMessage && { failureMessage }) };
  }
  const { type, ...value } = requirement;
  return { [type]: value };
}

/** Reads the `{"properties": […]}` text that OLM keeps on CSVs and in plans. */
export function readPropertiesText(json: string | undefined): BundleProperties | undefined {
  if (!json) return undefined;
  try {
    const { properties } = JSON.parse(json);
    return readProperties(properties.filter(isRecord));
  } catch {
    return undefined;
  }
}

function readGvk(fields: Record<string, unknown>): Gvk {
  return { group: text(fields.group), version: text(fields.version), kind: text(fields.kind) };
}

function readPackageRequirement(fields: Record<string, unknown>): Requirement {
  return { type: 'package', packageName: text(fields.packageName), versionRange: text(fields.versionRange) };
}

function readConstraint(fields: unknown, depth: number): Requirement {
  if (isRecord(fields) && depth <= MAX_CONSTRAINT_DEPTH) {
    if (isRecord(fields.gvk)) return { type: 'gvk', ...readGvk(fields.gvk) };
    if (isRecord(fields.package)) return readPackageRequirement(fields.package);
    if (isRecord(fields.cel)) {
      const failureMessage = text(fields.failureMessage);
      return { type: 'cel', rule: text(fields.cel.rule), ...(failureMessage && { failureMessage }) };
    }
    for (const type of ['all', 'any', 'not'] as const) {
      const compound = fields[type];
      if (!isRecord(compound) || !Array.isArray(compound.constraints)) continue;
      return { type, constraints: compound.constraints.map((inner) => readConstraint(inner, depth + 1)) };
    }
  }
  return { type: 'opaque', text: 'an olm.constraint that cannot be read' };
}
