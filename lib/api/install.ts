import * as z from 'zod';
import type { InstallProgress } from '@/lib/features/install/progress';
import { installRequest } from '@/lib/features/install/request';
import type { InstallView } from '@/lib/features/install/view';
import { change, read } from './endpoint';

export const getInstallForm = read<InstallView>()('install', 'The choices and checks for an install', installRequest);

export const getInstallProgress = read<InstallProgress>()(
  'install/progress',
  'How far an install has come',
  z.object({ namespace: z.string(), name: z.string() }),
);

export const installOperator = change('install', 'Installs an operator', installRequest);
