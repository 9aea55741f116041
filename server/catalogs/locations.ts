import { Failure } from '@/lib/base/errors';
import { listOf } from '@/lib/base/text/words';
import type { Catalog } from '@/lib/catalog/model';
import { describeTemplate } from '@/lib/catalog/templates/choice';
import { adviceWithFlags, unreadPackages } from '@/lib/catalog/unread-files';
import type { CatalogId } from '@/lib/state/cluster-state';

const WORTH_SAYING = ['release-not-served', 'stepwise-template', 'bundles-matched-by-name'];

/** The CatalogSource that `cluster:NAMESPACE/NAME` names; nothing for any other `CATALOG`. */
export function catalogSourceAt(location: string): CatalogId | undefined {
  if (!location.startsWith('cluster:')) return undefined;
  const [, namespace, name] = /^cluster:([^/]+)\/([^/]+)$/.exec(location) ?? [];
  if (!namespace || !name) throw new Failure('invalid', `${location} is not of the form cluster:NAMESPACE/NAME.`);
  return { namespace, name };
}

export function refuseSecondStandardInput(locations: string[]): void {
  if (locations.filter((location) => location === '-').length <= 1) return;
  throw new Failure('invalid', 'Standard input can be read only once, so only one catalog may be -.');
}

/** What a command says about a catalog before it uses it: which template is shown, and which packages are unread. */
export function catalogNotes(catalog: Catalog): string[] {
  const choices = catalog.reading?.templates?.filter(({ releases }) => releases.length > 1) ?? [];
  const findings = catalog.reading?.findings ?? [];
  const notFound = findings.find(({ rule }) => rule === 'template-bundle-not-found');
  return [
    ...(notFound ? [`A bundle of the template was not found. ${adviceWithFlags(notFound)}`] : []),
    ...choices.map(
      (shown) => `${describeTemplate(shown)} --openshift-release chooses among ${listOf(shown.releases, 12)}.`,
    ),
    ...findings.flatMap(({ rule, summary }) => (WORTH_SAYING.includes(rule) ? summary : [])),
    ...unreadPackages(catalog),
  ];
}
