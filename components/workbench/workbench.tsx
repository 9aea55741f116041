'use client';

import { FileUp } from 'lucide-react';
import { useMemo, type ReactNode } from 'react';
import { TemplateNotice } from '@/components/catalog/template-notice';
import { setUrlParams, useUrlParam } from '@/components/data/url-state';
import { Card } from '@/components/ui/card';
import { FreshnessNotice } from '@/components/ui/freshness-notice';
import { PageHeader } from '@/components/ui/page-header';
import { Empty, ErrorNotice, Loading } from '@/components/ui/query-view';
import type { Catalog } from '@/lib/catalog/model';
import type { CatalogChoice } from '@/lib/features/workbench/views';
import { choosePackage, useBench } from './bench';
import { CatalogSelect, CatalogStatus } from './catalog-select';
import { DroppedStatus, FileDrop } from './file-drop';
import { PackageSelect } from './package-select';
import { Tools } from './tools';
import { readyCatalog, useCatalogChoices, useCatalogs } from './use-catalogs';

const NO_PACKAGES: Catalog = { packages: [] };

export function Workbench(): ReactNode {
  const { choices, freshness, error } = useCatalogChoices();
  const key = useUrlParam('catalog')[0] ?? choices[0]?.key ?? '';
  const choice: CatalogChoice = choices.find((each) => each.key === key) ?? { key, label: key, origin: 'cluster' };
  const [contents] = useCatalogs(key);
  const providers = useCatalogs(useUrlParam('with')[0] ?? '');
  const others = useMemo(() => providers.flatMap((each) => readyCatalog(each) ?? []), [providers]);
  const catalog = readyCatalog(contents);
  const bench = useBench(choice, catalog ?? NO_PACKAGES, others);
  const pickers = (
    <>
      <CatalogSelect
        aria-label="Catalog"
        choices={choices}
        value={key}
        className="w-52"
        onChange={({ target }) => setUrlParams({ catalog: target.value })}
      />
      {catalog && <PackageSelect bench={bench} />}
      <FileDrop shown={catalog} onOpen={(opened) => choosePackage(undefined, { catalog: opened })} />
    </>
  );

  return (
    <>
      <PageHeader title="Workbench" actions={pickers}>
        Check a catalog before it is published.
      </PageHeader>
      {error && !catalog && <ErrorNotice error={error} />}
      {freshness && !catalog && <FreshnessNotice of={freshness} what="CatalogSources" />}
      {[contents ?? [], providers].flat().map((each, index) => (
        <CatalogStatus key={index} contents={each} />
      ))}
      <DroppedStatus key={key} catalogKey={key} />
      <TemplateNotice
        templates={catalog?.reading?.templates}
        releaseFault={catalog?.reading?.releaseFault}
        packageName={bench.packageName}
      />
      {catalog && <Tools bench={bench} />}
      {!key && !freshness && !error && <Loading />}
      {!key && freshness && (
        <Card>
          <Empty icon={FileUp}>
            Drop a file-based catalog, an operator&apos;s folder or bundle folders on this page. They stay in this
            browser.
          </Empty>
        </Card>
      )}
    </>
  );
}
