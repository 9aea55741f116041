import * as z from 'zod';
import { namespacedName, objectName, reasonText } from '@/lib/base/inputs';
import { action, change, read } from '@/server/session/operation';
import { readExport } from './export';
import { buildSettingsChange, readSettings } from './subscription-views';
import { listUpgrades, startUpgrade, stopUpgrade } from './upgrade-runs';
import { readUpgradeOffer } from './upgrade-to';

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

export default [
  read({
    name: 'pins/export',
    about: 'What the cluster runs, as pinned manifests',
    input: z.object({ namespace: z.string().optional() }),
    run: (session, { namespace }) => readExport(session, namespace),
  }),
  read({
    name: 'pins/upgrade',
    about: 'Whether an operator can be taken to a version',
    input: operator.extend({ bundle: objectName }),
    run: (session, { namespace, subscription, bundle }) => readUpgradeOffer(session, namespace, subscription, bundle),
  }),
  action({
    name: 'pins/upgrade',
    about: 'Starts an upgrade to a version, whose hops the server approves one by one, and gives its progress',
    input: operator.extend({
      version: objectName,
      bundles: z.array(objectName).max(10_000),
      companions: z.array(objectName).max(10_000).optional(),
      gains: z.array(z.string()).max(100_000).optional(),
      passesPin: z.string().optional(),
      allowUnchecked: z.boolean().default(false),
      acknowledged: z.array(z.string()).max(1000).optional(),
      reason: reasonText.optional(),
      ticket: reasonText.optional(),
      windowOverride: reasonText.optional(),
    }),
    run: startUpgrade,
  }),
  read({
    name: 'pins/upgrades',
    about: 'The upgrades that the server runs for you, and those that a stopped server left',
    input: z.object({ namespace: z.string().optional() }),
    run: listUpgrades,
  }),
  action({
    name: 'pins/upgrades/stop',
    about: 'Stops an upgrade of yours, or forgets one that has ended',
    input: operator,
    run: stopUpgrade,
  }),
  read({
    name: 'subscription-settings',
    about: "A Subscription's settings, and the effect of changing them",
    input: namespacedName.extend(subscriptionSettings.partial({ approval: true }).shape),
    run: (session, { namespace, name, approval, ...rest }) =>
      readSettings(session, namespace, name, approval && { approval, ...rest }),
  }),
  change({
    name: 'changes/subscription-settings',
    about: "Changes a Subscription's settings",
    input: namespacedName.extend(subscriptionSettings.shape),
    run: (session, { namespace, name, ...settings }) => buildSettingsChange(session, namespace, name, settings),
  }),
];
