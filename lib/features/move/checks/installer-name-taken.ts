import { moveCheck } from '../move-check';

export default moveCheck({
  rule: 'installer-name-taken',
  title: "Installer's name is taken",
  about: "A service account that olmscope did not make has the installer's name.",
  severity: 'error',
  advice: 'Delete or rename that account.',
  *run({ operator: { namespace, subscription }, takenAccount, review, unread }) {
    if (takenAccount)
      yield `Service account ${takenAccount} exists in ${namespace}, and whoever uses it would get the installer's rights.`;
    const { exists, needs, missing } = (subscription && review?.installer) ?? {};
    for (const fact of [exists, needs, missing]) if (fact?.known === false) yield unread(fact.reason);
  },
});
