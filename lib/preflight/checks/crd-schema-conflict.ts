import { unknown } from '@/lib/base/check/fact';
import type { KubeObject } from '@/lib/base/kube/objects';
import { formatPath, sharedVersions, type Schema } from '@/lib/base/kube/schema';
import { countOf } from '@/lib/base/text/words';
import { compareVersionText, parseVersion } from '@/lib/base/versions/version';
import { crdSubject, forEachUpdate, hasConversionWebhook, isConversionFailure } from '../crd-replacements';
import { diffSchemas, isAffected } from '../schema-diff';
import { CHECKED_FORMATS, validateResources } from '../validate';
import { bundleCheck, fails, passes, type Seen } from '../upgrade-check';

/** Since 0.28, OLM only warns of resources that do not fit where a webhook will convert them. */
function trustsConversion(olmVersion: string | undefined): boolean {
  return !parseVersion(olmVersion) || compareVersionText(olmVersion, '0.28.0') >= 0;
}

export default bundleCheck({
  rule: 'crd-schema-conflict',
  title: 'CRD rejects existing resources',
  about: 'A new schema rejects a resource that exists, or the API server fails to list the resources.',
  severity: 'error',
  advice: 'Edit or delete those resources first.',
  under: 'v0',
  run: ({ bundle, cluster }) =>
    forEachUpdate(bundle, cluster, (existing, planned, resourcesAt) =>
      sharedVersions(existing, planned).map(({ name: version, before, after }): Seen => {
        const crd = `${planned.metadata.name} ${version}`;
        const resources = resourcesAt(version);
        if (!resources.known && resources.failed) {
          if (isConversionFailure(existing, resources)) return unknown(`${crd} cannot be listed.`);
          const message = `OLM lists the resources of ${crd} before it updates the CRD, and that list fails. ${resources.reason}`;
          return fails('its resources cannot be listed', message, crdSubject(planned));
        }
        if (hasConversionWebhook(planned) && trustsConversion(cluster.olmVersion)) {
          return passes(`${planned.metadata.name} has a conversion webhook, so OLM accepts resources that do not fit.`);
        }
        if (!resources.known) {
          // OLM lets unknown fields pass, so a field that goes rejects nothing.
          return diffSchemas(before, after).every(({ change }) => change === 'removed')
            ? passes('Some resources cannot be read, but their schema asks for nothing new.')
            : resources;
        }
        const violations = validateResources(after, resources.value);
        if (!violations.known) return unknown(`${crd}: ${violations.reason}`);
        if (violations.value.length === 0) {
          return (
            newUncheckedFormat(before, after, resources.value) ??
            passes('Every resource that was read fits its new schema.')
          );
        }
        const examples = violations.value.slice(0, 3).map(({ resource: { metadata }, message }) => {
          return `${[metadata.namespace, metadata.name].filter(Boolean).join('/')}: ${message}`;
        });
        const rejected = countOf(violations.value.length, 'existing resource');
        return fails(
          `the new schema rejects ${rejected}`,
          `${crd} rejects ${rejected}. ${examples.join('; ')}.`,
          crdSubject(planned),
        );
      }),
    ),
});

/** Kubernetes has its own reading of formats such as `duration` and `hostname`, which Ajv does not share. */
function newUncheckedFormat(before: Schema, after: Schema, resources: KubeObject[]): Seen | undefined {
  const harmless = [...CHECKED_FORMATS, 'int64', 'float', 'double', 'password'];
  const change = diffSchemas(before, after).find(
    (each) =>
      each.format !== undefined &&
      !harmless.includes(each.format) &&
      resources.some((resource) => isAffected(resource, each)),
  );
  const reason =
    change && `${formatPath(change.path)} now has the format ${change.format}, which cannot be checked here.`;
  return reason ? unknown(reason) : undefined;
}
