import * as z from 'zod';
import { progressOf } from '@/lib/features/install/progress';
import { extensionInstallRequest, installRequest } from '@/lib/features/install/request';
import { installChangeFor, installView } from '@/server/engines/v0/install';
import { buildExtensionInstall, extensionInstallView } from '@/server/engines/v1/install';
import { change, read } from '@/server/session/operation';

export default [
  read({
    name: 'install',
    about: 'The choices and checks for an install',
    input: installRequest,
    run: installView,
  }),
  read({
    name: 'install/progress',
    about: 'How far an install has come',
    input: z.object({ namespace: z.string(), name: z.string() }),
    run: async (session, { namespace, name }) => progressOf(await session.state(), namespace, name),
  }),
  change({
    name: 'changes/install',
    about: 'Installs an operator',
    input: installRequest,
    run: installChangeFor,
  }),
  read({
    name: 'extensions/install',
    about: 'What installing a package as an extension would do',
    input: extensionInstallRequest,
    run: extensionInstallView,
  }),
  change({
    name: 'changes/install-extension',
    about: 'Installs a package as an extension, with an installer account where one is needed',
    input: extensionInstallRequest,
    run: buildExtensionInstall,
  }),
];
