import { wayIntoRange } from '@/lib/resolver/v1/explain';
import type { ExtensionModel } from '@/lib/state/extensions';
import { doctorCheck } from '../check';
import { unresolvedFault } from '../extension';
import { editFilter, pinToInstalled, type ExtensionRepair } from '../repairs/extension';

export default doctorCheck({
  rule: 'no-upgrade-edge',
  title: 'No upgrade edge',
  about: "No upgrade edge leads from the installed version into the extension's range.",
  severity: 'error',
  advice: 'Widen the range, so that it holds each version on the way.',
  order: 530,
  inFailedExtension: (facts) => unresolvedFault(facts, () => waysOn(facts.model)),
});

function waysOn(model: ExtensionModel): ExtensionRepair[] {
  const version = wayIntoRange(model.filter, model.catalogs, model.installed!)?.version;
  const risk =
    'SelfCertified ignores the upgrade edges from now on. The publisher has not tested this move, and it can lose data.';
  return [
    ...(version ? editFilter(model, 'set-version', `Widen the version to ${version}`, { version }) : []),
    ...pinToInstalled(model),
    ...editFilter(
      model,
      'self-certify',
      'Force the move with SelfCertified',
      { upgradeConstraintPolicy: 'SelfCertified' },
      [risk],
    ),
  ];
}
