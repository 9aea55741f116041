'use client';

import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { ChangeButton } from '@/components/changes/change-button';
import { useOperation } from '@/components/data/api';
import { packagePath } from '@/components/data/paths';
import { setUrlParams, useUrlParam } from '@/components/data/url-state';
import { usePermission } from '@/components/data/use-shell';
import { Card } from '@/components/ui/card';
import { Link } from '@/components/ui/link';
import { Notice } from '@/components/ui/notice';
import { PageHeader } from '@/components/ui/page-header';
import { QueryView } from '@/components/ui/query-view';
import { isError } from '@/lib/base/check/finding';
import { keyOf } from '@/lib/base/kube/objects';
import { CLUSTER_CATALOG_NAMESPACE } from '@/lib/base/kube/olm-v1';
import type { Change } from '@/lib/changes/change';
import type { InstallRequest } from '@/lib/features/install/request';
import { catalogOfRequest } from '@/lib/features/install/selection';
import type { InstallView } from '@/lib/features/install/view';
import { ExtensionForm } from './extension-form';
import { InstallProgress } from './install-progress';
import { InstallReview } from './install-review';
import { PlacementFields } from './placement-fields';
import { useInstallRequest } from './use-install-request';
import { VersionFields } from './version-fields';

export function InstallPage(): ReactNode {
  const request = useInstallRequest();
  const [following] = useUrlParam('follow');
  const [namespace, name] = following?.split('/') ?? [];
  if (namespace && name) return <InstallProgress namespace={namespace} name={name} />;
  const catalog = request && catalogOfRequest(request);
  if (catalog?.namespace === CLUSTER_CATALOG_NAMESPACE)
    return <ExtensionForm catalog={catalog.name} packageName={request!.package} />;
  if (request) return <InstallForm request={request} />;
  return (
    <>
      <PageHeader title="Install an operator" />
      <Notice>
        Choose a package in the <Link href="/catalog">catalog</Link> first.
      </Notice>
    </>
  );
}

function InstallForm({ request }: { request: InstallRequest }): ReactNode {
  const query = useOperation('install', request, { keepPrevious: true });
  const trail = [
    { label: 'Catalog', href: '/catalog' },
    { label: request.package, href: packagePath(catalogOfRequest(request), request.package) },
  ];
  return (
    <>
      <PageHeader title={`Install ${query.data?.displayName ?? request.package}`} trail={trail} />
      <QueryView query={query}>
        {(view) => (
          <div className="grid items-start gap-4 lg:grid-cols-[minmax(0,3fr)_minmax(0,2fr)]">
            <div className="flex min-w-0 flex-col gap-4">
              <VersionFields request={request} view={view} />
              <PlacementFields request={request} view={view} />
            </div>
            <Card title="What will happen" className="lg:sticky lg:top-16">
              <div className="flex flex-col gap-3">
                <InstallReview view={view} />
                <InstallButton request={request} view={view} isOutdated={query.isPlaceholderData} />
              </div>
            </Card>
          </div>
        )}
      </QueryView>
    </>
  );
}

function InstallButton({
  request,
  view,
  isOutdated,
}: {
  request: InstallRequest;
  view: InstallView;
  isOutdated: boolean;
}): ReactNode {
  const permission = usePermission(view.permission);
  const { channel, version, mode, namespace, approval, findings } = view;
  // Every default is spelt out, so that what was shown is installed even if the catalog moves meanwhile.
  // A view that is behind the form has the defaults of other choices, and then the dialog shows the right ones.
  const input = isOutdated ? request : { ...request, channel: channel.name, version, mode, namespace, approval };
  const follow = ({ steps }: Change): void => setUrlParams({ follow: keyOf({ metadata: steps.at(-1)!.target }) });
  return (
    <div className="flex flex-wrap items-center gap-2">
      <ChangeButton
        variant="primary"
        icon={Download}
        operation="changes/install"
        input={input}
        disabled={!permission.allowed || findings.some(isError)}
        onApplied={follow}
      >
        Install…
      </ChangeButton>
      <span className="min-w-0 flex-1 basis-40 text-xs text-muted">
        {permission.allowed ? 'You see the YAML and the kubectl commands first.' : permission.reason}
      </span>
    </div>
  );
}
