/** How long olmscope follows a change that makes no progress. OLM's own timeout for unpacking a bundle is as long. */
export const PATIENCE_MINUTES = 10;
export const PATIENCE_MS = PATIENCE_MINUTES * 60_000;
