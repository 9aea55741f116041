import { evidenceOn, type Evidence } from '@/lib/base/check/finding';
import type { CustomResourceDefinition } from '@/lib/base/kube/builtin';
import { RESOURCES } from '@/lib/base/kube/resources';
import { listOf } from '@/lib/base/text/words';
import { doctorCheck } from '../check';
import { incomingName, type ClusterExtensionFacts } from '../extension';
import type { OlmNamespaceFacts } from '../facts';
import { aboutFailure, failuresOf } from '../plan-failure';
import { pinToInstalled } from '../repairs/extension';
import { reinstallAll } from '../repairs/reinstall';

const DROPS = /risk of data loss|status\.storedVersions.{0,80}must appear in spec\.versions/;
const BY_BACKUP =
  'save the resources, delete the CRD, and create them again at the new version once it is installed. Deleting a CRD deletes its resources';

export default doctorCheck({
  rule: 'crd-stored-version',
  title: 'CRD drops a stored version',
  about: "The upgrade's CRD lacks a version in which resources may be stored.",
  severity: 'error',
  advice:
    "Reinstall the version that ran. Then store the resources at a version that stays, and remove the old one from the CRD's status.storedVersions.",
  order: 140,
  planMessage: DROPS,
  extensionMessage: DROPS,
  inNamespace: (facts) =>
    Promise.all(
      failuresOf(facts, 'crd-stored-version').map(async (failure) => {
        const { what, evidence, advice } = await dropIn(facts, failure.message);
        const about = aboutFailure(failure);
        return {
          ...about,
          summary: `The install stopped because ${what}.`,
          evidence: [...about.evidence, ...evidence],
          advice: `Reinstall the version that ran, if its CRDs can still return. ${advice} Deleting only the new CSV leaves the upgrade stuck.`,
          repairs: reinstallAll(facts, failure.subscriptions),
        };
      }),
    ),
  async inFailedExtension(facts) {
    const { what, evidence, advice } = await dropIn(facts, facts.message);
    return [
      {
        summary: `${incomingName(facts.model)} is refused, because ${what}.`,
        evidence,
        advice,
        repairs: pinToInstalled(facts.model),
      },
    ];
  },
});

async function dropIn(
  { read }: OlmNamespaceFacts | ClusterExtensionFacts,
  message: string,
): Promise<{ what: string; evidence: Evidence[]; advice: string }> {
  const name = /(?:risk of data loss updating|CustomResourceDefinition\S*) "?([\w.-]+)/.exec(message)?.[1];
  const version = /(?:removes version |storedVersions\S* Invalid value: ")(\w+)/.exec(message)?.[1];
  const [crd] = name ? (await read(RESOURCES.crds, { fields: { 'metadata.name': name } })).items : [];
  const served = crd?.spec?.versions?.filter((each) => each.served).map((each) => each.name);
  return {
    what: `${name ? `CRD ${name}` : 'a CRD'} would lose ${version ? `version ${version}` : 'a version'}, in which resources may still be stored`,
    evidence: crd && served ? [evidenceOn(crd, `It serves ${listOf(served) || 'no version'}`)] : [],
    advice: wayForward(crd, version),
  };
}

/** Resources can move only to a version that the CRD has today, and that it stores. */
function wayForward(crd: CustomResourceDefinition | undefined, dropped: string | undefined): string {
  const forget = `remove ${dropped ?? 'the old version'} from the CRD's status.storedVersions`;
  const versions = crd?.spec?.versions;
  if (!versions || !dropped)
    return `If the CRD has a version that stays, store every resource at that one and ${forget}. If it has none, go by way of a release that serves both.`;
  const others = versions.filter(({ name, served, storage }) => name !== dropped && (served || storage));
  if (others.length === 0)
    return `The CRD serves only ${dropped}, so its resources have no other version to move to. Go by way of a release that serves both versions. If there is none, ${BY_BACKUP}.`;
  const stored = others.find(({ storage }) => storage);
  return `Before trying again, ${stored ? '' : `make ${others.at(-1)!.name} the CRD's storage version, `}migrate the stored resources to ${(stored ?? others.at(-1)!).name}, and ${forget}.`;
}
