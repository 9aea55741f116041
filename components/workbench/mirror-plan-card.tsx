import { CircleCheck, Download, PackagePlus, PencilLine } from 'lucide-react';
import type { ReactNode } from 'react';
import { saveFile } from '@/components/approvals/save-file';
import { useOperation } from '@/components/data/api';
import { useNamespaceFilter, useUrlParam } from '@/components/data/url-state';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { CodeBlock, Mono } from '@/components/ui/code';
import { Field } from '@/components/ui/form';
import { Notice } from '@/components/ui/notice';
import { Empty, QueryView } from '@/components/ui/query-view';
import { Tabs } from '@/components/ui/tabs';
import { countOf, listOf } from '@/lib/base/text/words';
import { lintCatalog } from '@/lib/features/lint/lint';
import type { SourceCatalog } from '@/lib/features/mirror/facts';
import type { MirroredPackage } from '@/lib/features/mirror/needs';
import { planMirror, type MirrorPlan } from '@/lib/features/mirror/plan';
import { formatWanted, parseWanted } from '@/lib/features/mirror/wanted';
import type { Bench } from './bench';
import { Rows } from './long-list';
import { MirrorPackages } from './mirror-packages';
import { UrlInput } from './url-input';
import { useComputed } from './use-computed';
import { setImageSetDraft } from './use-image-set-draft';
import { useHasCluster } from './use-namespace-inputs';

export function MirrorPlanCard({ bench }: { bench: Bench }): ReactNode {
  const hasCluster = useHasCluster();
  const [scope, setScope] = useUrlParam('for');
  const isPicking = !hasCluster || scope === 'packages';
  const tabs = [
    { label: 'For this cluster', current: !isPicking, onSelect: () => setScope(undefined) },
    { label: 'For a new cluster', current: isPicking, onSelect: () => setScope('packages') },
  ];
  return (
    <Card flush title="What to mirror">
      {hasCluster && (
        <div className="px-4 pt-1">
          <Tabs label="Whom the mirror is for" tabs={tabs} />
        </div>
      )}
      {isPicking ? <PlanForPackages bench={bench} /> : <PlanForCluster />}
    </Card>
  );
}

function PlanForCluster(): ReactNode {
  const namespace = useNamespaceFilter();
  const query = useOperation('mirror/plan', { namespace });
  const goal = `every operator${namespace ? ` in ${namespace}` : ''} to its pin, or to the head of its channel`;
  return <QueryView query={query}>{(plan) => <Plan plan={plan} goal={goal} />}</QueryView>;
}

/** It is planned here, since dropped files stay in the browser. */
function PlanForPackages({ bench: { catalog, choice } }: { bench: Bench }): ReactNode {
  const [typed = '', setTyped] = useUrlParam('mirror');
  const [image = choice.image] = useUrlParam('index');
  const texts = typed.split(',').filter(Boolean);
  const source: SourceCatalog = {
    key: choice.key,
    label: choice.label,
    contents: catalog,
    image: image?.trim() || undefined,
  };
  const plan = (): Promise<MirrorPlan> =>
    planMirror({
      wanted: texts.map(parseWanted),
      sources: [source],
      lint: lintCatalog,
      csvOf: async ({ packageName, bundle }) => {
        const manifests = await catalog.manifestReader?.(packageName, bundle.name)?.();
        return manifests?.objects.find(({ kind }) => kind === 'ClusterServiceVersion');
      },
    });
  const query = useComputed(['mirror', catalog, source.image, typed], texts.length > 0 ? plan : undefined);
  const wanted = texts.flatMap((text) => {
    try {
      return parseWanted(text);
    } catch {
      // The plan's own error names it.
      return [];
    }
  });
  return (
    <>
      <MirrorPackages
        catalog={catalog}
        wanted={wanted}
        onChange={(next) => setTyped(next.map(formatWanted).join(','))}
      />
      {texts.length === 0 ? (
        <Empty icon={PackagePlus}>
          Add the operators that the cluster will run. Their dependencies come with them.
        </Empty>
      ) : (
        <div className="border-t">
          <QueryView query={query}>
            {(plan) => (
              <Plan plan={plan} goal="each package through its versions, with all that it depends on">
                <Field label="The catalog’s image" hint="Where oc-mirror pulls the whole catalog from.">
                  <UrlInput param="index" placeholder={choice.image ?? 'registry.example/team/catalog:v1'} />
                </Field>
              </Plan>
            )}
          </QueryView>
        </div>
      )}
    </>
  );
}

