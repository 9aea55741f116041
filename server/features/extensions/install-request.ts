import * as z from 'zod';
import { objectName } from '@/lib/base/inputs';
import { namespaceName } from '@/lib/base/kube/names';

export const extensionInstallRequest = z.object({
  catalog: objectName,
  package: objectName,
  name: z
    .string()
    .trim()
    .regex(
      /^[a-z0-9]([a-z0-9-]{0,51}[a-z0-9])?$/,
      "An extension's name has up to 53 lower-case letters, digits and hyphens, with no hyphen at either end.",
    ),
  into: namespaceName,
  channel: objectName.optional(),
  /** An installer account that exists, in place of a generated one. */
  account: objectName.optional(),
  /** A version, a range, or the name of a bundle to pin. Absent, it pins the highest version. */
  version: z.string().trim().max(253).optional(),
  adopt: z.union([z.boolean(), z.stringbool()]).default(false),
});

export type ExtensionInstallRequest = z.infer<typeof extensionInstallRequest>;
