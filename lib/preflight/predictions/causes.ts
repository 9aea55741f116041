/** What can be predicted of a bundle. The doctor gives the same names to the failures once they have happened. */
export const CAUSES = [
  'crd-stored-version',
  'crd-schema-conflict',
  'immutable-selector',
  'unsupported-install-mode',
  'missing-api',
  'requirements-not-met',
  'not-upgradeable',
  'unsupported-kind',
  'step-rejected',
  'invalid-webhook',
  'pod-rejected',
  'conversion-webhook-down',
  'api-conflict',
  'data-loss',
] as const;

export type Cause = (typeof CAUSES)[number];

/** The checks of a plan that hold under OLM v1 too. It has no OperatorGroups or conditions, and validates no resources. */
export const SHARED_CAUSES = [
  'immutable-selector',
  'missing-api',
  'unsupported-kind',
  'invalid-webhook',
  'pod-rejected',
  'data-loss',
] as const;

/** OLM v1 has these checks besides. */
export const EXTENSION_CAUSES = [
  'unsupported-bundle',
  'crd-upgrade-unsafe',
  'ownership-conflict',
  'installer-missing',
  'install-forbidden',
] as const;

export type ExtensionCause = (typeof EXTENSION_CAUSES)[number];
