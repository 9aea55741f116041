import type { Subject } from '@/lib/base/check/finding';
import { linesOfField, type SourceDocument } from '@/lib/base/documents/document';
import { groupBy } from '@/lib/base/group-by';
import { listOf } from '@/lib/base/text/words';
import type { ManifestReader } from '@/lib/catalog/manifests';
import type { CatalogFinding, FilePlace } from '@/lib/catalog/model';
import { BUNDLE, CHANNEL, DEPRECATIONS, PACKAGE, PROPERTY_VALUES, type BundleBlob } from './blob-shapes';
import { checkBundleBlob, encodedObjectsOf } from './bundle-blob';
import type { CatalogBuilder } from './catalog-builder';
import { fileFault, type FileRule } from './file-fault';
import { conform, text, type Mismatch, type Shape } from './shape';

type Fields = Record<string, unknown>;

const TEMPLATE = /^olm\.(template\.|semver$|composite$)/;
const WRAP_IT = "List this file's blobs under entries, in one document with schema: olm.template.basic.";

/** The value of `schema`, in whatever case the key is written. */
export function blobSchemaOf(fields: Fields): unknown {
  return fields.schema ?? Object.entries(fields).find(([key]) => key.toLowerCase() === 'schema')?.[1];
}

/** Adds one document of a file-based catalog, with the findings of `opm`'s loading stage. */
export function addBlob(
  builder: CatalogBuilder,
  document: SourceDocument,
  place: FilePlace,
  readerOf?: (bundleName: string) => ManifestReader,
): void {
  const fields = document.value as Fields;
  const { findings } = builder.reading;
  const mismatches: Mismatch[] = [];
  const repeated = checkKeys(fields, mismatches);
  const read = <T>(shape: Shape<T>): T => shape([fields] as never, 0, mismatches);
  const schema = String(blobSchemaOf(fields));
  const about: Subject & FilePlace = { file: place.file, line: place.line };

  if (schema === 'olm.package') {
    const blob = read(PACKAGE);
    about.package = blob.name;
    builder.addPackage(blob, place);
  } else if (schema === 'olm.channel') {
    const blob = read(CHANNEL);
    about.package = blob.package;
    about.channel = blob.name;
    const lines = document.text.includes('\n') ? linesOfField(document, 'name') : undefined;
    builder.addChannel(blob, place, (name) => ({ file: place.file, line: lines?.get(name) ?? place.line }));
  } else if (schema === 'olm.bundle') {
    const blob = read(BUNDLE);
    about.package = blob.package;
    about.bundle = blob.name;
    if (blob.image && !blob.name && !blob.properties) {
      const message = `This is a template: it gives only the image ${blob.image}, with no name or version.`;
      return void findings.push(
        fileFault('unrendered-template', place, message, { severity: 'error', advice: WRAP_IT }),
      );
    }
    conformProperties(blob, mismatches);
    builder.addBundle(blob, place, encodedObjectsOf(blob).length > 0 ? readerOf?.(blob.name ?? '') : undefined);
    if (blob.package) for (const finding of checkBundleBlob(blob, about)) findings.push(finding);
  } else if (schema === 'olm.deprecations') {
    const blob = read(DEPRECATIONS);
    about.package = blob.package;
    builder.addDeprecations(blob, place);
  } else if (TEMPLATE.test(schema)) {
    const message = `This is a kind of template (${schema}) that olmscope does not render.`;
    findings.push(fileFault('unrendered-template', place, message));
  }

  for (const keys of repeated) {
    findings.push(fileFault('duplicate-key', about, `The keys ${listOf(keys)} differ only by case.`));
  }
  if (document.repeatedKeyLine) {
    const message = 'This key is given twice, and opm silently keeps the last value.';
    const advice = 'Remove one, or add the --- or the list dash that is missing between them.';
    findings.push(
      fileFault('duplicate-key', { ...about, line: document.repeatedKeyLine }, message, {
        severity: 'warning',
        advice,
      }),
    );
  }
  if (mismatches.length === 0) return;
  for (const finding of describeMismatches('invalid-type', mismatches, document, about)) findings.push(finding);
}

/** In any blob, `schema`, `package` and `name` must be text, and not even null. Returns keys that differ by case. */
function checkKeys(fields: Fields, mismatches: Mismatch[]): string[][] {
  const keys = Object.keys(fields);
  const folded = new Set<string>();
  for (const key of keys) {
    const name = key.toLowerCase();
    folded.add(name);
    if (typeof fields[key] === 'string' || !['schema', 'package', 'name'].includes(name)) continue;
    if (fields[key] === null) mismatches.push({ path: [key], expected: 'text' });
    conform(text, fields, key, mismatches);
  }
  if (folded.size === keys.length) return [];
  return [...groupBy(keys, (key) => key.toLowerCase()).values()].filter((same) => same.length > 1);
}

export function conformProperties({ properties = [] }: BundleBlob, mismatches: Mismatch[]): void {
  for (const property of properties) {
    const shape = PROPERTY_VALUES.get(property.type ?? '');
    const known = mismatches.length;
    if (shape && 'value' in property) conform(shape, property, 'value', mismatches);
    for (let index = known; index < mismatches.length; index++) mismatches[index]!.path[0] = property.type!;
  }
}

export function describeMismatches(
  rule: FileRule,
  mismatches: Mismatch[],
  document: SourceDocument,
  about: Subject & FilePlace,
): CatalogFinding[] {
  const lines = new Map<string, Map<string, number>>();
  return mismatches.map(({ path, expected, typed }) => {
    const field = /\w*$/.exec(path.findLast((step) => typeof step === 'string') ?? '')![0];
    if (!lines.has(field) && lines.size < 20) lines.set(field, linesOfField(document, field));
    const line = lines.get(field)?.get(typed ?? '') ?? about.line;
    const name = path.map((step) => (typeof step === 'number' ? `[${step}]` : `.${step}`)).join('');
    const lacksQuotes = expected === 'text' && typed !== undefined;
    const message = lacksQuotes
      ? `${name.slice(1)} is ${typed} without quotes, which opm does not read as text.`
      : `${name.slice(1)} must be ${expected}.`;
    return fileFault(rule, { ...about, line }, message, {
      advice: lacksQuotes ? `Write "${typed}".` : `Make it ${expected}.`,
      isLoss: about.channel !== undefined && path[0] === 'entries' && !lacksQuotes,
    });
  });
}
