import { bundleCheck, fails, passes } from '../upgrade-check';
import { describeRights } from '../v1/installer-rights';

export default [
  bundleCheck({
    rule: 'installer-missing',
    title: 'Installer account missing',
    about: 'The service account with which OLM v1 installs does not exist.',
    severity: 'error',
    advice: 'Create the account, and grant it what the bundle needs.',
    appliesTo: ({ bundle }) => bundle.extension?.installer !== undefined,
    run: ({ bundle }) => {
      const { account, namespace, exists } = bundle.extension!.installer!;
      if (!exists.known) return [exists];
      const summary = `Namespace ${namespace} has no service account ${account}.`;
      return [exists.value ? passes(`${account} exists.`) : fails('the installer account is missing', summary)];
    },
  }),
  bundleCheck({
    rule: 'install-forbidden',
    title: 'Install forbidden',
    about: "The installer account lacks a right to the bundle's objects, or one that the bundle's roles grant.",
    severity: 'error',
    advice: 'Grant the account what the bundle needs.',
    appliesTo: ({ bundle }) => {
      const exists = bundle.extension?.installer?.exists;
      return exists !== undefined && (!exists.known || exists.value);
    },
    run: ({ bundle }) => {
      const { account, missing } = bundle.extension!.installer!;
      if (!missing.known) return [missing];
      if (missing.value.length === 0) return [passes(`${account} has the rights that the bundle needs.`)];
      const summary = `The installer account ${account} may not ${describeRights(missing.value)}.`;
      return [fails('the installer account lacks rights', summary)];
    },
  }),
];
