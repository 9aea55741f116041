import { jsonItemsIn } from '@/lib/base/documents/document';
import { isRecord } from '@/lib/base/kube/objects';
import { listOf } from '@/lib/base/text/words';
import { compareOpenShift, formatRelease, type Release } from '@/lib/base/versions/releases';
import type { Bundle } from '@/lib/catalog/model';
import { PROPERTIES } from './csv';
import type { Generation } from './operator';

const MAX_OPENSHIFT = 'olm.maxOpenShiftVersion';

/** The values that a CSV's annotations give: those that OLM recorded, or else its author's. */
export function maximaInAnnotations(annotations: Record<string, string> | undefined): string[] {
  const recorded = maximaInText(annotations?.[PROPERTIES]);
  return recorded.length > 0 ? recorded : maximaInText(annotations?.['olm.properties']);
}

/** OLM v0 takes a value that is given twice for one. For an extension, OpenShift counts each that the bundle has. */
export function maximaOfBundle({ otherProperties = [], csv }: Bundle, generation: Generation = 'v0'): string[] {
  const declared = otherProperties.filter(({ type }) => type === MAX_OPENSHIFT).map(({ value }) => textOf(value));
  const annotated = maximaInAnnotations(csv?.annotations);
  if (generation === 'v1') return annotated.length > declared.length ? annotated : declared;
  return declared.length > 0 ? [...new Set(declared)] : annotated;
}

/** OLM takes the value as it is written, so a bare 4.10 is quoted before JSON can turn it into 4.1. */
function maximaInText(json: unknown): string[] {
  if (typeof json !== 'string' || !json.includes(MAX_OPENSHIFT)) return [];
  return jsonItemsIn(json.replace(/("value"\s*:\s*)(\d[\d.]*)/g, '$1"$2"'))
    .flatMap((item) => (isRecord(item) && Array.isArray(item.properties) ? item.properties : [item]))
    .flatMap((property) => (isRecord(property) && property.type === MAX_OPENSHIFT ? [textOf(property.value)] : []));
}

/** A bare number that came over gRPC has lost its last zero. The property is younger than 4.1 and 4.2, so those mean 4.10 and 4.20. */
function textOf(value: unknown): string {
  if (value === 4.1 || value === 4.2) return `${value}0`;
  return typeof value === 'string' ? value.replace(/^"|"$/g, '') : String(JSON.stringify(value));
}

/** OLM v0 also takes a leading `v` and a patch of 0. For an extension, OpenShift takes neither. */
const SYNTAX = { v0: /^v?(\d+)(?:\.(\d+)(?:\.0+(?:\+[\w.-]+)?)?)?$/, v1: /^(\d+)\.(\d+)$/ };

/** Why OpenShift refuses the upgrade, as OLM's `incompatibleOperators`: a value that it cannot use blocks every one. */
export function maximumAgainst(maxima: string[], target: Release, generation: Generation): string | undefined {
  if (maxima.length === 0) return undefined;
  if (maxima.length > 1)
    return `declares ${MAX_OPENSHIFT} more than once (${listOf(maxima)}), for which OpenShift blocks every minor upgrade`;
  const [, major, minor = '0'] = SYNTAX[generation].exec(maxima[0]!.trim()) ?? [];
  if (major === undefined)
    return `declares ${MAX_OPENSHIFT} as "${maxima[0]}". That is not MAJOR.MINOR, for which OpenShift blocks every minor upgrade`;
  const maximum: Release = [Number(major), Number(minor)];
  return compareOpenShift(maximum, target) < 0
    ? `supports OpenShift only up to ${formatRelease(maximum)} (${MAX_OPENSHIFT})`
    : undefined;
}
