import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Select } from '@/components/ui/form';
import { compareVersionText } from '@/lib/base/versions/version';
import { newestFirst } from '@/lib/catalog/labels';
import { findPackage, type Catalog } from '@/lib/catalog/model';
import type { WantedPackage } from '@/lib/features/mirror/wanted';

interface Props {
  catalog: Catalog;
  wanted: WantedPackage[];
  onChange: (wanted: WantedPackage[]) => void;
}

/** Picks the packages of a mirror, each with the version to install and the one to upgrade to. */
export function MirrorPackages({ catalog, wanted, onChange }: Props): ReactNode {
  const options = (texts: string[]): ReactNode => texts.map((text) => <option key={text}>{text}</option>);
  return (
    <div className="flex flex-col gap-2 p-4">
      {wanted.map(({ name, from, to }, index) => {
        const pkg = findPackage(catalog, name);
        const versions = [...new Set(pkg ? newestFirst(pkg).map(({ version }) => version) : [])];
        const atOrAfter = (version: string): string[] =>
          versions.filter((each) => compareVersionText(each, version) >= 0);
        const set = (start: string, end = ''): void =>
          onChange(
            wanted.with(index, { name, from: start, to: start && atOrAfter(start).includes(end) ? end : undefined }),
          );
        return (
          <div key={index} role="group" aria-label={name} className="flex flex-wrap items-center gap-2">
            <span className="min-w-0 flex-1 basis-36 font-medium wrap-anywhere">{name}</span>
            <label className="flex items-center gap-1.5">
              <span className="text-muted">Install</span>
              <Select className="w-28" value={from ?? ''} onChange={({ target }) => set(target.value, to)}>
                <option value="">the newest</option>
                {options(versions)}
              </Select>
            </label>
            <label className="flex items-center gap-1.5">
              <span className="text-muted">Upgrade to</span>
              <Select
                className="w-28"
                disabled={!from}
                value={to ?? ''}
                onChange={({ target }) => set(from!, target.value)}
              >
                <option value="">the newest</option>
                {options(from ? atOrAfter(from) : [])}
              </Select>
            </label>
            <Button
              small
              variant="quiet"
              icon={X}
              aria-label={`Remove ${name}`}
              onClick={() => onChange(wanted.toSpliced(index, 1))}
            />
          </div>
        );
      })}
      <Select
        aria-label="Add a package"
        className="w-64"
        value=""
        onChange={({ target }) => onChange([...wanted, { name: target.value }])}
      >
        <option value="">Add a package…</option>
        {options(catalog.packages.map(({ name }) => name))}
      </Select>
    </div>
  );
}
