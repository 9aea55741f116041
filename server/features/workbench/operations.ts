import * as z from 'zod';
import { read } from '@/server/session/operation';
import { authorFiles, benchCatalog, catalogChoices, readSubscribers } from './workbench';

export default [
  read({
    name: 'workbench/catalog',
    about: 'One catalog, whole',
    input: z.object({ catalog: z.string().max(400), release: z.string().optional() }),
    run: (session, { catalog, release }) => benchCatalog(session, catalog, release),
  }),
  read({
    name: 'workbench/catalogs',
    about: 'The catalogs that the Workbench can open',
    input: z.object({}),
    run: catalogChoices,
  }),
  read({
    name: 'workbench/files',
    about: 'The catalog files or the template in which one package is written',
    input: z.object({ catalog: z.string().max(400), release: z.string().optional(), package: z.string().max(400) }),
    run: (session, { catalog, release, package: name }) => authorFiles(session, catalog, release, name),
  }),
  read({
    name: 'workbench/subscribers',
    about: 'The Subscriptions that a catalog change may affect',
    input: z.object({ namespace: z.string().optional() }),
    run: (session, { namespace }) => readSubscribers(session, namespace),
  }),
];
