import { unknown } from '@/lib/base/check/fact';
import { reviewPermissions } from '../permissions';
import { unreadManifests } from '../rollout';
import { bundleCheck, passes } from '../upgrade-check';

export default bundleCheck({
  rule: 'permissions',
  title: 'Permissions not compared',
  about: 'It never fails. It is not checked where a role that the bundle overwrites or refers to cannot be read.',
  severity: 'warning',
  advice: 'Grant `get` on the roles and bindings that it names.',
  run: ({ bundle, cluster }) => {
    const isUnread = bundle.unread || !bundle.next.known || !bundle.current.known;
    const gaps = reviewPermissions(bundle, cluster).notChecked.map(isUnread ? unreadManifests : unknown);
    return [...gaps, passes('Every permission was compared with what the operator has now.')];
  },
});
