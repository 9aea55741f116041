import { Fragment, type ReactNode } from 'react';

export type LabelledValue = [label: ReactNode, value: ReactNode];

/** Labelled values. A fact with no value is left out. */
export function Facts({ facts }: { facts: LabelledValue[] }): ReactNode {
  return (
    <dl className="grid grid-cols-[auto_minmax(0,1fr)] items-baseline gap-x-5 gap-y-1.5">
      {facts.map(
        ([label, value], index) =>
          (value || value === 0) && (
            <Fragment key={index}>
              <dt className="text-muted">{label}</dt>
              <dd className="wrap-anywhere">{value}</dd>
            </Fragment>
          ),
      )}
    </dl>
  );
}
