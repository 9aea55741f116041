import { groupBy } from '@/lib/base/group-by';
import { countOf, listOf } from '@/lib/base/text/words';
import { parseVersion } from '@/lib/base/versions/version';
import { versionInName } from '@/lib/catalog/labels';
import { findPackage, type Catalog, type CatalogFinding, type FilePlace } from '@/lib/catalog/model';
import { linkingOf, semverChannels } from '@/lib/catalog/templates/semver-channels';
import { isLaterBuild, substitute } from '@/lib/catalog/templates/substitutes';
import { addBlob } from './blobs';
import { CatalogBuilder } from './catalog-builder';
import { fileFault } from './file-fault';
import {
  findNamedBundle,
  findTemplateBundles,
  versionOfImage,
  type BundleSources,
  type TemplateBundle,
} from './template-bundles';
import { templateFault, type TemplateFile, type TemplateImage } from './template-files';

type Listed = TemplateBundle & TemplateImage;
type Missing = TemplateImage & { reason: string };

interface Rendering {
  builder: CatalogBuilder;
  template: TemplateFile;
  packages: string[];
  sources: BundleSources;
  listed: Listed[];
  missing: Missing[];
  report(fault: CatalogFinding): void;
}

/**
 * Adds what `opm alpha render-template` would print, and resolves with the names of its packages. A bundle that is not
 * found is reported, and the rest is added. With none found, there is nothing to add.
 */
export async function renderTemplate(
  builder: CatalogBuilder,
  template: TemplateFile,
  packages: string[],
  given: BundleSources,
  release: string | undefined,
): Promise<string[]> {
  const report = (fault: CatalogFinding): void =>
    void builder.reading.findings.push({ ...fault, subject: { package: packages[0], ...fault.subject } });
  template.faults.forEach(report);
  if (template.faults.some(({ isLoss }) => isLoss)) return [];

  const { results, catalogs } = await findTemplateBundles(template, packages, given, release);
  const listed: Listed[] = [];
  const missing = new Map<string, Missing>();
  for (const wanted of template.images) {
    const result = results.get(wanted.image)!;
    if (typeof result !== 'string') listed.push({ ...wanted, ...result });
    else if (!missing.has(wanted.image)) missing.set(wanted.image, { ...wanted, reason: result });
  }
  const sources = { ...given, others: catalogs };
  const rendering = { builder, template, packages, sources, listed, missing: [...missing.values()], report };
  if (template.channelKinds) return renderSemver(rendering);
  return template.images.some(({ base }) => base) ? renderSubstitutes(rendering) : renderBasic(rendering);
}

function notFound(place: FilePlace, bundle: string, outcome: string, reason: string): CatalogFinding {
  return fileFault('template-bundle-not-found', place, `The bundle ${bundle} was not found${outcome}. ${reason}`, {
    isLoss: true,
    isAbsence: true,
    flagAdvice: 'Name a catalog or folder with --with, or allow its image with --pull.',
  });
}

function reportMissing({ missing, report }: Rendering, outcome = ''): void {
  for (const { place, image, reason } of missing) report(notFound(place, image, outcome, reason));
}

function addBlobs({ builder, template }: Rendering): void {
  for (const blob of template.blobs) addBlob(builder, blob, { file: template.place.file, line: blob.line });
}

function addBundles(builder: CatalogBuilder, listed: Listed[]): void {
  for (const { packageName, bundle, icon, manifests, image, place } of listed) {
    const related = (bundle.relatedImages ?? []).filter((other) => other !== bundle.image && other !== image);
    builder.addReadBundle(
      packageName,
      { bundle: { ...bundle, image, relatedImages: [image, ...related] }, icon, manifests },
      place,
    );
  }
}

