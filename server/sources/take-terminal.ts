import pLimit from 'p-limit';

/** A kubeconfig's exec plugin may prompt. Meanwhile no other plugin may, and no progress is drawn. */
export const takeTerminal = pLimit(1);