function Plan({ plan, goal, children }: { plan: MirrorPlan; goal: string; children?: ReactNode }): ReactNode {
  const { images, packages, missing, imageSet, notes } = plan;
  const [format = 'packages', setFormat] = useUrlParam('format');
  if (!imageSet && missing.length === 0)
    return <Empty icon={CircleCheck}>No operator is installed, so nothing needs a mirror.</Empty>;
  const labels = { packages: 'Packages', imageset: 'Image set', list: 'Images' };
  const tabs = Object.entries(labels).map(([name, label]) => ({
    label,
    current: name === format,
    onSelect: () => setFormat(name),
  }));
  const bundles = packages.reduce((total, pkg) => total + pkg.bundles.length, 0);
  const staying = packages.filter((pkg) => pkg.bundles.length === 0).map(({ name }) => name);
  const size = `${countOf(images.length, 'image')}, for ${countOf(bundles, 'version')} of ${countOf(packages.length - staying.length, 'package')}`;
  return (
    <>
      <div className="flex flex-col gap-3 p-4">
        {missing.length === 0 ? (
          <Notice tone="ok" title={`Mirror ${size}`}>
            That takes {goal}.
          </Notice>
        ) : (
          <Notice tone="warn" title={`${countOf(missing.length, 'operator has', 'operators have')} no known route`}>
            {imageSet && <p>The rest needs {size}.</p>}
            <details open={missing.length <= 2}>
              <summary className="cursor-pointer">Which, and why</summary>
              <ul aria-label="Missing routes" className="mt-1 space-y-1">
                {missing.map(({ namespace, package: name, reason }, index) => (
                  <li key={index}>
                    <span className="font-medium">{name}</span>
                    {namespace && ` in ${namespace}`}: {reason}
                  </li>
                ))}
              </ul>
            </details>
          </Notice>
        )}
        {imageSet && children}
        {notes.map((note) => (
          <p key={note} className="text-xs text-muted">
            {note}
          </p>
        ))}
        {imageSet && (
          <div className="flex flex-wrap gap-2">
            <Button variant="primary" icon={Download} onClick={() => saveFile('imageset-config.yaml', imageSet)}>
              Download the image set
            </Button>
            <Button
              icon={Download}
              disabled={images.length === 0}
              onClick={() => saveFile('images.txt', `${images.join('\n')}\n`)}
            >
              Download the image list
            </Button>
            <Button variant="quiet" icon={PencilLine} onClick={() => setImageSetDraft(imageSet)}>
              Edit and check it
            </Button>
          </div>
        )}
      </div>
      {imageSet && (
        <>
          <div className="px-4">
            <Tabs label="Form of the plan" tabs={tabs} />
          </div>
          {format === 'packages' ? (
            <>
              <Rows label="Packages to mirror" items={packages.filter((pkg) => pkg.bundles.length > 0)}>
                {(pkg) => <PackageRow pkg={pkg} />}
              </Rows>
              {staying.length > 0 && (
                <p className="border-t px-4 py-2.5 text-muted">
                  Nothing is to be installed of {listOf(staying, 12)}. The image set keeps them, since OLM needs their
                  channels.
                </p>
              )}
            </>
          ) : (
            <div className="p-4">
              <CodeBlock
                label={format === 'list' ? 'the images' : 'the image set'}
                text={format === 'list' ? images.join('\n') || 'OLM has no hop to take.' : imageSet}
                className="max-h-96"
              />
            </div>
          )}
        </>
      )}
    </>
  );
}

function PackageRow({ pkg: { name, catalog, channels, bundles, neededBy } }: { pkg: MirroredPackage }): ReactNode {
  const versions = bundles.map((bundle) => /(?:^|\.)v?(\d+\.\d+\.\d+.*)$/.exec(bundle)?.[1] ?? bundle);
  return (
    <>
      <p className="flex flex-wrap justify-between gap-x-3">
        <span>
          <span className="font-medium">{name}</span>
          {neededBy && <span className="text-muted"> is a dependency of {listOf(neededBy)}</span>}
        </span>
        <span className="text-muted">
          {listOf(channels.map((channel) => channel.name))} in {catalog}
        </span>
      </p>
      <p>
        <Mono>{versions.join(' → ')}</Mono>
      </p>
    </>
  );
}
