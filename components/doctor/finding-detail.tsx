'use client';

import { ArrowRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { NO_NAMESPACE, operatorPath, planReviewPath } from '@/components/data/paths';
import { ButtonLink } from '@/components/ui/button';
import { CodeBlock } from '@/components/ui/code';
import { Link, ObjectLink } from '@/components/ui/link';
import type { Evidence } from '@/lib/base/check/finding';
import type { ObjectId } from '@/lib/base/kube/objects';
import type { NextPage } from '@/lib/features/doctor/finding';
import type { FindingView } from '@/lib/features/doctor/views';
import { RepairButtons } from './repair-buttons';

const MAX_OPERATORS = 20;

/** With no cause to name, the evidence is the answer. */
const UNEXPLAINED = ['unknown', 'no-progress'];

export function FindingDetail({ finding, isPasted = false }: { finding: FindingView; isPasted?: boolean }): ReactNode {
  const { subject, operators, bystanders, evidence, symptoms, advice, destination, rule, namespace } = finding;
  const onward = destination && linkTo(destination);
  return (
    <dl className="grid items-baseline gap-x-4 gap-y-1 pr-4 pb-4 pl-10.5 sm:grid-cols-[5.5rem_minmax(0,1fr)] sm:gap-y-2.5 [&>dd]:min-w-0 [&>dt]:text-muted max-sm:[&>dt]:mt-1.5">
      <dt>Repair</dt>
      <dd className="flex flex-col gap-2">
        <p className="whitespace-pre-line wrap-anywhere">
          {rule === 'olm-incomplete' && !isPasted
            ? 'The page on OLM itself lists each part, and the next step.'
            : advice}
        </p>
        {!isPasted && (
          <RepairButtons finding={finding}>
            {onward && (
              <ButtonLink small icon={ArrowRight} href={onward.href}>
                {onward.label}
              </ButtonLink>
            )}
          </RepairButtons>
        )}
      </dd>
      <dt>At fault</dt>
      <dd>
        <ObjectName id={subject} isPasted={isPasted} />
      </dd>
      {!isPasted && <Operators label="Operator" ids={operators} from={namespace} />}
      {!isPasted && <Operators label="Also blocks" ids={bystanders} from={namespace} />}
      <dt>Evidence</dt>
      <dd className="flex flex-col gap-1.5">
        <details open={UNEXPLAINED.includes(rule)}>
          <summary className="mb-1 cursor-pointer text-muted">What the cluster reports</summary>
          <EvidenceList evidence={evidence} isPasted={isPasted} />
        </details>
        {symptoms.map((symptom) => (
          <details key={symptom.id}>
            <summary className="mb-1 cursor-pointer text-muted wrap-anywhere">As a result: {symptom.summary}</summary>
            <EvidenceList evidence={symptom.evidence} isPasted={isPasted} />
          </details>
        ))}
      </dd>
    </dl>
  );
}

function ObjectName({ id, isPasted }: { id: ObjectId; isPasted: boolean }): ReactNode {
  return isPasted ? `${id.kind} ${id.name}` : <ObjectLink id={id} withKind />;
}

function Operators({ label, ids, from }: { label: string; ids: ObjectId[]; from?: string }): ReactNode {
  if (ids.length === 0) return null;
  return (
    <>
      <dt>{label}</dt>
      <dd className="flex flex-wrap gap-x-3 gap-y-1 wrap-anywhere">
        {ids.slice(0, MAX_OPERATORS).map(({ kind, namespace = '', name }) => (
          <Link
            key={`${namespace}/${name}`}
            href={operatorPath(kind === 'ClusterExtension' ? NO_NAMESPACE : namespace, name)}
          >
            {namespace === from ? name : `${namespace}/${name}`}
          </Link>
        ))}
        {ids.length > MAX_OPERATORS && <span className="text-muted">and {ids.length - MAX_OPERATORS} more</span>}
      </dd>
    </>
  );
}

function EvidenceList({ evidence, isPasted }: { evidence: Evidence[]; isPasted: boolean }): ReactNode {
  return (
    <ul className="flex flex-col gap-1.5">
      {evidence.map(({ object, note, raw }, index) => (
        <li key={index} className="flex flex-col gap-1 wrap-anywhere">
          <span>
            <ObjectName id={object} isPasted={isPasted} /> <span className="text-muted">·</span> {note}
          </span>
          {raw && <CodeBlock wrap label={`Raw text on ${object.name}`} text={raw} className="max-h-40" />}
        </li>
      ))}
    </ul>
  );
}

function linkTo(destination: NextPage): { label: string; href: string } {
  switch (destination.page) {
    case 'olm':
      return { label: 'OLM itself', href: '/olm' };
    case 'catalog-sources':
      return { label: 'Catalog sources', href: '/catalog-sources' };
    case 'plan':
      return { label: 'Review the plan', href: planReviewPath(destination.namespace, destination.name) };
    case 'extension':
      return { label: 'Open the extension', href: operatorPath(NO_NAMESPACE, destination.name) };
    case 'move':
      return { label: 'Open the move', href: operatorPath(destination.namespace, destination.name, 'move') };
    case 'uninstall':
      return {
        label: 'Preview an uninstall',
        href: operatorPath(destination.namespace, destination.name, 'uninstall'),
      };
  }
}
