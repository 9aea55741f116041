'use client';

import { Settings2 } from 'lucide-react';
import { useMemo, useState, type ReactNode } from 'react';
import { usePackage } from '@/components/catalog/use-package';
import { useOpenChange } from '@/components/changes/change-button';
import { useOperation } from '@/components/data/api';
import { usePermission } from '@/components/data/use-shell';
import { PackageGraph } from '@/components/graph/package-graph';
import { Button } from '@/components/ui/button';
import { Dialog } from '@/components/ui/dialog';
import { Field, Input, Select } from '@/components/ui/form';
import { Notice } from '@/components/ui/notice';
import { ErrorNotice, QueryView } from '@/components/ui/query-view';
import type { Approval } from '@/lib/base/kube/olm';
import { compareVersionText } from '@/lib/base/versions/version';
import { findBundle, type CatalogPackage } from '@/lib/catalog/model';
import { channelsFollowed } from '@/lib/catalog/next-hop';
import { changedSettings, type Settings } from '@/lib/features/pins/settings';
import type { SettingsView } from '@/lib/features/pins/view';
import { catalogIdOfKey } from '@/lib/state/cluster-state';
import type { GraphMarker } from '@/lib/state/overlays';
import { parseWindows } from '@/lib/state/window';

interface SubscriptionId {
  namespace: string;
  name: string;
}

/** A button that opens the Subscription's catalog, channel, approval mode, pin and window, with what OLM would then do. */
export function SubscriptionSettings(id: SubscriptionId): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button small icon={Settings2} onClick={() => setOpen(true)}>
        Channel, approval and pin
      </Button>
      {isOpen && <SettingsDialog {...id} onClose={() => setOpen(false)} />}
    </>
  );
}

function SettingsDialog({ namespace, name, onClose }: SubscriptionId & { onClose: () => void }): ReactNode {
  const [draft, setDraft] = useState<Settings>();
  const query = useOperation('subscription-settings', { namespace, name, ...draft }, { keepPrevious: true });
  const permission = usePermission(query.data?.permission ?? { allowed: true });
  const openChange = useOpenChange();
  const saved = query.data?.saved;
  const isChanged = draft && saved && changedSettings(saved, draft).length > 0;
  const review = (): void => {
    onClose();
    if (draft) openChange({ operation: 'changes/subscription-settings', input: { namespace, name, ...draft } });
  };
  // The change dialog is offered without the right too: it has the YAML to commit, and disables Apply itself.
  const footer = (
    <>
      {!permission.allowed && <span className="mr-auto text-xs text-muted">{permission.reason}</span>}
      <Button onClick={onClose}>Cancel</Button>
      <Button
        variant="primary"
        disabled={!isChanged || (draft.window !== saved.window && Boolean(faultIn(draft.window)))}
        onClick={review}
      >
        Review the change
      </Button>
    </>
  );
  return (
    <Dialog wide title={`Subscription ${name}`} onClose={onClose} footer={footer}>
      <QueryView query={query}>
        {(view) => <SettingsForm view={view} settings={draft ?? view.saved} onChange={setDraft} />}
      </QueryView>
    </Dialog>
  );
}

function SettingsForm({
  view,
  settings,
  onChange,
}: {
  view: SettingsView;
  settings: Settings;
  onChange: (settings: Settings) => void;
}): ReactNode {
  const { saved, forecast, installed, gitOpsWarning } = view;
  const { catalog, channel, approval, pin } = settings;
  const { data, error } = usePackage(catalogIdOfKey(catalog), view.packageName);
  const pkg = data?.pkg;
  const fault = faultIn(settings.window);
  const channels = new Set([...(pkg?.channels.map(({ name }) => name) ?? []), saved.channel, channel]);
  const pins = new Set(['', ...(pkg ? versionsIn(pkg, channel) : []), installed?.version ?? '', pin]);
  const markers = useMemo((): GraphMarker[] => {
    const pinned = pkg?.bundles.find(({ version }) => pin && version === pin);
    return [
      ...(installed ? [{ kind: 'installed' as const, ...installed, channel }] : []),
      ...(pinned ? [{ kind: 'pinned' as const, bundle: pinned.name }] : []),
    ];
  }, [pkg, installed, channel, pin]);
  const route = useMemo(() => ({ from: installed?.bundle, hops: forecast.hops }), [installed, forecast.hops]);
  const setApproval = (chosen: Approval): void =>
    onChange({ ...settings, approval: chosen, pin: chosen === 'Manual' ? pin : '' });
  const setPin = (chosen: string): void =>
    onChange({ ...settings, approval: chosen ? 'Manual' : approval, pin: chosen });
  return (
    <>
      {gitOpsWarning && <Notice tone="warn">{gitOpsWarning} The next step has the YAML.</Notice>}
      <div className="grid gap-3 sm:grid-cols-3">
        <Field label="Catalog">
          <Select value={catalog} onChange={({ target }) => onChange({ ...settings, catalog: target.value })}>
            {[...new Set([saved.catalog, ...view.catalogs])].map((each) => (
              <option key={each}>{each}</option>
            ))}
          </Select>
        </Field>
        <Field label="Channel">
          <Select value={channel} onChange={({ target }) => onChange({ ...settings, channel: target.value })}>
            {[...channels].map((each) => (
              <option key={each} value={each}>
                {each || 'All channels'}
                {each === pkg?.defaultChannel && ' (default)'}
              </option>
            ))}
          </Select>
        </Field>
        <Field label="Approval">
          <Select value={approval} onChange={({ target }) => setApproval(target.value as Approval)}>
            <option>Automatic</option>
            <option>Manual</option>
          </Select>
        </Field>
        <Field label="Pin" hint="This version, and no further. It needs Manual approval.">
          <Select value={pin} onChange={({ target }) => setPin(target.value)}>
            {[...pins].map((each) => (
              <option key={each} value={each}>
                {each || 'None'}
              </option>
            ))}
          </Select>
        </Field>
        <div className="sm:col-span-2">
          <Field
            label="Maintenance window"
            hint={
              fault ? (
                <span className="text-bad">{fault}</span>
              ) : (
                "When its plans may be approved. With none, the Namespace's window counts."
              )
            }
          >
            <Input
              aria-invalid={Boolean(fault)}
              placeholder="such as Sat,Sun 02:00-06:00 Europe/Berlin"
              value={settings.window.replaceAll('\n', '; ')}
              onChange={({ target }) => onChange({ ...settings, window: target.value })}
            />
          </Field>
        </div>
      </div>
      <Notice>{forecast.summary}</Notice>
      {forecast.warnings.map((warning) => (
        <Notice key={warning} tone="warn">
          {warning}
        </Notice>
      ))}
      {error && <ErrorNotice error={error} />}
      {data && <PackageGraph compact pkg={data.pkg} edges={data.edges} markers={markers} route={route} />}
    </>
  );
}

function faultIn(window: string): string | undefined {
  const parsed = window.trim() ? parseWindows(window) : undefined;
  return parsed && 'error' in parsed ? parsed.error : undefined;
}

/** Newest first. */
function versionsIn(pkg: CatalogPackage, channel: string): string[] {
  return channelsFollowed(pkg, channel)
    .flatMap(({ entries }) => entries.flatMap(({ name }) => findBundle(pkg, name)?.version ?? []))
    .sort((a, b) => compareVersionText(b, a));
}
