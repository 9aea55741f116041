/** How long olmscope follows a change that makes no progress. OLM's own timeout for unpacking a bundle is as long. */
export const FOLLOW_LIMIT_MINUTES = 10;
export const FOLLOW_LIMIT_MS = FOLLOW_LIMIT_MINUTES * 60_000;
