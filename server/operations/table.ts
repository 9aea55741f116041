import type * as z from 'zod';
import approvals from '@/server/features/approvals/operations';
import backup from '@/server/features/backup/operations';
import catalogSources from '@/server/features/catalog-sources/operations';
import catalog from '@/server/features/catalog/operations';
import doctor from '@/server/features/doctor/operations';
import extensions from '@/server/features/extensions/operations';
import find from '@/server/features/find/operations';
import fleet from '@/server/features/fleet/operations';
import history from '@/server/features/history/operations';
import hops from '@/server/features/hops/operations';
import install from '@/server/features/install/operations';
import lab from '@/server/features/lab/operations';
import lint from '@/server/features/lint/operations';
import logs from '@/server/features/logs/operations';
import move from '@/server/features/move/operations';
import objectMap from '@/server/features/object-map/operations';
import objects from '@/server/features/objects/operations';
import operands from '@/server/features/operands/operations';
import operators from '@/server/features/operators/operations';
import pins from '@/server/features/pins/operations';
import readiness from '@/server/features/readiness/operations';
import shell from '@/server/features/shell/operations';
import timeline from '@/server/features/timeline/operations';
import uninstall from '@/server/features/uninstall/operations';
import workbench from '@/server/features/workbench/operations';
import type { CommandName, COMMANDS } from './commands';
import joined from './joined';

/** Everything that olmscope can be asked, or told to do. */
export const OPERATIONS = [
  ...approvals,
  ...backup,
  ...catalogSources,
  ...catalog,
  ...doctor,
  ...extensions,
  ...find,
  ...fleet,
  ...history,
  ...hops,
  ...install,
  ...lab,
  ...lint,
  ...logs,
  ...move,
  ...objectMap,
  ...objects,
  ...operands,
  ...operators,
  ...pins,
  ...readiness,
  ...shell,
  ...timeline,
  ...uninstall,
  ...workbench,
  ...joined,
];

type Named<Kind> = { [Each in Extract<(typeof OPERATIONS)[number], { kind: Kind }> as Each['name']]: Each };

type CommandOf<Name extends CommandName> = Awaited<ReturnType<(typeof COMMANDS)[Name]['load']>>['default'];

/** A page may read a command's route too. */
type CommandReads = {
  [Name in CommandName as `v1/${Name extends `${infer Group} ${infer Own}` ? `${Group}/${Own}` : Name}`]: {
    input: z.ZodType<unknown, z.input<CommandOf<Name>['input']> & { namespace?: string }>;
    run(): NonNullable<Awaited<ReturnType<CommandOf<Name>['run']>>['reply']> & { incomplete?: string[] };
  };
};

export type Reads = Named<'read'> & CommandReads;
export type Actions = Named<'action'>;
export type Changes = Named<'change'>;
