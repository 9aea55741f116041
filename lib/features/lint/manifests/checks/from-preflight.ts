import crdStoredVersion from '@/lib/preflight/checks/crd-stored-version';
import immutableSelector from '@/lib/preflight/checks/immutable-selector';
import invalidWebhook from '@/lib/preflight/checks/invalid-webhook';
import stepRejected from '@/lib/preflight/checks/step-rejected';
import unsupportedKind from '@/lib/preflight/checks/unsupported-kind';
import { mayMeetImmutableField } from '@/lib/preflight/immutable-fields';
import { bundleManifestCheck } from '../manifest-check';
import {
  csvWith,
  faultsBy,
  firstInstallFacts,
  forAuthors,
  hopFacts,
  withoutLabels,
  withoutSchemas,
} from '../preflight';

/** The failures that an author can foresee with no cluster. */
export default [
  bundleManifestCheck({
    ...forAuthors(immutableSelector, 'Keep the old selector, or rename the Deployment so that OLM creates a new one.'),
    hop: {
      aspect({ csv }) {
        const deployments = csv.spec?.install?.spec?.deployments?.map(({ name, spec }) => ({
          name,
          spec: { selector: spec?.selector },
        }));
        return [csvWith({ install: { spec: { deployments } } })];
      },
      run: (after, before) => faultsBy(immutableSelector, hopFacts(after, before)),
    },
  }),
  bundleManifestCheck({
    ...forAuthors(
      crdStoredVersion,
      'Keep that version in the CRD, with served: false if you like, until an earlier release has migrated the resources and removed it from status.storedVersions.',
    ),
    hop: {
      aspect: ({ crds }) => [csvWith({}), ...crds.map(withoutSchemas)],
      run: (after, before) => faultsBy(crdStoredVersion, hopFacts(after, before)),
    },
  }),
  bundleManifestCheck({
    ...forAuthors(
      stepRejected,
      'Give the field the value that Kubernetes accepts. To change an immutable field, rename the object.',
    ),
    alone: (linted) => faultsBy(stepRejected, firstInstallFacts(linted)),
    hop: {
      aspect: ({ objects, crds }) => [
        csvWith({}),
        ...crds.map(withoutSchemas),
        ...objects
          .filter((object) => object.kind !== 'CustomResourceDefinition' && mayMeetImmutableField(object))
          .map(withoutLabels),
      ],
      run: (after, before) => faultsBy(stepRejected, hopFacts(after, before)),
    },
  }),
  bundleManifestCheck({
    ...forAuthors(unsupportedKind, 'Take the object out of the bundle, and have the operator create it.'),
    alone: (linted) => faultsBy(unsupportedKind, firstInstallFacts(linted)),
  }),
  bundleManifestCheck({
    ...forAuthors(
      invalidWebhook,
      "In spec.webhookdefinitions, give each webhook its own name, one of the CSV's Deployments, and rules for the operator's own API groups. A conversion webhook needs AllNamespaces as the only install mode.",
    ),
    alone: (linted) => faultsBy(invalidWebhook, firstInstallFacts(linted)),
  }),
];
