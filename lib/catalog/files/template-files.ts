import { lineCounter, linesOfField, type SourceDocument } from '@/lib/base/documents/document';
import { isRecord } from '@/lib/base/kube/objects';
import { listOf } from '@/lib/base/text/words';
import type { CatalogFinding, FilePlace } from '@/lib/catalog/model';
import { TIERS, type ChannelKind, type Tier } from '@/lib/catalog/templates/semver-channels';
import { describeMismatches, blobSchemaOf } from './blobs';
import { fileFault } from './file-fault';
import { anything, conform, bool, list, struct, text, type Mismatch } from './shape';

/** A bundle as a template names it. */
export interface TemplateImage {
  image: string;
  /** `opm alpha convert-template` leaves the bundle's name beside its image. */
  name?: string;
  tier?: Tier;
  /** In a substitutes template, the bundle that it stands in for. */
  base?: string;
  place: FilePlace;
}

export interface TemplateFile {
  path: string;
  place: FilePlace;
  images: TemplateImage[];
  /** What keeps opm from rendering it. */
  faults: CatalogFinding[];
  /** The packages among its entries, and its entries other than images. */
  packages: string[];
  blobs: SourceDocument[];
  /** A semver template's kinds of channel, the preferred one first. */
  channelKinds?: ChannelKind[];
}

/** Each minor's top patch skips all below it, so the edges grow with the square of this. */
const MAX_SEMVER_BUNDLES = 3000;

const WITH_ENTRIES = struct({ entries: list(anything) });
const WITH_SUBSTITUTIONS = struct({ substitutions: list(struct({ name: text, base: text })) });
const ENTRY = struct({
  name: text,
  image: text,
  package: text,
  properties: list(anything),
  relatedImages: list(anything),
});
const TIER = struct({ bundles: list(struct({ image: text })) });
const SEMVER_FIELDS = {
  schema: text,
  generateMajorChannels: bool,
  generateMinorChannels: bool,
  defaultChannelTypePreference: text,
  candidate: TIER,
  fast: TIER,
  stable: TIER,
};

const READERS = new Map([
  ['olm.template.basic', readBasic],
  ['olm.template.substitutes', readSubstitutes],
  ['olm.semver', readSemver],
]);

export const isRenderable = (schema: unknown): boolean => READERS.has(schema as string);

/** A fault that leaves nothing true to draw. */
export function templateFault(place: FilePlace, summary: string, advice: string): CatalogFinding {
  return fileFault('invalid-template', place, summary, { advice, isLoss: true });
}

export function readTemplate(path: string, document: SourceDocument, place: FilePlace): TemplateFile {
  const template: TemplateFile = { path, place, images: [], faults: [], packages: [], blobs: [] };
  const mismatches: Mismatch[] = [];
  READERS.get(blobSchemaOf(document.value as Record<string, unknown>) as string)!(template, document, mismatches);
  for (const mismatch of mismatches) mismatch.path.shift();
  for (const finding of describeMismatches('invalid-template', mismatches, document, place))
    template.faults.push({ ...finding, isLoss: true });
  if (template.faults.length === 0 && template.images.length + template.blobs.length === 0) {
    const advice = template.channelKinds
      ? 'List images under Stable, Fast or Candidate, as Bundles.'
      : 'List its blobs under entries.';
    template.faults.push(templateFault(place, 'This template is empty.', advice));
  }
  return template;
}

/** Each entry that has a schema, and the packages among them. */
function* readEntries(
  template: TemplateFile,
  document: SourceDocument,
  mismatches: Mismatch[],
): Generator<{ entry: SourceDocument; place: FilePlace; bundle?: ReturnType<typeof ENTRY> }> {
  const { entries = [] } = conform(WITH_ENTRIES, document, 'value', mismatches);
  for (const entry of entryDocuments(document, entries)) {
    const place = { file: template.place.file, line: entry.line };
    const schema = isRecord(entry.value) && blobSchemaOf(entry.value);
    if (!schema) {
      const advice = 'Give it schema: olm.package, olm.channel, olm.bundle or olm.deprecations.';
      template.faults.push(templateFault(place, 'This entry has no schema.', advice));
      continue;
    }
    // A copy, so that a name of the wrong type is still there to be reported with its blob.
    const fields = conform(ENTRY, [{ ...(entry.value as object) }], 0, []);
    if (schema === 'olm.package' && fields.name) template.packages.push(fields.name);
    yield { entry, place, bundle: schema === 'olm.bundle' ? fields : undefined };
  }
}

/** Mirrors `isBundleTemplate`. What opm refuses there can still be drawn. */
function readBasic(template: TemplateFile, document: SourceDocument, mismatches: Mismatch[]): void {
  for (const { entry, place, bundle } of readEntries(template, document, mismatches)) {
    const { name, image, properties } = bundle ?? {};
    if (image && !(name && properties?.length)) template.images.push({ image, name, place });
    else template.blobs.push(entry);
    if (!bundle) continue;
    const spare = (['package', 'properties', 'relatedImages'] as const).filter((field) => bundle[field]?.length);
    if (image && spare.length === 0) continue;
    const summary = image
      ? `This olm.bundle has ${listOf(spare)} beside its image, which opm refuses in a basic template.`
      : 'This olm.bundle has no image, which opm refuses in a basic template.';
    const advice = 'Give it only schema and image. opm reads the rest from the image.';
    template.faults.push(fileFault('invalid-template', place, summary, { advice }));
  }
}

