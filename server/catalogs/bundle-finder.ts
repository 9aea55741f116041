import { LRUCache } from 'lru-cache';
import { Failure, messageOf } from '@/lib/base/errors';
import type { KubeObject } from '@/lib/base/kube/objects';
import { sanitize } from '@/lib/base/kube/sanitize';
import { matchingBundles } from '@/lib/catalog/find-bundle';
import type { BundleManifests, WantedBundle, FoundManifests, ManifestReader } from '@/lib/catalog/manifests';
import type { Catalog } from '@/lib/catalog/model';
import type { Pull } from './image-puller';

const MAX_BUNDLES_KEPT = 32;
const KEEP_MS = 60_000;

interface BundlePlaces {
  /** What `--with` gave. */
  others?: Catalog[];
  /** What `--catalog` and `--cluster-catalog` gave, which change when their files do. */
  supplied?: () => Catalog[];
  /** The sandbox's registry. */
  objectsOf?: (image: string) => KubeObject[] | undefined | Promise<KubeObject[] | undefined>;
  /** Absent without `--pull`. */
  pull?: Pull;
  /** For an image that the user has typed. Absent where the server may not pull for its users. */
  pullNamed?: Pull;
}

/** The one way to a bundle's manifests, short of a plan's own steps. */
export class BundleFinder {
  readonly others: Catalog[];
  readonly pullIfAllowed?: Pull;
  /** By reader or by image. Failures are kept too, so that a page does not ask a broken registry at each refresh. */
  private readonly recent = new LRUCache<ManifestReader | string, Promise<BundleManifests>>({
    max: MAX_BUNDLES_KEPT,
    ttl: KEEP_MS,
    ttlAutopurge: true,
  });

  constructor(readonly places: BundlePlaces = {}) {
    this.others = places.others ?? [];
    this.pullIfAllowed = places.pull;
  }

  /** From `catalog`, then the other catalogs, and then the bundle's image. It never rejects. */
  async manifests(wanted: WantedBundle, catalog?: Catalog, { pull = true } = {}): Promise<FoundManifests> {
    const label = wanted.name ?? wanted.image ?? `${wanted.packageName} ${wanted.version}`;
    // The catalog knows the image and the version of a bundle that was asked for by name.
    const own = catalog ? matchingBundles([catalog], wanted) : [];
    const { packageName = own[0]?.pkg.name, image = own[0]?.bundle.image, version = own[0]?.bundle.version } = wanted;
    const elsewhere = [...this.others, ...(this.places.supplied?.() ?? [])];
    const [reader] = [...own, ...matchingBundles(elsewhere, { ...wanted, packageName, image, version })].flatMap(
      (found) => found.catalog.manifestReader?.(found.pkg.name, found.bundle.name) ?? [],
    );
    const invented = !reader && image && (await this.places.objectsOf?.(image));
    try {
      if (reader) return { known: true, value: await this.remembered(reader, reader) };
      if (invented) return { known: true, value: { objects: invented.map(sanitize), problems: [] } };
      if (image && pull && this.pullIfAllowed)
        return { known: true, value: await this.remembered(image, () => this.fromImage(image)) };
    } catch (error) {
      return { known: false, reason: `The manifests of ${label} cannot be read. ${messageOf(error)}` };
    }
    const orPull = image ? ', or allow its image with --pull' : '';
    return {
      known: false,
      reason: `The manifests of ${label} are not at hand. Name its bundle folder with --with${orPull}.`,
    };
  }

  /** A catalog image or a bundle image that the cluster names. */
  async pull(image: string): Promise<Catalog> {
    if (!this.pullIfAllowed) throw new Failure('unknown', `The image ${image} is read only with --pull.`);
    return this.pullIfAllowed(image);
  }

  /** A catalog image that the user has named. */
  async pullNamed(image: string): Promise<Catalog> {
    if (this.places.pullNamed) return this.places.pullNamed(image);
    throw new Failure('forbidden', 'This server reads images only from the registries that its administrator lists.');
  }

  private async fromImage(image: string): Promise<BundleManifests> {
    const { packages, manifestReader } = await this.pull(image);
    const [only, second] = packages.flatMap((pkg) => pkg.bundles.map(({ name }) => manifestReader?.(pkg.name, name)));
    if (!only || second) throw new Failure('invalid', `${image} is not a bundle image.`);
    return only();
  }

  private remembered(key: ManifestReader | string, read: () => Promise<BundleManifests>): Promise<BundleManifests> {
    const manifests = this.recent.get(key) ?? read();
    this.recent.set(key, manifests, { noUpdateTTL: true });
    return manifests;
  }
}
