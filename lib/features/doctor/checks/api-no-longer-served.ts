import { evidenceOn } from '@/lib/base/check/finding';
import type { CustomResourceDefinition } from '@/lib/base/kube/builtin';
import { idOf } from '@/lib/base/kube/objects';
import type { ClusterServiceVersion } from '@/lib/base/kube/olm';
import { RESOURCES } from '@/lib/base/kube/resources';
import { listOf } from '@/lib/base/text/words';
import { patchStep } from '@/lib/changes/steps';
import { claimsOn } from '@/lib/state/crd-ownership';
import { describeOperator } from '@/lib/state/operator';
import { doctorCheck, type DoctorFault } from '../check';
import { aboutCsv, csvsWithReason, phaseEvidence, unmetRequirements } from '../csv-status';
import { inEach, type OlmNamespaceFacts } from '../facts';
import { isSameObject, listNames, type Repair } from '../finding';
import { isStillArriving, planFailures } from '../plan-failure';

/** A new CSV whose plan has not brought its CRD yet shows the same row, and has another cause. */
export default doctorCheck({
  rule: 'api-no-longer-served',
  title: 'API version no longer served',
  about: 'A CRD has stopped serving a version that a CSV owns.',
  severity: 'error',
  advice: 'Serve that version again in the CRD.',
  order: 280,
  inNamespace: (facts) =>
    inEach(
      csvsWithReason(facts, 'RequirementsNotMet').filter(
        (csv) =>
          !planFailures(facts).some(({ csvNames }) => csvNames.includes(csv.metadata.name)) &&
          !isStillArriving(facts, csv, unmetRequirements(csv)),
      ),
      (csv) => faultOf(facts, csv),
    ),
});

async function faultOf(facts: OlmNamespaceFacts, csv: ClusterServiceVersion): Promise<DoctorFault[]> {
  const rows = unmetRequirements(csv);
  const owned = (csv.spec?.customresourcedefinitions?.owned ?? []).filter(
    ({ name }) => rows.length === 0 || rows.some((row) => row.name === name),
  );
  const judged = await Promise.all(
    owned.map(async ({ name = '', version = '' }) => {
      const [crd] = (await facts.read(RESOURCES.crds, { fields: { 'metadata.name': name } })).items;
      const row = rows.find((each) => each.name === name);
      const isUnserved = crd?.spec?.versions
        ? !crd.spec.versions.some((each) => each.name === version && each.served)
        : /not served/.test(row?.message ?? '');
      return isUnserved ? [{ name, version, crd, row }] : [];
    }),
  );
  const unserved = judged.flat();
  if (unserved.length === 0) return [];

  const successors = facts.csvs.filter(({ spec }) => spec?.replaces === csv.metadata.name);
  const waits = successors.length > 0 ? ` ${listNames(successors)} waits for it, and so cannot replace it.` : '';
  const listed = unserved.filter(({ crd, version }) => crd?.spec?.versions?.some(({ name }) => name === version));
  return [
    {
      ...aboutCsv(facts, csv),
      summary: `${csv.metadata.name} owns ${listOf(unserved.map(({ name, version }) => `${version} of ${name}`))}, which the CRD no longer serves.${waits}`,
      evidence: [
        phaseEvidence(csv),
        ...unserved.map(({ name, version, crd, row }) =>
          evidenceOn(crd ?? csv, `${crd ? 'It' : `CRD ${name}`} does not serve ${version}`, row?.message),
        ),
      ],
      advice: `Serve that version again in the CRD. The CSV then succeeds${successors.length > 0 ? ', and the upgrade goes on' : ''}.`,
      repairs:
        listed.length === unserved.length
          ? [
              serveAgain(
                facts,
                listed.map(({ crd, version }) => ({ crd: crd!, version })),
              ),
            ]
          : [],
      explains: ({ subject }) => [csv, ...successors].some((each) => isSameObject(subject, idOf(each))),
    },
  ];
}

function serveAgain(facts: OlmNamespaceFacts, unserved: { crd: CustomResourceDefinition; version: string }[]): Repair {
  const steps = [...new Set(unserved.map(({ crd }) => crd.metadata.name))].map((name) => {
    const own = unserved.filter(({ crd }) => crd.metadata.name === name);
    const names = own.map(({ version }) => version);
    const { crd } = own[0]!;
    const versions = crd.spec?.versions?.map((each) => (names.includes(each.name) ? { ...each, served: true } : each));
    return patchStep(RESOURCES.crds, crd, { spec: { versions } }, `Serve ${listOf(names)} of CRD ${name} again.`);
  });
  const claims = unserved.map(({ crd }) =>
    claimsOn(facts.wholeCluster(), { name: crd.metadata.name, object: crd }, 'v1'),
  );
  const [extension] = claims.flatMap(({ owners }) => owners);
  const gap = claims.find((each) => each.gap)?.gap;
  const refusal = extension
    ? `The CRD also belongs to ${describeOperator(extension)}, and OLM v1 would undo the edit. Uninstall one of the two, and keep the CRDs.`
    : gap && `An extension may own the CRD. ${gap}`;
  const consequences = [
    'A CRD belongs to the whole cluster, so that version is served in every namespace. No resource changes.',
  ];
  return {
    id: 'serve-again',
    kind: 'serve-version',
    change: { title: 'Serve the version again', steps, consequences, refusal },
  };
}
