import { groupBy } from '@/lib/base/group-by';
import { listOf } from '@/lib/base/text/words';
import { compareVersionText } from '@/lib/base/versions/version';
import { labelOf } from '@/lib/catalog/labels';
import { findBundle } from '@/lib/catalog/model';
import { eachBundleCheck, packageCheck, predecessorsIn } from '../package-check';

const MODES = ['OwnNamespace', 'SingleNamespace', 'MultiNamespace', 'AllNamespaces'];

export default [
  eachBundleCheck({
    rule: 'invalid-install-modes',
    title: 'Invalid install modes',
    about: 'A CSV supports no install mode, lists one twice, or names one that OLM does not know.',
    severity: 'warning',
    advice: 'In spec.installModes, list each mode once, and mark at least one as supported.',
    *run({ name, runsOn }, pkg) {
      const unknown = runsOn?.installModes?.find((mode) => !MODES.includes(mode));
      if (unknown !== undefined) {
        const summary = `${labelOf(pkg, name)} has "${unknown}" in installModes, which is no install mode that OLM knows.`;
        yield { summary, advice: `Write one of ${listOf(MODES)}.` };
      }
      if (runsOn?.repeatedMode !== undefined)
        yield {
          summary: `${labelOf(pkg, name)} lists the install mode ${runsOn.repeatedMode} twice in installModes, so OLM fails it.`,
        };
      else if (runsOn?.installModes?.length === 0)
        yield {
          summary: `${labelOf(pkg, name)} supports no install mode in installModes, so no OperatorGroup can run it.`,
        };
    },
  }),
  packageCheck({
    rule: 'unsupported-install-mode',
    title: 'Unsupported install mode',
    about: 'A hop leads to a bundle that drops an install mode, so the upgrade fails for those who use that mode.',
    severity: 'warning',
    advice: 'Keep supporting the mode, or say in the release notes that the OperatorGroup must change first.',
    *run({ pkg }) {
      const used = MODES.filter((mode) => pkg.bundles.some(({ runsOn }) => runsOn?.installModes?.includes(mode)));
      for (const { name, runsOn } of pkg.bundles) {
        const lacking = runsOn?.installModes?.length ? used.filter((mode) => !runsOn.installModes!.includes(mode)) : [];
        if (lacking.length === 0) continue;
        const before = [...(predecessorsIn(pkg).get(name) ?? [])].map((from) => findBundle(pkg, from)!);
        const byDropped = groupBy(before, (from) =>
          listOf(lacking.filter((mode) => from.runsOn?.installModes?.includes(mode))),
        );
        for (const [modes, same] of byDropped) {
          if (!modes) continue;
          const labels = listOf(same.map((from) => labelOf(pkg, from.name)).sort(compareVersionText), 3);
          const summary = `${labelOf(pkg, name)} drops the install mode ${modes}. The upgrade from ${labels} fails wherever the OperatorGroup needs that.`;
          yield { bundle: name, summary };
        }
      }
    },
  }),
];
