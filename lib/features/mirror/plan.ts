import { isError } from '@/lib/base/check/finding';
import { Failure } from '@/lib/base/errors';
import { groupBy } from '@/lib/base/group-by';
import type { KubeObject } from '@/lib/base/kube/objects';
import { countOf, listOf } from '@/lib/base/text/words';
import { deploymentImages } from '@/lib/catalog/manifests';
import { unreadFilesOf } from '@/lib/catalog/unread-files';
import { checkImageSet, type MirrorCheck, type MirrorSetting } from './check';
import type { SourceCatalog } from './facts';
import { formatImageSet, V2ALPHA1, type ImageSet } from './image-set';
import { mirrorNeeds, type MirroredPackage, type MirrorNeeds, type MissingRoute } from './needs';
import { namespacesFor, type WantedPackage } from './wanted';

export interface MirrorPlan {
  /** Of every bundle that OLM will install: its own, its related and its Deployments' images. */
  images: string[];
  packages: MirroredPackage[];
  missing: MissingRoute[];
  /** An ImageSetConfiguration, as YAML. Absent where there is no package. */
  imageSet?: string;
  /** The bundles whose related and Deployment images are unknown, and so not in `images`. */
  unlisted: string[];
  notes: string[];
}

export interface PlanSetting extends MirrorSetting {
  /** In place of a cluster's operators. */
  wanted?: WantedPackage[];
  /** A catalog that is served over gRPC lists no related images, so the bundles' own manifests are asked too. */
  csvOf: (hop: MirrorNeeds['hops'][number]) => Promise<KubeObject | undefined>;
}

/** The least that a mirror must hold. Every source has a key. */
export async function planMirror({ wanted, csvOf, ...given }: PlanSetting): Promise<MirrorPlan> {
  const { sources, lint } = given;
  const [unread] = (wanted ?? []).flatMap(({ name }) =>
    sources.flatMap(({ contents }) => unreadFilesOf(contents, name)),
  );
  if (unread) throw new Failure('invalid', `The catalog is incomplete, so its mirror cannot be planned. ${unread}`);
  const setting = wanted
    ? { sources, lint, namespaces: wanted.flatMap((each) => namespacesFor(each, sources)) }
    : given;
  const needs = mirrorNeeds(setting, { endsAtPins: wanted !== undefined });
  const sourceOf = (key: string): SourceCatalog => sources.find((source) => source.key === key)!;
  const packages = needs.packages.map((pkg) => ({ ...pkg, catalog: sourceOf(pkg.catalog).label }));
  const { images, unlisted, notes } = await imagesOf(needs.hops, csvOf);
  if (packages.length === 0) return { images, packages, missing: needs.missing, unlisted, notes };

  const parts = groupBy(needs.packages, ({ catalog }) => sourceOf(catalog));
  // A package that was asked for must arrive in the mirror, whatever it does in the whole catalog.
  const isStuck = ({ subject, severity }: MirrorCheck['findings'][number]): boolean =>
    subject.kind !== undefined &&
    (wanted ? !needs.missing.some((each) => each.package === subject.package) : severity === 'error');
  const write = (whole: string[]): { imageSet: ImageSet; faults: MirrorCheck['findings']; faulty: string[] } => {
    const imageSet = imageSetOf(parts, whole);
    const faults = checkImageSet(imageSet, setting).findings.filter((each) => isError(each) || isStuck(each));
    return { imageSet, faults, faulty: [...new Set(faults.flatMap(({ subject }) => subject.package ?? []))] };
  };
  // A range can cut a channel in a way that changes OLM's route, and then whole channels may serve.
  const ranged = write([]);
  const whole = ranged.faulty.length > 0 ? write(ranged.faulty) : ranged;
  const cured = ranged.faulty.filter((name) => !whole.faulty.includes(name));
  const { imageSet, faults } =
    cured.length > 0 && whole.faulty.every((name) => ranged.faulty.includes(name)) ? whole : ranged;
  if (imageSet !== ranged.imageSet)
    notes.push(`No version range keeps the routes of ${listOf(cured)}, so whole channels of its catalog are mirrored.`);
  const imageless = [...parts.keys()].filter(({ image }) => !image).map(({ label }) => label);
  if (imageless.length > 0)
    notes.push(
      `No image is known for ${listOf(imageless)}, so the image set has that name where oc-mirror needs the image.`,
    );
  const missing = faults.map(({ subject, summary }): MissingRoute => {
    const { namespace, kind, name = subject.package ?? '', package: packageName = name } = subject;
    const reason = `No image set serves it. ${summary}`;
    return { namespace: namespace || null, subscription: name, kind, package: packageName, reason, isUnknown: false };
  });
  return {
    images,
    packages,
    missing: [...needs.missing, ...missing],
    imageSet: formatImageSet(imageSet),
    unlisted,
    notes,
  };
}

/** `whole` names the packages whose catalogs get no ranges, since `full` is a setting of a catalog. */
function imageSetOf(parts: Map<SourceCatalog, MirroredPackage[]>, whole: string[]): ImageSet {
  const byImage = groupBy([...parts.keys()], ({ image, label }) => image ?? label);
  const operators = [...parts].map(([{ label, image = label }, packages]) => {
    const isWhole = packages.some(({ name }) => whole.includes(name));
    return {
      catalog: image,
      // oc-mirror takes an image twice only under two names.
      ...(byImage.get(image)!.length > 1 && { targetCatalog: label }),
      ...(isWhole && { full: true }),
      packages: packages.map(({ name, defaultChannel, channels }) => ({
        name,
        defaultChannel,
        channels: isWhole ? channels.map((channel) => ({ name: channel.name })) : channels,
      })),
    };
  });
  return { apiVersion: V2ALPHA1, mirror: { operators } };
}

async function imagesOf(
  hops: MirrorNeeds['hops'],
  csvOf: PlanSetting['csvOf'],
): Promise<Pick<MirrorPlan, 'images' | 'unlisted' | 'notes'>> {
  const images = new Set<string>();
  const [imageless, unlisted]: [string[], string[]] = [[], []];
  for (const hop of hops) {
    const [{ bundle }, csv] = [hop, await csvOf(hop)];
    const { relatedImages = [] } = (csv?.spec ?? {}) as { relatedImages?: { image?: string }[] };
    const ofCsv = csv ? [...relatedImages.map(({ image }) => image), ...deploymentImages(csv)] : [];
    for (const image of [bundle.image, ...(bundle.relatedImages ?? []), ...ofCsv]) if (image) images.add(image);
    if (!bundle.image) imageless.push(bundle.name);
    if (!csv && !bundle.relatedImages) unlisted.push(bundle.name);
  }
  const notes = [
    imageless.length > 0 && `The list is incomplete: no bundle image is known for ${listOf(imageless)}.`,
    unlisted.length > 0 &&
      `The list lacks the related and Deployment images of ${countOf(unlisted.length, 'bundle')} (${listOf(unlisted, 3)}). oc-mirror finds them by itself.`,
  ];
  return { images: [...images].sort(), unlisted, notes: notes.filter((note) => note !== false) };
}
