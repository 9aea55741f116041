import * as z from 'zod';

export const operandScope = z.object({ namespace: z.string(), name: z.string(), scope: z.string().optional() });
export const apiName = operandScope.extend({ api: z.string() });
export const formName = apiName.extend({ version: z.string(), into: z.string().optional() });
export const instanceName = apiName.extend({
  instance: z.string().min(1),
  instanceNamespace: z.string().optional(),
  everyKind: z.union([z.boolean(), z.stringbool()]).optional(),
});
export const operandObjectName = instanceName.extend({ owned: z.string().optional() });
