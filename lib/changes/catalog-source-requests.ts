import * as z from 'zod';
import { namespaceName } from '@/lib/base/kube/names';
import { imageReferenceFault } from '@/lib/catalog/image-reference';

/** Go's `time.ParseDuration`, in the units that make sense for a poll. */
const pollInterval = z
  .string()
  .trim()
  .max(30)
  .regex(/^(?=.*[1-9])(\d+(\.\d+)?[hms])+$/, 'A poll interval is a duration such as 15m or 1h30m.');

export const newCatalog = z
  .object({
    // OLM names the catalog's Service after it, and a Service's name is stricter than most.
    name: z
      .string()
      .trim()
      .regex(
        /^[a-z]([a-z0-9-]{0,61}[a-z0-9])?$/,
        'A catalog name has up to 63 lower-case letters, digits and hyphens, and starts with a letter.',
      ),
    namespace: namespaceName,
    from: z.enum(['image', 'address']),
    location: z
      .string()
      .trim()
      .max(1024)
      .regex(/^\S+$/, 'Give an image or an address, with no spaces.')
      .refine((text) => !/^(https?|docker):\/\//.test(text), 'Leave out the scheme, such as https://.'),
    displayName: z.string().trim().max(200).optional(),
    publisher: z.string().trim().max(200).optional(),
    pollInterval: pollInterval.optional(),
  })
  .refine(({ from, location }) => from === 'image' || /.:\d{1,5}$/.test(location), {
    path: ['location'],
    message: 'An address is HOST:PORT, such as my-catalog.olm.svc:50051.',
  });

export type NewCatalog = z.infer<typeof newCatalog>;

export const catalogImageInput = z
  .string()
  .trim()
  .max(1024)
  .superRefine((text, context) => {
    const fault = text.includes('://') ? 'leave out the scheme, such as https://' : imageReferenceFault(text);
    if (fault) context.addIssue(`That is not an image: ${fault}.`);
  });

export const catalogEdit = z.object({
  /** For a ClusterCatalog, `CLUSTER_CATALOG_NAMESPACE`. */
  namespace: z.string(),
  name: z.string(),
  action: z.enum(['image', 'poll', 'refresh', 'remove']),
  /** For `image`. */
  image: catalogImageInput.optional(),
  /** For `poll`; without it, polling stops. */
  interval: pollInterval.optional(),
});

export type CatalogEdit = z.infer<typeof catalogEdit>;
