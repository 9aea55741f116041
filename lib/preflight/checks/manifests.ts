import { unreadManifests, unreadSteps } from '../rollout';
import { bundleCheck, passes } from '../upgrade-check';

export default bundleCheck({
  rule: 'manifests',
  title: 'Manifests not read',
  about:
    'It never fails. It is not checked where the manifests of a bundle, or of the one that it replaces, were not read, and then stands for every check that needs them.',
  severity: 'warning',
  advice:
    'Supply the bundles with `--with`, let olmscope pull them with `--pull`, or grant `get` on the ConfigMaps beside the catalog.',
  run: ({ bundle }) => {
    const facts = [
      ...unreadSteps(bundle),
      bundle.next,
      bundle.current,
      ...bundle.steps.map(({ manifest }) => manifest),
    ];
    const unread = facts.find((fact) => !fact.known);
    return [unread ? unreadManifests(unread.reason) : passes('Every manifest was read.')];
  },
});
