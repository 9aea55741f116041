'use client';

import { Download } from 'lucide-react';
import { useRouter, useSearchParams } from 'next/navigation';
import { useId, type ComponentProps, type ReactNode } from 'react';
import { HopCards } from '@/components/approvals/review/bundle-cards';
import { ChangeButton } from '@/components/changes/change-button';
import { useOperation } from '@/components/data/api';
import { operatorPath, packagePath } from '@/components/data/paths';
import { setUrlParams, useHref } from '@/components/data/url-state';
import { GenerationBadge } from '@/components/operators/generation';
import { Card } from '@/components/ui/card';
import { Choice, Field, Input, Select } from '@/components/ui/form';
import { Notice } from '@/components/ui/notice';
import { PageHeader } from '@/components/ui/page-header';
import { ErrorNotice, Loading } from '@/components/ui/query-view';
import { clusterCatalogId } from '@/lib/base/kube/olm-v1';
import { listOf } from '@/lib/base/text/words';
import { extensionNameFor } from '@/lib/changes/v1/extension';
import { EXTENSION_NAMESPACE } from '@/lib/state/extension-objects';

export function ExtensionForm({ catalog, packageName }: { catalog: string; packageName: string }): ReactNode {
  const params = useSearchParams();
  const param = (key: string): string | undefined => params.get(key) || undefined;
  const usual = extensionNameFor(packageName);
  const request = {
    catalog,
    package: packageName,
    name: param('name') ?? usual,
    into: param('into') ?? usual,
    channel: param('channel'),
    // A link from the graph names a bundle, and the form a version or a range.
    version: param('range') ?? param('version'),
    account: param('account'),
  };
  const adopt = param('adopt') === 'true';
  const {
    data: view,
    error,
    isPlaceholderData,
  } = useOperation('extensions/install', { ...request, adopt }, { keepPrevious: true });
  const versions = useId();
  const router = useRouter();
  const page = useHref()(operatorPath(EXTENSION_NAMESPACE, request.name));
  const trail = [
    { label: 'Catalog', href: '/catalog' },
    { label: packageName, href: packagePath(clusterCatalogId(catalog), packageName) },
  ];
  return (
    <>
      <PageHeader title={`Install ${packageName}`} trail={trail} badges={<GenerationBadge generation="v1" />}>
        From ClusterCatalog {catalog}. Under OLM v1 an operator watches every namespace.
      </PageHeader>
      <Card>
        <div className="flex flex-col gap-3">
          <div className="grid gap-3 sm:grid-cols-2 lg:grid-cols-3">
            <Field
              label="Version or range"
              hint="One version pins it, and each newer one waits for approval. Within a range such as >=1.2.0 <2.0.0, OLM v1 upgrades at once. * follows every release."
            >
              <UrlInput param="range" list={versions} placeholder={view?.range} />
            </Field>
            <Field label="Channel">
              <Select value={request.channel ?? ''} onChange={({ target }) => setUrlParams({ channel: target.value })}>
                <option value="">All channels</option>
                {view?.channels.map((channel) => (
                  <option key={channel}>{channel}</option>
                ))}
              </Select>
            </Field>
            <Field label="Namespace" hint="Where the operator runs. It is created if it is missing.">
              <UrlInput param="into" placeholder={usual} />
            </Field>
            <Field label="Name of the extension">
              <UrlInput param="name" placeholder={usual} />
            </Field>
            {view?.wantsInstaller && (
              <Field
                label="Installer account"
                hint="Leave it empty to generate one with the least rights that the bundle needs."
              >
                <UrlInput param="account" placeholder="Generate one" />
              </Field>
            )}
          </div>
          <datalist id={versions}>
            {view?.versions.map((version) => (
              <option key={version} value={version} />
            ))}
          </datalist>
          {view && view.leftovers.length > 0 && (
            <Choice checked={adopt} onChange={({ target }) => setUrlParams({ adopt: target.checked || undefined })}>
              Adopt what exists already: {listOf(view.leftovers)}
            </Choice>
          )}
          {error && <ErrorNotice error={error} />}
          {!error && view?.problem && <Notice tone="warn">{view.problem}</Notice>}
          <div className="flex flex-wrap items-center gap-2">
            <ChangeButton
              variant="primary"
              icon={Download}
              operation="changes/install-extension"
              input={{ ...request, version: view?.range, adopt }}
              disabled={Boolean(error) || isPlaceholderData || !view?.version}
              onApplied={() => router.push(page)}
            >
              Install{view?.version && ` ${view.version}`}…
            </ChangeButton>
            <span className="text-xs text-muted">You see the YAML and the kubectl commands first.</span>
          </div>
        </div>
      </Card>
      {view ? !error && <HopCards hops={view.hops} /> : !error && <Loading />}
    </>
  );
}

/** Uncontrolled, since the URL follows a keystroke only a moment later. */
function UrlInput({ param, ...input }: { param: string } & ComponentProps<'input'>): ReactNode {
  const initial = useSearchParams().get(param) ?? '';
  return (
    <Input
      {...input}
      defaultValue={initial}
      onChange={({ target }) => setUrlParams({ [param]: target.value.trim() })}
    />
  );
}
