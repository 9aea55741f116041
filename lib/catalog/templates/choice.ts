import { compareText } from '@/lib/base/text/words';

/** Which of a package's templates is shown. */
export interface ShownTemplate {
  package: string;
  file: string;
  /** An OpenShift release such as `v4.18`, or the template's path where nothing names its release. */
  release?: string;
  /** All that could be chosen, oldest first. */
  releases: string[];
  /** Where opm might render it otherwise. */
  caveat?: string;
}

export const TEMPLATES_FOLDER = 'catalog-templates';

const RELEASE = /^v?(\d+)\.(\d+)(?:\.\d+)?$/;

/** `4.18` and `v4.18.3` are both `v4.18`. */
export function normalRelease(text: string): string {
  return text.trim().replace(RELEASE, 'v$1.$2');
}

/** Templates are often kept as `v4.18.yaml` or `v4.18/template.json`. */
export function releaseInPath(path: string): string | undefined {
  return path.match(/(?<![a-z\d])v4\.\d+(?!\.?\d)/gi)?.at(-1);
}

export function compareTemplateReleases(a: string, b: string): number {
  const [left, right] = [RELEASE.exec(a), RELEASE.exec(b)];
  if (!left || !right) return Number(Boolean(left)) - Number(Boolean(right)) || compareText(a, b);
  return Number(left[1]) - Number(right[1]) || Number(left[2]) - Number(right[2]);
}

export function describeTemplate({ package: name, file, release = '' }: ShownTemplate): string {
  return `${name} is shown${RELEASE.test(release) ? ` for OpenShift ${release},` : ''} as ${file} renders it.`;
}

/** All that any of the templates serves, oldest first. */
export function releasesOf(templates: ShownTemplate[]): string[] {
  return [...new Set(templates.flatMap(({ releases }) => releases))].sort(compareTemplateReleases);
}
