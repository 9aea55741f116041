import * as z from 'zod';
import type { PinExport } from '@/lib/features/pins/export';
import type { SettingsView, UpgradeOffer, UpgradeProgress } from '@/lib/features/pins/view';
import { change, post, read } from './endpoint';
import { namespacedName, objectName, reasonText } from './inputs';

const operator = z.object({ namespace: objectName, subscription: objectName });

/** A catalog or a window that is left out stays as it is. */
const subscriptionSettings = z.object({
  catalog: z
    .string()
    .regex(/^[^/]{1,253}\/[^/]{0,253}$/, 'must be NAMESPACE/NAME')
    .optional(),
  channel: z.string().max(253).default(''),
  approval: z.enum(['Automatic', 'Manual']),
  pin: z.string().trim().max(253).default(''),
  window: z.string().trim().max(1000).optional(),
});

export const getPinExport = read<PinExport>()(
  'pins/export',
  'What the cluster runs, as pinned manifests',
  z.object({ namespace: z.string().optional() }),
);

export const getUpgradeOffer = read<UpgradeOffer>()(
  'pins/upgrade',
  'Whether an operator can be taken to a version',
  operator.extend({ bundle: objectName }),
);

export const continueUpgrade = post<UpgradeProgress>()(
  'pins/upgrade',
  'Approves the next hop towards a version',
  operator.extend({
    version: objectName,
    bundles: z.array(objectName).max(10_000),
    companions: z.array(objectName).max(10_000).optional(),
    gains: z.array(z.string()).max(100_000).optional(),
    passesPin: z.string().optional(),
    allowUnchecked: z.boolean().default(false),
    ticket: reasonText.optional(),
    windowOverride: reasonText.optional(),
  }),
);

export const getSubscriptionSettings = read<SettingsView>()(
  'subscription-settings',
  "A Subscription's settings, and the effect of changing them",
  namespacedName.extend(subscriptionSettings.partial({ approval: true }).shape),
);

export const editSubscription = change(
  'subscription-settings',
  "Changes a Subscription's settings",
  namespacedName.extend(subscriptionSettings.shape),
);
