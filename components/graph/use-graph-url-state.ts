'use client';

import { setUrlParams, useUrlParam } from '@/components/data/url-state';

/** What the user has chosen on a graph, under the names of the URL's parameters. */
export interface GraphChoices {
  /** `channels`, `declared` or `table`; anything else is Route. */
  view?: string;
  channel?: string;
  /** A bundle's name, or a version as it was typed. */
  version?: string;
  unfold?: string;
  differences?: string;
}

export type Choose = (changes: GraphChoices) => void;

export function useGraphUrlState(): { choices: GraphChoices; onChoose: Choose } {
  const choices = {
    view: useUrlParam('view')[0],
    channel: useUrlParam('channel')[0],
    version: useUrlParam('version')[0],
    unfold: useUrlParam('unfold')[0],
    differences: useUrlParam('differences')[0],
  };
  return { choices, onChoose: (changes) => setUrlParams({ ...changes }) };
}
