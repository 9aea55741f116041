import type { ReactNode } from 'react';
import { Select } from '@/components/ui/form';
import { groupBy } from '@/lib/base/group-by';
import { countOf } from '@/lib/base/text/words';
import { choosePackage, type Bench } from './bench';

export function PackageSelect({ bench: { catalog, packageName, pkg, report } }: { bench: Bench }): ReactNode {
  const troubles = groupBy(
    report.findings.filter(({ severity }) => severity !== 'info'),
    ({ subject }) => subject.package,
  );
  return (
    <Select
      aria-label="Package"
      className="w-64"
      value={packageName ?? ''}
      onChange={({ target }) => choosePackage(target.value)}
    >
      {catalog.packages.length !== 1 && <option value="">All {countOf(catalog.packages.length, 'package')}</option>}
      {packageName && !pkg && <option value={packageName}>{packageName} (not in this catalog)</option>}
      {catalog.packages.map(({ name }) => (
        <option key={name} value={name}>
          {name}
          {troubles.has(name) && ` (${countOf(troubles.get(name)!.length, 'finding')})`}
        </option>
      ))}
    </Select>
  );
}
