import { evidenceOn } from '@/lib/base/check/finding';
import type { Deployment } from '@/lib/base/kube/builtin';
import { CLUSTER_EXTENSIONS } from '@/lib/base/kube/olm-v1';
import { RESOURCES } from '@/lib/base/kube/resources';
import { listOf } from '@/lib/base/text/words';
import { deleteStep } from '@/lib/changes/steps';
import { ADOPTION_CONSEQUENCE, adoptionSteps } from '@/lib/changes/v1/adopt';
import { INSTALLER_CONSEQUENCE, installerSteps } from '@/lib/changes/v1/installer';
import { describeFailures } from '@/lib/preflight/review';
import { INSTALLER_RULES, type ExtensionReview } from '@/lib/preflight/v1/extension-review';
import { describeRights } from '@/lib/preflight/v1/installer-rights';
import { describeConflict } from '@/lib/preflight/v1/ownership';
import { unsupportedIn } from '@/lib/resolver/v1/unsupported';
import type { ExtensionModel } from '@/lib/state/extensions';
import { SELECTOR_REFUSED } from '../rules/immutable-selector';
import { skipCrdSafety } from './crd-safety';
import { hopsAhead, pinToInstalled, retryStep, type ExtensionObservation, type ExtensionRepair } from './repairs';

/** An extension that OLM v1 has resolved, and cannot install. */
export interface FailedInstall {
  model: ExtensionModel;
  message: string;
  /** The extension's own. */
  deployments: Deployment[];
  /** That of the bundle which it resolved to. Absent while the catalogs are unread. */
  preflight: () => Promise<ExtensionReview | undefined>;
}

type Rule = (failed: FailedInstall) => ExtensionObservation | Promise<ExtensionObservation>;

const bundleOf = ({ incoming, filter }: ExtensionModel): string =>
  incoming?.bundle.name ?? `The bundle of ${filter.packageName}`;

const installer =
  (cause: 'installer-missing' | 'install-forbidden'): Rule =>
  async ({ model, preflight }) => {
    const account = model.extension.spec?.serviceAccount?.name;
    const found = (await preflight())?.installer;
    const steps = found?.needs.known && found.exists.known ? installerSteps(model.name, found, found.needs.value) : [];
    const isMissing = cause === 'installer-missing';
    const title = isMissing ? 'Create the installer account' : 'Grant what the bundle needs';
    const lacks =
      !isMissing && found?.missing.known && found.missing.value.length > 0 && describeRights(found.missing.value);
    const change = { title, steps: [...steps, retryStep(model)], consequences: [INSTALLER_CONSEQUENCE] };
    return {
      cause,
      summary: isMissing
        ? `The installer account ${account} does not exist in namespace ${model.namespace}.`
        : `The installer account ${account} lacks rights that the bundle needs${lacks ? `: it may not ${lacks}` : ''}.`,
      advice: `${isMissing ? 'Create the account, and grant it' : 'Grant it'} what the bundle needs.${found?.needs.known === false ? ` olmscope can work that out from the bundle's manifests. ${found.needs.reason}` : ''}`,
      repairs:
        steps.length > 0
          ? [
              {
                id: 'grant-installer',
                kind: 'grant-installer',
                change,
                hops: hopsAhead(model),
                clears: INSTALLER_RULES,
              },
            ]
          : [],
    };
  };

/** OpenShift 4.18 to 4.20 give the reason with no prefix. */
const UNSUPPORTED =
  /unsupported (?:bundle|resource): (.*)|(\w+Defini?tions are not supported|supported install modes .* do not support .*)/;

const unsupportedBundle: Rule = ({ model, message }) => {
  const [known] = model.incoming ? unsupportedIn(model.incoming.bundle, model.watchNamespace) : [];
  return {
    cause: 'unsupported-bundle',
    summary: `${bundleOf(model)} ${known?.words ?? `is unsupported by OLM v1: ${UNSUPPORTED.exec(message)?.slice(1).join('')}`}.`,
    advice: 'No setting of the extension changes that. Run this version under OLM v0, or pin one that OLM v1 supports.',
    repairs: pinToInstalled(model),
  };
};

const crdUpgradeUnsafe: Rule = async ({ model, message, preflight }) => {
  const { incoming } = model;
  const crds = [...message.matchAll(/validating upgrade for CRD "([^"]+)"/g)].map(([, crd]) => crd!);
  const { checks = [] } = (await preflight()) ?? {};
  const refusals = describeFailures(checks.filter(({ rule }) => rule === 'crd-upgrade-unsafe'));
  return {
    cause: 'crd-upgrade-unsafe',
    summary:
      `${incoming?.bundle.name ?? 'The new version'} changes ${listOf(crds)} in a way that OLM v1's safety check refuses. ${refusals[0] ?? ''}`.trim(),
    advice:
      'Go back to the installed version or turn the check off for this one upgrade, whose preview names the data that it loses.',
    repairs: [...pinToInstalled(model), ...skipCrdSafety(model, refusals)],
  };
};

