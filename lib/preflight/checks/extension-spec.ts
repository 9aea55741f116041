import { isPin } from '@/lib/resolver/v1/version-range';
import { gitOpsWarning } from '@/lib/state/gitops-manager';
import { approvalCheck, passes } from '../upgrade-check';
import { describeRights } from '../v1/installer-rights';

/** Approving an extension edits more than a plan's one field. */
export default [
  approvalCheck({
    rule: 'gitops-managed',
    title: 'GitOps will revert it',
    about: 'Argo CD or Flux manages the extension, and an approval edits its version.',
    severity: 'warning',
    advice: 'Set spec.source.catalog.version in git instead.',
    under: 'v1',
    run: ({ extension }) => {
      const summary = gitOpsWarning(extension!.extension);
      return [summary ? { subject: {}, summary } : passes('No GitOps tool manages it.')];
    },
  }),
  approvalCheck({
    rule: 'replaces-range',
    title: 'Replaces a version range',
    about: 'An approval pins the extension, in place of its range.',
    severity: 'warning',
    advice: 'To keep following new versions, widen the range instead.',
    under: 'v1',
    run: ({ extension }) => {
      const { version } = extension!.filter;
      if (version && isPin(version)) return [passes('It is pinned already.')];
      const now = version ? `the range "${version}"` : 'following every new version';
      return [{ subject: {}, summary: `This replaces ${now}, so each later version waits for approval.` }];
    },
  }),
  approvalCheck({
    rule: 'grants-installer',
    title: 'Installer account gains rights',
    about:
      'The installer account that olmscope generated lacks rights for the new version, and the approval adds them.',
    severity: 'warning',
    advice: 'Read the permissions that the new version gains, since the installer holds them too.',
    appliesTo: ({ grantsTo }) => grantsTo !== undefined,
    run: ({ grantsTo }) => {
      const { account, missing } = grantsTo!;
      const rights = missing.known && missing.value.length > 0 ? missing.value : undefined;
      const what = rights ? `the right to ${describeRights(rights, Infinity)}` : 'what the new version needs';
      return [
        { subject: { kind: 'ServiceAccount', name: account }, summary: `The approval first gives ${account} ${what}.` },
      ];
    },
  }),
];