/** Its channels name every bundle, so the edges are known even where an image tells nothing. */
function renderBasic(rendering: Rendering): string[] {
  const { builder, template, packages, sources, listed, missing, report } = rendering;
  // A tag with a version names its folder. If that is absent, the tag may be mistyped, and a name must not hide that.
  const [opaque = [], telling = []] = [true, false].map((wanted) =>
    missing.filter(({ image }) => (!sources.pull && !parseVersion(versionOfImage(image))) === wanted),
  );
  const open = (missing.length > 0 ? entriesWithoutBundle(rendering) : []).map((entry) => {
    const isMeant = ({ name, image }: Missing): boolean =>
      name ? name === entry.name : versionOfImage(image) === versionInName(entry.name);
    const wanted = telling.find(isMeant);
    const found = !wanted && opaque.length > 0 ? findNamedBundle(entry.packageName, entry.name, sources) : undefined;
    return { ...entry, wanted, found };
  });
  const unread = open.filter(({ found }) => !found);
  if (missing.length > 0 && listed.length === 0 && unread.length === open.length) {
    reportMissing(rendering);
    return [];
  }

  addBlobs(rendering);
  addBundles(builder, listed);
  const { place } = missing[0] ?? template;
  for (const { packageName, name, wanted, found } of open) {
    const bundle = { name, version: versionInName(name) ?? '', image: wanted?.image, provides: [], requires: [] };
    builder.addReadBundle(packageName, found ?? { bundle: { ...bundle, isUnread: true } }, wanted?.place ?? place);
  }

  const outcome = ', so only its name and edges are drawn';
  reportMissing({ ...rendering, missing: telling }, outcome);
  const images = listOf(
    opaque.map(({ image }) => image),
    2,
  );
  for (const { name } of opaque.length > 0 ? unread.filter(({ wanted }) => !wanted) : []) {
    const reason = `No folder has that name, and no rendered catalog at hand holds ${images}.`;
    report(notFound(opaque[0]!.place, name, outcome, reason));
  }
  if (unread.length < open.length) {
    const summary = `The template gives ${countOf(opaque.length, 'image')} with no version in the tag, so ${countOf(open.length - unread.length, 'bundle is', 'bundles are')} taken by the names in its channels. Which image is which was not checked.`;
    report(
      fileFault('bundles-matched-by-name', opaque[0]!.place, summary, {
        flagAdvice: 'Name it with --with, or allow the images with --pull.',
      }),
    );
  }
  if (missing.length > 0 && missing.length !== open.length)
    report(
      miscount(
        place,
        missing,
        open.map(({ name }) => name),
      ),
    );
  return packages;
}

function entriesWithoutBundle({ template, listed }: Rendering): { packageName: string; name: string }[] {
  // Read apart, so that the catalog stays empty if no bundle turns up.
  const scratch = new CatalogBuilder(false);
  for (const blob of structuredClone(template.blobs)) addBlob(scratch, blob, template.place);
  addBundles(scratch, listed);
  return template.packages.flatMap((packageName) => {
    const entries = scratch.contentsOf(packageName).channels.flatMap((channel) => channel.entries);
    const names = [...new Set(entries.map(({ name }) => name))];
    return names.filter((name) => !scratch.has(packageName, name)).map((name) => ({ packageName, name }));
  });
}

/** Each image is one bundle, and each bundle must be in a channel. That can be counted without knowing which is which. */
function miscount(place: FilePlace, missing: Missing[], names: string[]): CatalogFinding {
  const images = listOf(
    missing.map(({ image }) => image),
    2,
  );
  if (missing.length > names.length) {
    const summary = `Of ${images}, ${countOf(missing.length - names.length, 'image is', 'images are')} in no channel, or listed twice under different references.`;
    return fileFault('invalid-template', place, summary, {
      advice: 'Add each bundle to a channel, or remove its image.',
    });
  }
  const summary = `The channels name ${listOf(names)}, and the template has only ${countOf(missing.length, 'image')} left for those ${names.length}.`;
  return fileFault('missing-bundle', place, summary, { advice: 'Add an olm.bundle with the image of each entry.' });
}

