import type { Evidence, Severity } from '@/lib/base/check/finding';
import type { ObjectId } from '@/lib/base/kube/objects';
import { countOf, listOf } from '@/lib/base/text/words';
import type { Cause } from './causes';
import type { Finding, Unchecked } from './finding';
import type { OlmReport } from './olm/inspect';
import { VERDICT_WORDS } from './olm/next-steps';
import type { Fix } from './views';

interface Named {
  namespace?: string;
  object: string;
}

type ReportedEvidence = Named & Omit<Evidence, 'object'>;

export interface ReportedFinding extends Required<Named> {
  cause: Cause;
  severity: Severity;
  summary: string;
  evidence: ReportedEvidence[];
  repair: string;
  bystanders: Named[];
  symptoms: (Named & { summary: string; evidence: ReportedEvidence[] })[];
  fixes: Omit<Fix, 'id'>[];
  /** Only those that are safe to run. One that needs a right that the user lacks is here, for whoever has it. */
  repairs: { title: string; consequences: string[]; commands: string[] }[];
}

/** What `olmscope doctor --json` prints. */
export interface Report {
  findings: ReportedFinding[];
  unchecked: Unchecked[];
  olm: OlmReport;
}

const named = ({ kind, name, namespace }: ObjectId): Named => ({ namespace, object: `${kind}/${name}` });
const reported = (evidence: Evidence[]): ReportedEvidence[] =>
  evidence.map(({ object, ...rest }) => Object.assign(named(object), rest));

/** A cluster-scoped part of OLM is reported under OLM's own namespace. */
export function toReportedFinding(
  finding: Finding,
  olmNamespace: string,
  { fixes, repairs }: Pick<ReportedFinding, 'fixes' | 'repairs'>,
): ReportedFinding {
  const { cause, severity, namespace = olmNamespace, object, summary, evidence, advice } = finding;
  return {
    cause,
    severity,
    namespace,
    object: named(object).object,
    summary,
    evidence: reported(evidence),
    repair: advice,
    bystanders: finding.bystanders.map(named),
    symptoms: finding.symptoms.map((symptom) => ({
      ...named(symptom.object),
      summary: symptom.summary,
      evidence: reported(symptom.evidence),
    })),
    fixes,
    repairs,
  };
}

export function describeOlm({ version, verdict, globalNamespace }: OlmReport): string {
  const where = globalNamespace ? ` Global catalogs are in ${globalNamespace}.` : '';
  return `OLM${version ? ` ${version}` : ''}: ${VERDICT_WORDS[verdict].toLowerCase()}.${where}`;
}

export function describeTotals({ findings }: Report): string {
  const count = (wanted: Severity): number => findings.filter(({ severity }) => severity === wanted).length;
  return `${countOf(count('error'), 'error')}, ${countOf(count('warning'), 'warning')}.`;
}

export function describeBystanders({ bystanders }: ReportedFinding): string {
  return listOf(bystanders.map(({ namespace, object }) => `${namespace}/${object.replace('Subscription/', '')}`));
}