const ownershipConflict: Rule = async ({ model, message, preflight }) => {
  const { name, namespace, extension, installed } = model;
  const conflicts = (await preflight())?.conflicts ?? [];
  const [, kind = 'An object', object = 'of the bundle'] =
    /(\w+) ['"]([^'"]+)['"][^:]* (?:already )?exists/.exec(message) ?? [];
  const csv = conflicts.flatMap(({ csvs }) => csvs)[0];
  const repairs: ExtensionRepair[] = [];
  if (conflicts.length > 0 && conflicts.every(({ owner }) => !owner)) {
    const steps = [...adoptionSteps(name, namespace, conflicts), retryStep(model)];
    repairs.push({
      id: 'adopt',
      kind: 'adopt',
      change: { title: 'Let the extension adopt them', steps, consequences: [ADOPTION_CONSEQUENCE] },
      hops: hopsAhead(model),
      clears: ['ownership-conflict'],
    });
  } else if (!installed) {
    const steps = [
      deleteStep(CLUSTER_EXTENSIONS, extension, `Delete ClusterExtension ${name}, and leave every object.`, {
        orphan: true,
      }),
    ];
    const consequences = ['It has installed nothing, so nothing stops.'];
    repairs.push({
      id: 'delete-extension',
      kind: 'delete-extension',
      change: { title: 'Delete the extension', steps, consequences },
    });
  }
  return {
    cause: 'ownership-conflict',
    summary: csv
      ? `OLM v0 runs ${csv.metadata.name} in ${csv.metadata.namespace}, and OLM v1 does not take over its objects.`
      : `${kind} ${object} exists already, and OLM v1 does not take over what it did not make.`,
    evidence: conflicts.map((conflict) => evidenceOn(conflict.object, describeConflict(conflict))),
    advice: csv
      ? 'Delete this extension. To hand the operator over with its resources, use Move to v1 on its page.'
      : 'If nothing else owns the object, let the extension adopt it. Otherwise remove its owner, or this extension. Deleting a CRD deletes its resources.',
    repairs,
  };
};

const missingApi: Rule = ({ model, message }) => {
  const apis = [
    ...new Set(
      [...message.matchAll(/no matches for kind "(\w+)" in version "([^"]+)"/g)].map(
        ([, kind, version]) => `${kind} (${version})`,
      ),
    ),
  ];
  const isCertificate = message.includes('cert-manager.io');
  return {
    cause: 'missing-api',
    summary: `${bundleOf(model)} needs ${listOf(apis)}, which the cluster does not serve.${isCertificate ? " OLM v1 gets a webhook's certificate from cert-manager." : ''}`,
    advice: `Install ${isCertificate ? 'cert-manager' : 'what provides that API'}. OLM v1 then goes on by itself.`,
    repairs: pinToInstalled(model),
  };
};

const immutableSelector: Rule = ({ model, message, deployments }) => {
  const refused = deployments.filter(({ metadata }) => message.includes(`"${metadata.name}"`));
  const steps = refused.map((each) =>
    deleteStep(RESOURCES.deployments, each, `Delete Deployment ${each.metadata.name}.`),
  );
  const consequences = [
    'The operator stops until OLM v1 has created the Deployment again, which finishes the upgrade.',
    'CRDs and custom resources stay.',
  ];
  const change = { title: 'Delete the Deployment', steps: [...steps, retryStep(model)], consequences };
  const kind = 'delete-deployment';
  const repair: ExtensionRepair = { id: kind, kind, change, hops: hopsAhead(model), clears: ['immutable-selector'] };
  return {
    cause: 'immutable-selector',
    summary: `${bundleOf(model)} changes the selector of its Deployment, which Kubernetes does not allow.`,
    advice: 'Delete the Deployment. OLM v1 creates it again from the new version.',
    repairs: [...(refused.length > 0 ? [repair] : []), ...pinToInstalled(model)],
  };
};

const bundleUnpackFailed: Rule = ({ model, message }) => ({
  cause: 'bundle-unpack-failed',
  summary: `OLM v1 cannot pull ${model.incoming?.bundle.image ?? 'the bundle image'}.`,
  advice: /unauthorized|denied|authentication/i.test(message)
    ? "Add the registry's credentials to operator-controller's pull secret."
    : 'Check that the image exists, or its mirror, and that operator-controller can reach the registry and has its credentials.',
  repairs: pinToInstalled(model),
});

const unrecognised: Rule = ({ model }) => ({
  cause: 'unknown',
  summary: `OLM v1 cannot install ${model.name}, for a reason that olmscope does not recognise.`,
  advice: "Read OLM's message, and operator-controller's log.",
  repairs: pinToInstalled(model),
});

/** The first that matches is the cause. A message often quotes a further error, so the specific ones come first. */
const RULES: [RegExp, Rule][] = [
  [/service ?accounts? "[^"]*" not found|unable to authenticate .*ServiceAccount/i, installer('installer-missing')],
  [UNSUPPORTED, unsupportedBundle],
  [/validating upgrade for CRD/, crdUpgradeUnsafe],
  [/cannot be managed by operator-controller|invalid ownership metadata|object collisions/, ownershipConflict],
  [/no matches for kind/, missingApi],
  [SELECTOR_REFUSED, immutableSelector],
  [/is forbidden: [uU]ser |pre-authorization failed|attempting to grant RBAC/, installer('install-forbidden')],
  [
    /error (creating image source|copying image|getting manifest|parsing image reference)|reading manifest|pinging container registry/,
    bundleUnpackFailed,
  ],
];

export async function observeInstallFailure(failed: FailedInstall): Promise<ExtensionObservation> {
  return (RULES.find(([pattern]) => pattern.test(failed.message))?.[1] ?? unrecognised)(failed);
}
