import { checks } from '@/lib/preflight/checks';

export const CHECK_NAMES = [...checks.map(({ rule }) => rule), 'window'];

export type CheckName = string;
