import { checksOf } from '@/lib/base/check/check';
import type { Catalog, CatalogFinding } from '@/lib/catalog/model';

export default checksOf<Catalog, CatalogFinding>()({
  rule: 'unreadable-package',
  title: 'Package cannot be read',
  about: 'A catalog server fails to serve a package.',
  severity: 'error',
  advice: "Read the registry's log, and lint the files that it serves.",
  run: ({ unreadPackages = [] }) =>
    unreadPackages.map(({ name, reason }) => ({
      subject: { package: name },
      summary: `The registry fails to serve this package, so it was not checked: ${reason}`,
    })),
});
