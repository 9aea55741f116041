import * as z from 'zod';

export const namespaceName = z
  .string()
  .trim()
  .regex(
    /^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$/,
    'A namespace name has up to 63 lower-case letters, digits and hyphens, with no hyphen at either end.',
  );

/** A catalog may call a package anything, but an object's name is a DNS label. */
export function toObjectName(text: string): string {
  const words = text.toLowerCase().match(/[a-z0-9]+/g) ?? ['operator'];
  return words.join('-').slice(0, 63).replace(/-$/, '');
}
