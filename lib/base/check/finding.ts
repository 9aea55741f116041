import { idOf, type KubeObject, type ObjectId } from '../kube/objects';
import { countOf } from '../text/words';

/** Gravest first. */
export const SEVERITIES = ['error', 'warning', 'info'] as const;
export type Severity = (typeof SEVERITIES)[number];

/** What a finding is about: an object, a part of a catalog, a place in a file, or several of these. */
export interface Subject extends Partial<ObjectId> {
  package?: string;
  channel?: string;
  /** With a channel, that channel's entry. */
  bundle?: string;
  file?: string;
  line?: number;
}

export interface Evidence {
  object: ObjectId;
  /** What olmscope sees on it. */
  note: string;
  /** OLM's or Kubernetes' own words, unedited. */
  raw?: string;
}

export interface Finding<Repair = unknown> {
  rule: string;
  severity: Severity;
  subject: Subject;
  summary: string;
  advice: string;
  evidence: Evidence[];
  repairs: Repair[];
  /** The `findingId` of the finding that explains this one. */
  causedBy?: string;
}

/** It leaves out the line, so that it outlasts an edit elsewhere in the file. */
export function findingId({ rule, subject }: Pick<Finding, 'rule' | 'subject'>): string {
  const { namespace, kind, name, channel, bundle, file } = subject;
  return [rule, namespace, kind, name, subject.package, channel, bundle, file].join('/').replace(/\/+$/, '');
}

export function evidenceOn(object: KubeObject, note: string, raw?: string): Evidence {
  return { object: idOf(object), note, raw: raw || undefined };
}

type Graded = Pick<Finding, 'severity'>;

export function isError({ severity }: Graded): boolean {
  return severity === 'error';
}

export function bySeverity(a: Graded, b: Graded): number {
  return SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity);
}

/** "2 errors, 1 warning, 0 notes". */
export function tally(findings: Graded[]): string {
  const count = (wanted: Severity, word: string): string =>
    countOf(findings.filter(({ severity }) => severity === wanted).length, word);
  return [count('error', 'error'), count('warning', 'warning'), count('info', 'note')].join(', ');
}
