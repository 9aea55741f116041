const UNITS = [
  ['d', 86_400],
  ['h', 3600],
  ['min', 60],
] as const;

/** "3 h", in the largest whole unit. A clock that runs ahead gives "0 s". */
export function formatAge(milliseconds: number): string {
  const seconds = Math.max(0, Math.floor(milliseconds / 1000));
  const [unit, size] = UNITS.find(([, length]) => seconds >= length) ?? ['s', 1];
  return `${Math.floor(seconds / size)} ${unit}`;
}

/** Kubernetes writes whole seconds and olmscope milliseconds, which do not sort as text. An absent time comes first. */
export function compareTimes(a = '', b = ''): number {
  return (Date.parse(a) || 0) - (Date.parse(b) || 0);
}
