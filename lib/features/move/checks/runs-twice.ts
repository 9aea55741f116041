import { isKnown } from '@/lib/state/collection';
import { extensionsIn } from '@/lib/state/extensions';
import { csvsOfPackage, moveCheck, nameOthers, namesakeOf } from '../move-check';

export default moveCheck({
  rule: 'runs-twice',
  title: 'Package runs elsewhere too',
  about: 'The package also runs in another namespace or as an extension, or an extension has its name.',
  severity: 'error',
  advice: 'Uninstall the others first, or keep them all under OLM v0.',
  *run({ state, operator: { record, csv }, unread }) {
    const namesake = namesakeOf(state, record.package);
    if (namesake) yield `ClusterExtension ${namesake.name} has this package, or its name, already.`;
    const { names, count } = nameOthers(
      csvsOfPackage(state, record.package),
      (other) => other === csv,
      ({ metadata }) => `${metadata.name} in ${metadata.namespace}`,
    );
    if (count > 0)
      yield `${names} ${count > 1 ? 'run' : 'runs'} the same package, which OLM v1 installs once for the whole cluster.`;
    for (const kind of [state.csvs, extensionsIn(state)])
      if (!isKnown(kind)) yield unread(kind.reason ?? 'Operators in other namespaces cannot be listed.');
  },
});
