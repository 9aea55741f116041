import * as z from 'zod';

/** The folder that `olmscope snapshot` writes. docs/sources.md describes it; every version must open for good. */
export const SNAPSHOT_FORMAT = 1;
export const INDEX_FILE = 'olmscope-snapshot.json';
export const OBJECTS_FILE = 'objects.json';
export const CATALOGS_FOLDER = 'catalogs';

const RESOURCE_TYPE = z.object({
  group: z.string(),
  version: z.string(),
  kind: z.string(),
  plural: z.string(),
  namespaced: z.boolean(),
});

export const SNAPSHOT_INDEX = z.object({
  format: z.literal(SNAPSHOT_FORMAT, `is not ${SNAPSHOT_FORMAT}: a newer olmscope wrote this snapshot`),
  takenAt: z.string(),
  context: z.string(),
  simulated: z.boolean().optional(),
  kubernetesVersion: z.string().optional(),
  discovery: z.object({ types: z.array(RESOURCE_TYPE), failedGroups: z.array(z.string()) }).optional(),
  /** The kinds that were listed, as `Kind.group`: of these, no object means that there is none. */
  kinds: z.record(
    z.string(),
    z.object({
      /** The only namespaces that the user could list. */
      namespaces: z.array(z.string()).optional(),
      /** The namespaces whose objects were kept; the others have nothing to do with OLM. */
      keptOnlyIn: z.array(z.string()).optional(),
      notServed: z.boolean().optional(),
    }),
  ),
  /** Each is a file-based catalog in `catalogs/NAMESPACE/NAME.json`. */
  catalogs: z.array(
    z.object({
      namespace: z.string().regex(/^[a-z0-9-]+$/),
      name: z.string().regex(/^[a-z0-9][a-z0-9.-]*$/),
      /** The packages that the catalog failed to serve, and that the file therefore lacks. */
      unreadPackages: z.array(z.object({ name: z.string(), reason: z.string() })).optional(),
    }),
  ),
});

export type SnapshotIndex = z.infer<typeof SNAPSHOT_INDEX>;