/** Its entries are a whole catalog, and only its substitutes are named by image. */
function readSubstitutes(template: TemplateFile, document: SourceDocument, mismatches: Mismatch[]): void {
  for (const { entry, place, bundle } of readEntries(template, document, mismatches)) {
    if (bundle && !bundle.name && !bundle.properties?.length) {
      const summary = 'This olm.bundle has only an image, and opm wants whole bundles in a substitutes template.';
      template.faults.push(templateFault(place, summary, 'Put the output of opm render for that image in its place.'));
    } else template.blobs.push(entry);
  }
  const { substitutions = [] } = conform(WITH_SUBSTITUTIONS, document, 'value', mismatches);
  const lines = linesOfField(document, 'name');
  const [images, bases] = [new Set<string>(), new Set<string>()];
  for (const { name: image = '', base = '' } of substitutions) {
    const place = { file: template.place.file, line: lines.get(image) ?? template.place.line };
    const repeated = bases.has(base) ? base : images.has(image) && image;
    if (!image || !base || image === base) {
      const advice = "Set name to the new bundle's image, and base to the name of the bundle that it stands in for.";
      template.faults.push(templateFault(place, 'A substitution needs a name and a base that differ.', advice));
    } else if (repeated) {
      const advice = 'Keep one. For a later rebuild, make the earlier one its base.';
      template.faults.push(templateFault(place, `${repeated} is in two substitutions.`, advice));
    } else template.images.push({ image, base, place });
    images.add(image);
    bases.add(base);
  }
}

/** Gives each entry its own text and line, where the list is laid out as YAML or JSON usually is. */
function entryDocuments({ text, line }: SourceDocument, entries: unknown[]): SourceDocument[] {
  const first = /^( *)(?:-\s|(?<= )\{)/m.exec(text);
  const opening = first && new RegExp(`^${first[1]}${first[0].endsWith('{') ? '\\{' : '-\\s'}`, 'gm');
  const starts = opening ? [...text.matchAll(opening)].map(({ index }) => index) : [];
  if (starts.length !== entries.length) return entries.map((value) => ({ value, text: '', line }));
  const lineAt = lineCounter(text, line);
  return starts.map((start, at) => ({
    value: entries[at],
    text: text.slice(start, starts[at + 1]),
    line: lineAt(start),
  }));
}

function readSemver(template: TemplateFile, document: SourceDocument, mismatches: Mismatch[]): void {
  const { place } = template;
  const fault = (summary: string, advice: string): void =>
    void template.faults.push(templateFault(place, summary, advice));
  const refuseUnknown = (fields: object, known: string[]): void => {
    const unknown = Object.keys(fields).filter(
      (key) => !known.some((name) => name.toLowerCase() === key.toLowerCase()),
    );
    if (unknown.length > 0)
      fault(`opm refuses the unknown key ${listOf(unknown)}.`, `The keys at that level are ${listOf(known, 9)}.`);
  };
  const fields = conform(struct(SEMVER_FIELDS), document, 'value', mismatches);
  refuseUnknown(fields, Object.keys(SEMVER_FIELDS));
  if (document.repeatedKeyLine)
    fault(`The key on line ${document.repeatedKeyLine} is given twice, which opm refuses.`, 'Merge the two.');

  const lines = linesOfField(document, 'image');
  for (const tier of TIERS) {
    refuseUnknown(fields[tier] ?? {}, ['bundles']);
    for (const bundle of fields[tier]?.bundles ?? []) {
      const { image } = bundle;
      refuseUnknown(bundle, ['image']);
      if (image)
        template.images.push({ image, tier, place: { file: place.file, line: lines.get(image) ?? place.line } });
      else if (mismatches.length === 0)
        fault(`A bundle under ${tier} has no image.`, 'Write it as - Image: REFERENCE.');
    }
  }
  if (template.images.length > MAX_SEMVER_BUNDLES) {
    fault(
      `This template is over the limit of ${MAX_SEMVER_BUNDLES.toLocaleString('en')} bundles.`,
      'Render it with opm, and give olmscope the result.',
    );
  }

  const {
    generateMajorChannels: major,
    generateMinorChannels: minor,
    defaultChannelTypePreference: preferred,
  } = fields;
  const kinds: ChannelKind[] = major ? (minor ? ['minor', 'major'] : ['major']) : ['minor'];
  if (preferred && !kinds.includes(preferred as ChannelKind)) {
    fault(
      `DefaultChannelTypePreference is ${preferred}, but no such channels are generated.`,
      `Set it to ${kinds.join(' or ')}, or remove it.`,
    );
  }
  template.channelKinds = preferred === 'major' ? kinds.reverse() : kinds;
}
