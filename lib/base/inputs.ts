import * as z from 'zod';

export const objectName = z.string().min(1).max(253);
export const namespacedName = z.object({ namespace: objectName, name: objectName });
export const reasonText = z.string().trim().max(500);