/** Mirrors `processSubstitution`. A substitution that cannot be made is left out. */
function renderSubstitutes(rendering: Rendering): string[] {
  const { builder, packages, listed, missing, report } = rendering;
  addBlobs(rendering);
  reportMissing(rendering, ', so the graph is drawn without it');
  for (const each of listed) {
    const { packageName, bundle, base: name, place } = each;
    const { channels, bundles } = builder.contentsOf(packageName);
    const base = bundles.find((other) => other.name === name);
    if (!base && missing.length > 0) {
      report(notFound(place, name!, `, so ${bundle.name} does not take its place`, 'It may be an earlier substitute.'));
    } else if (!base) {
      const advice = 'Set base to the name of a bundle among the entries, or of an earlier substitute.';
      report(templateFault(place, `The base ${name} is no bundle of ${packageName}.`, advice));
    } else if (!isLaterBuild(bundle, base)) {
      const summary = `${bundle.name} cannot stand in for ${name}, since neither its version nor its release is higher.`;
      report(templateFault(place, summary, "Raise its CSV's spec.release or spec.version."));
    } else {
      for (const channel of channels) channel.entries = substitute(channel.entries, base.name, bundle.name);
      addBundles(builder, [each]);
    }
  }
  return packages;
}

function renderSemver(rendering: Rendering): string[] {
  const { builder, template, sources, listed, report } = rendering;
  reportMissing(rendering, listed.length > 0 ? ', so the graph is drawn as if the template did not list it' : '');
  if (listed.length === 0) return [];
  const faults = [...semverFaults(listed)];
  faults.forEach(report);
  if (faults.length > 0) return [];

  const { place, channelKinds } = template;
  const { packageName } = listed[0]!;
  const linking = publishedLinking(sources.others, packageName);
  if (linking === 'stepwise') {
    const summary = `${packageName} is linked as the opm that rendered its published catalog does it: a minor's top patch skips no earlier minor's lower versions, and minor channels are not linked to each other. Other releases of opm add those edges.`;
    report(fileFault('stepwise-template', { package: packageName, ...place }, summary));
  }
  const versioned = listed.map(({ tier, bundle }) => ({
    tier: tier!,
    name: bundle.name,
    version: parseVersion(bundle.version)!,
  }));
  const tiers = groupBy(versioned, ({ tier }) => tier);
  const { channels, defaultChannel } = semverChannels(tiers, channelKinds!, linking ?? 'cumulative');
  const places = new Map(listed.map((each) => [each.bundle.name, each.place]));
  builder.addPackage({ name: packageName, defaultChannel }, place);
  for (const channel of channels)
    builder.addChannel({ package: packageName, ...channel }, place, (name) => places.get(name));
  addBundles(builder, [...new Map(listed.map((each) => [each.image, each])).values()]);
  return [packageName];
}

function publishedLinking(catalogs: Catalog[], packageName: string): ReturnType<typeof linkingOf> {
  return catalogs
    .flatMap((catalog) => findPackage(catalog, packageName) ?? [])
    .map(linkingOf)
    .find(Boolean);
}

function* semverFaults(listed: Listed[]): Generator<CatalogFinding> {
  const { packageName } = listed[0]!;
  for (const { packageName: other, bundle, image, place } of listed) {
    if (other !== packageName) {
      const summary = `${image} is a bundle of ${other}, but this template's first bundle is of ${packageName}.`;
      yield templateFault(place, summary, 'Give each package a template of its own.');
    } else if (!parseVersion(bundle.version)) {
      const summary = `The version of ${image}, "${bundle.version}", is not strict SemVer.`;
      yield templateFault(place, summary, "Write MAJOR.MINOR.PATCH as its CSV's spec.version.");
    }
  }
  for (const same of groupBy(listed, ({ tier, bundle }) => `${tier} ${bundle.version.replace(/\+.*/, '')}`).values()) {
    if (same.length === 1) continue;
    const summary = `Under ${same[0]!.tier}, ${listOf(same.map(({ image }) => image))} have the same version but for build metadata, so opm cannot order them.`;
    yield templateFault(same[1]!.place, summary, 'Keep one of them.');
  }
}
