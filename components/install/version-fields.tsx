'use client';

import type { ReactNode } from 'react';
import { usePackage } from '@/components/catalog/use-package';
import { PackageGraph } from '@/components/graph/package-graph';
import { Card } from '@/components/ui/card';
import { Field, Select } from '@/components/ui/form';
import { findChannel, findEntry } from '@/lib/catalog/model';
import type { InstallRequest } from '@/lib/features/install/request';
import { catalogOfRequest } from '@/lib/features/install/selection';
import type { InstallView } from '@/lib/features/install/view';
import { changeRequest } from './use-install-request';

function labelOf(name: string, marks: Record<string, unknown>): string {
  const set = Object.keys(marks).filter((mark) => marks[mark]);
  return set.length > 0 ? `${name} (${set.join(', ')})` : name;
}

export function VersionFields({ request, view }: { request: InstallRequest; view: InstallView }): ReactNode {
  const { data } = usePackage(catalogOfRequest(request), request.package);
  const { catalogs, channels, channel, defaultChannel, version } = view;
  const selectChannel = (name: string | undefined): void => {
    const next = data && findChannel(data.pkg, name);
    const isKept = next && request.version && findEntry(next, request.version);
    if (name) changeRequest({ channel: name, version: isKept ? request.version : undefined });
  };
  const selectBundle = (bundle: string | undefined): void => {
    if (!data || !bundle) return;
    const holder = [findChannel(data.pkg, channel.name), ...data.pkg.channels].find(
      (each) => each && findEntry(each, bundle),
    );
    if (holder) changeRequest({ channel: holder.name, version: bundle });
  };
  return (
    <Card title="Version" note="Choose here, or click the graph">
      <div className="mb-3 grid gap-3 sm:grid-cols-3">
        <Field label="Catalog">
          <Select
            value={request.catalog}
            onChange={({ target }) => changeRequest({ catalog: target.value, channel: undefined, version: undefined })}
          >
            {catalogs.map((catalog) => (
              <option key={catalog}>{catalog}</option>
            ))}
          </Select>
        </Field>
        <Field label="Channel">
          <Select value={request.channel ?? channel.name} onChange={({ target }) => selectChannel(target.value)}>
            {channels.map(({ name, deprecation }) => (
              <option key={name} value={name}>
                {labelOf(name, { default: name === defaultChannel, deprecated: deprecation })}
              </option>
            ))}
          </Select>
        </Field>
        <Field label="Version">
          <Select
            value={request.version ?? version}
            onChange={({ target }) => changeRequest({ channel: channel.name, version: target.value })}
          >
            {channel.versions.map(({ name, version, deprecation }) => (
              <option key={name} value={name}>
                {labelOf(version || name, { head: name === channel.head, deprecated: deprecation })}
              </option>
            ))}
          </Select>
        </Field>
      </div>
      {data && (
        <PackageGraph
          compact
          pkg={data.pkg}
          edges={data.edges}
          choices={{ channel: channel.name, version }}
          onChoose={(chosen) => selectBundle(chosen.version)}
        />
      )}
    </Card>
  );
}
