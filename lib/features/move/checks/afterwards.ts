import { listOf } from '@/lib/base/text/words';
import { maximaInAnnotations, maximumAgainst } from '@/lib/state/max-openshift';
import { moveCheck, nextUpgradeOf } from '../move-check';

export default [
  moveCheck({
    rule: 'stranded-under-v1',
    title: 'Next upgrade is at risk under OLM v1',
    about: 'OLM v1 would refuse its next version, or delete a CRD that this version drops.',
    severity: 'warning',
    advice: 'Upgrade under OLM v0 first.',
    *run({ next }) {
      if (!next) return;
      const { version, outcome, reasons } = nextUpgradeOf(next);
      if (outcome === 'refused')
        yield `OLM v1 will refuse its next upgrade, to ${version}, so upgrade under OLM v0 first. ${reasons.slice(0, 2).join(' ')}`;
      if (outcome === 'unknown')
        yield `Whether OLM v1 accepts its next upgrade, to ${version}, is not checked. ${reasons[0]}`;
      if (next.deletedCrds.length > 0)
        yield `Its next upgrade, to ${version}, drops ${listOf(next.deletedCrds)}. OLM v1 then deletes every resource of that kind, which OLM v0 would keep.`;
    },
  }),
  moveCheck({
    rule: 'stricter-maximum',
    title: 'Would block a cluster upgrade as an extension',
    about: "OpenShift reads an extension's `olm.maxOpenShiftVersion` more strictly than a CSV's.",
    severity: 'warning',
    advice: 'Upgrade the cluster, or the operator, first.',
    *run({ platform: { openShift }, operator: { csv } }) {
      const release = openShift.known ? openShift.value : undefined;
      const maxima = maximaInAnnotations(csv?.metadata.annotations);
      const fault = release && !maximumAgainst(maxima, release, 'v0') && maximumAgainst(maxima, release, 'v1');
      if (fault) yield `It ${fault} once the operator is an extension.`;
    },
  }),
];
