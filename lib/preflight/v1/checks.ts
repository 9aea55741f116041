import type { Fact } from '@/lib/base/check/fact';
import type { CustomResourceDefinition as Crd } from '@/lib/base/kube/builtin';
import type { KubeObject } from '@/lib/base/kube/objects';
import { listOf } from '@/lib/base/text/words';
import type { Bundle } from '@/lib/catalog/model';
import { unsupportedDependencies, unsupportedInCsv } from '@/lib/resolver/v1/unsupported';
import { NOT_READ } from '../evidence';
import { csvIn } from './applied-objects';
import { crdsAsApplied } from './crd-report';
import { compareCrds, describeCrdChange } from './crd-safety';
import type { HopCheck as Check } from './extension-preflight';
import type { Installer } from './installer';
import { describeRights } from './installer-rights';
import { describeConflict, type Conflict } from './ownership';

type Cause = Check['cause'];

const MAX_MESSAGES = 8;

const passing = (cause: Cause, message: string): Check => ({ cause, outcome: 'passes', messages: [message] });
const unchecked = (cause: Cause, { reason }: { reason: string }): Check => ({
  cause,
  outcome: 'not-checked',
  messages: [reason],
});

function failing(cause: Cause, brief: string, all: string[]): Check {
  const more = all.length > MAX_MESSAGES ? [`There are ${all.length - MAX_MESSAGES} more.`] : [];
  return { cause, outcome: 'fails', brief, messages: [...all.slice(0, MAX_MESSAGES), ...more] };
}

export function checkSupport(bundle: Bundle, objects: Fact<KubeObject[]>, watchNamespace?: string): Check {
  const csv = (objects.known ? csvIn(objects.value)?.spec : undefined) ?? (bundle.csv?.installModes && bundle.csv);
  const found = [...unsupportedDependencies(bundle), ...(csv ? unsupportedInCsv(csv, watchNamespace) : [])];
  if (found.length > 0) {
    const messages = found.map(({ words }) => `The bundle ${words}.`);
    return failing('unsupported-bundle', 'OLM v1 does not support the bundle', messages);
  }
  if (!csv) return unchecked('unsupported-bundle', objects.known ? { reason: 'The bundle holds no CSV.' } : objects);
  return passing('unsupported-bundle', 'It has no dependency or APIService, and its install mode suits OLM v1.');
}

/** `existing` has each CRD as it will be when the bundle is applied. */
export function checkCrdSafety(objects: Fact<KubeObject[]>, existing: Map<string, Fact<Crd | undefined>>): Check {
  if (!objects.known) return unchecked('crd-upgrade-unsafe', objects);
  const pairs = crdsAsApplied(objects.value).map((crd) => ({ crd, old: existing.get(crd.metadata.name) ?? NOT_READ }));
  const refusals = pairs.flatMap(({ crd, old }) =>
    (old.known && old.value ? compareCrds(old.value, crd) : [])
      .filter(({ v1Safe }) => !v1Safe)
      .map((change) => `${crd.metadata.name} ${describeCrdChange(change)}.`),
  );
  if (refusals.length > 0) return failing('crd-upgrade-unsafe', 'a CRD fails the safety check', refusals);
  const [unread] = pairs.flatMap(({ old }) => (old.known ? [] : [old]));
  return unread
    ? unchecked('crd-upgrade-unsafe', unread)
    : passing('crd-upgrade-unsafe', 'Every CRD change is one that OLM v1 allows.');
}

/** With OLM v1's check off, the upgrade goes through. What the check would have said is still told, and never as a pass. */
export function withCrdSafetyOff({ cause, outcome, messages }: Check): Check {
  const off = `OLM v1's CRD safety check is off${outcome === 'fails' ? ', and would have refused this:' : '.'}`;
  return { cause, outcome: 'not-checked', isOff: true, messages: [off, ...messages] };
}

export function hasWebhooks(objects: KubeObject[]): boolean {
  return Boolean(csvIn(objects)?.spec?.webhookdefinitions?.length);
}

/** Adds to the check of the bundle's own kinds: a webhook's certificate needs a provider too. */
export function withCertificates(check: Check, objects: Fact<KubeObject[]>, hasProvider: Fact<boolean>): Check {
  if (!objects.known || !hasWebhooks(objects.value) || (hasProvider.known && hasProvider.value)) return check;
  if (!hasProvider.known) return check.outcome === 'passes' ? unchecked(check.cause, hasProvider) : check;
  const message =
    "The bundle has a webhook, and OLM v1 gets a webhook's certificate from cert-manager, which is not installed.";
  return failing(check.cause, 'its webhook needs cert-manager', [
    ...(check.outcome === 'fails' ? check.messages : []),
    message,
  ]);
}

export function checkOwnership(conflicts: Conflict[], unread: string | undefined): Check {
  if (conflicts.length > 0) {
    const names = conflicts.map(({ object }) => `${object.kind} ${object.metadata.name}`);
    return failing('ownership-conflict', `it did not make ${listOf(names, 2)}`, conflicts.map(describeConflict));
  }
  if (unread) return unchecked('ownership-conflict', { reason: unread });
  return passing('ownership-conflict', 'Nothing else has made an object of the bundle.');
}

export function checkInstaller({ account, namespace, exists, missing }: Installer): Check[] {
  if (exists.known && !exists.value) {
    const message = `Namespace ${namespace} has no service account ${account}.`;
    return [failing('installer-missing', 'the installer account is missing', [message])];
  }
  const presence = exists.known
    ? passing('installer-missing', `${account} exists.`)
    : unchecked('installer-missing', exists);
  if (!missing.known) return [presence, unchecked('install-forbidden', missing)];
  if (missing.value.length === 0)
    return [presence, passing('install-forbidden', `${account} has the rights that the bundle needs.`)];
  const message = `The installer account ${account} may not ${describeRights(missing.value)}.`;
  return [presence, failing('install-forbidden', 'the installer account lacks rights', [message])];
}
