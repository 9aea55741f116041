import type { Severity } from '@/lib/base/check/finding';

export type EventType =
  'plan-waiting' | 'problem-appeared' | 'problem-cleared' | 'upgrade-succeeded' | 'upgrade-failed' | 'change';

/** Something that happened in a cluster. */
export interface Occurrence {
  type: EventType;
  /** Null for a fault of the whole cluster. */
  namespace: string | null;
  /** `KIND/NAME`. */
  object: string;
  message: string;
  /** Of a plan. */
  moves?: { package?: string; from?: string; to?: string }[];
  /** What its review says, in one line. */
  verdict?: string;
  willFail?: string[];
  notChecked?: string[];
  /** Of a problem. */
  cause?: string;
  /** Of a problem or a verdict. */
  severity?: Severity;
  /** Of a change, as in the history. */
  action?: string;
  outcome?: string;
  by?: string;
  reason?: string;
  /** Of an upgrade or a change. */
  ticket?: string;
  package?: string;
  from?: string;
  to?: string;
}

export interface ClusterEvent extends Occurrence {
  /** A delivery that is tried again has the same one. */
  id: string;
  time: string;
  cluster: string;
}

const TITLES: Record<EventType, string> = {
  'plan-waiting': 'Waiting for approval',
  'problem-appeared': 'Problem',
  'problem-cleared': 'Problem cleared',
  'upgrade-succeeded': 'Upgraded',
  'upgrade-failed': 'Upgrade failed',
  change: 'Change',
};
const MAX_CHARACTERS = 3000;
const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' };

/** The body of a Slack incoming webhook, with the event beside it for other receivers. */
export function webhookBody(event: ClusterEvent): object {
  const { type, cluster, namespace, object, message } = event;
  const place = [cluster, namespace, object].filter(Boolean).join(' / ');
  const text = asText(`${TITLES[type]} in ${place}: ${message}`);
  return { text, mrkdwn: false, parse: 'none', unfurl_links: false, unfurl_media: false, event };
}

/** One line, in which nothing mentions anyone or hides a link's target. */
function asText(raw: string): string {
  const characters = [...raw.replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, ' ')];
  const kept = characters.length > MAX_CHARACTERS ? [...characters.slice(0, MAX_CHARACTERS - 1), '…'] : characters;
  return (
    kept
      .map((character) => ENTITIES[character] ?? character)
      .join('')
      // Other services take Slack's form, and act on a bare mention or a Markdown link. A zero-width space breaks both.
      .replace(/@(?!sha\d+:)|\](?=\()/g, '$&\u200b')
  );
}
