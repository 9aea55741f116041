import * as z from 'zod';
import { objectName } from '@/lib/base/inputs';
import { namespaceName } from '@/lib/base/kube/names';

const text = z.string().min(1).max(1024);

export const INSTALL_MODES = ['AllNamespaces', 'OwnNamespace', 'SingleNamespace', 'MultiNamespace'] as const;

/** The form's fields, as they stand in its URL. Whatever is left out gets its default. */
export const installRequest = z.object({
  catalog: z
    .string()
    .regex(/^[^/]+\/[^/]+$/, 'A catalog is named as NAMESPACE/NAME.')
    .max(320),
  package: text,
  channel: text.optional(),
  /** A bundle's name. */
  version: text.optional(),
  mode: z.enum(INSTALL_MODES).optional(),
  namespace: z.string().trim().max(300).optional(),
  /** Namespaces to watch, separated by commas or spaces. */
  targets: z.string().max(8000).optional(),
  approval: z.enum(['Automatic', 'Manual']).optional(),
  /** Whether OpenShift's own Prometheus scrapes the namespace, where the operator asks for that. */
  monitoring: z.enum(['on', 'off']).optional(),
  /** For a new namespace, one `key=value` a line. */
  labels: z.string().max(8000).optional(),
  annotations: z.string().max(8000).optional(),
});

export type InstallRequest = z.infer<typeof installRequest>;

export function namespaceFault(name: string): string | undefined {
  const issue = namespaceName.safeParse(name).error?.issues[0];
  return issue && (name ? `"${name}" cannot be a namespace. ${issue.message}` : 'Name a namespace.');
}

const KEY = /^([a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?\/)?[A-Za-z0-9]([\w.-]{0,61}[A-Za-z0-9])?$/;
const LABEL_VALUE = /^([A-Za-z0-9]([\w.-]{0,61}[A-Za-z0-9])?)?$/;

/** Reads `key=value` lines. People paste YAML too, so `key: value` means the same. */
export function readPairs(
  lines: string | undefined,
  what: 'label' | 'annotation',
): { pairs: Record<string, string>; faults: string[] } {
  const pairs = new Map<string, string>();
  const faults: string[] = [];
  for (const line of (lines ?? '').split(/\r?\n/).filter((each) => each.trim())) {
    const [, rawKey = '', separator, rest = ''] = /^([^=:]*)([=:])(.*)$/s.exec(line) ?? [];
    const key = rawKey.trim();
    const value = separator === ':' ? rest.trim().replace(/^(["'])(.*)\1$/, '$2') : rest.trim();
    if (!KEY.test(key)) faults.push(`The ${what} "${line.trim()}" is not key=value with a valid key.`);
    else if (pairs.has(key)) faults.push(`The ${what} ${key} is given twice.`);
    else if (what === 'label' && !LABEL_VALUE.test(value)) {
      faults.push(
        `The label ${key} has the value "${value}". A label's value has up to 63 letters, digits, dots, hyphens and underscores.`,
      );
    } else pairs.set(key, value);
  }
  return { pairs: Object.fromEntries(pairs), faults };
}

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
