'use client';

import { useEffect, useState, type ReactNode } from 'react';
import * as z from 'zod';
import { useAction, useOperation } from '@/components/data/api';
import { useClusterContext } from '@/components/data/url-state';
import { Button } from '@/components/ui/button';
import { Field, Select } from '@/components/ui/form';
import { Notice } from '@/components/ui/notice';
import { ErrorNotice, QueryView } from '@/components/ui/query-view';
import { jsonItemsIn } from '@/lib/base/documents/document';
import { LAB_PREFIX, labOperator, type Course, type LabFacts, type LabOperator } from '@/lib/features/lab/course';
import { practiceOperator, type PortableCourse } from '@/lib/features/lab/courses';
import { addressOf } from '@/lib/state/operator';
import { LessonView } from './lesson-view';

const run = z.object({
  operator: labOperator,
  /** For each lesson that is over, whether the prediction held. One that was skipped has null. */
  results: z.array(z.boolean().nullable()),
  guess: z.object({ option: z.number(), facts: z.custom<LabFacts>(), answer: z.number().optional() }).optional(),
});

type Run = z.infer<typeof run>;

interface CourseProps {
  course: Course;
  offered: Course[];
  isSandbox: boolean;
  onOpen: (lab: string) => void;
}

/** A run through a course lasts as long as the browser's tab. */
export function CourseView({ course, offered, isSandbox, onOpen }: CourseProps): ReactNode {
  const storageKey = `olmscope-lab ${course.id} ${useClusterContext()}`;
  const [current, setCurrent] = useState(
    () => run.safeParse(jsonItemsIn(sessionStorage.getItem(storageKey) ?? undefined)[0]).data,
  );
  useEffect(() => sessionStorage.setItem(storageKey, JSON.stringify(current ?? null)), [storageKey, current]);
  const begin = (operator: LabOperator): void => setCurrent({ operator, results: [] });
  if (!current) {
    return (
      <>
        <p>{course.about}.</p>
        {isSandbox ? (
          <StartInSandbox course={course} onBegin={begin} />
        ) : (
          <ChooseOperator course={course} onBegin={begin} />
        )}
      </>
    );
  }
  const next = offered[offered.indexOf(course) + 1];
  const onward = next && (
    <Button variant="primary" onClick={() => onOpen(next.id)}>
      Next lab: {next.title}
    </Button>
  );
  return (
    <>
      <Lessons course={course} run={current} onChange={setCurrent} onward={onward} />
      <div className="mt-auto">
        <Button small variant="quiet" onClick={() => setCurrent(undefined)}>
          Start over
        </Button>
      </div>
    </>
  );
}

function Lessons(props: { course: Course; run: Run; onChange: (run: Run) => void; onward: ReactNode }): ReactNode {
  const { course, run, onChange, onward } = props;
  const { operator, results, guess } = run;
  const query = useOperation('lab', { ...addressOf(operator), crd: operator.crd, operands: course.id === 'operands' });
  const now = query.data;
  const lessons = now ? course.lessons(operator, guess?.facts ?? now) : [];
  const lesson = lessons[results.length];
  const answer = typeof lesson?.answer === 'function' ? lesson.answer(now!) : lesson?.answer;
  // What has been seen is kept, since the cluster moves on.
  const isSeen = guess !== undefined && guess.answer === undefined && answer !== undefined;
  useEffect(() => {
    if (isSeen) onChange({ ...run, guess: { ...guess, answer } });
  });
  const made = results.filter((result) => result !== null);
  return (
    <QueryView query={query}>
      {(facts) =>
        lesson ? (
          <LessonView
            key={results.length}
            {...{ lesson, operator, facts, guess }}
            position={`Step ${results.length + 1} of ${lessons.length}`}
            onGuess={(option) => onChange({ ...run, guess: { option, facts } })}
            onNext={() => {
              const result = guess?.answer === undefined ? null : guess.answer === guess.option;
              onChange({ operator, results: [...results, result] });
            }}
          />
        ) : (
          <>
            <Notice tone="ok" title="The lab is finished">
              You predicted {made.filter(Boolean).length} of {made.length} rightly.
            </Notice>
            <div>{onward}</div>
          </>
        )
      }
    </QueryView>
  );
}

type StartProps = { course: Course; onBegin: (operator: LabOperator) => void };

function StartInSandbox({ course, onBegin }: StartProps): ReactNode {
  const reset = useAction('sandbox/reset');
  const operator = practiceOperator(course);
  const start = (): void => reset.mutate({ lab: course.id }, { onSuccess: () => onBegin(operator) });
  return (
    <>
      <p className="text-muted">
        You work on {operator.title}, an invented operator. Its namespace, {operator.namespace}, is set up afresh each
        time.
      </p>
      <div>
        <Button variant="primary" busy={reset.isPending} onClick={start}>
          Start
        </Button>
      </div>
      {reset.error && <ErrorNotice error={reset.error} />}
    </>
  );
}

const OF_LABS = `Only an operator that the install lab put into a namespace ${LAB_PREFIX}… is offered`;

const WHO_FITS: Record<PortableCourse, string> = {
  install:
    'This lab installs a real operator, with its CRDs and rights, so use a practice cluster. It offers packages that are not installed, and that can keep to one namespace.',
  operands:
    'This lab creates a real custom resource. It offers operators that run and come with an example. Choose your own namespace in the header.',
  upgrade: `${OF_LABS}, and only while its upgrade waits.`,
  uninstall: `${OF_LABS}.`,
};

function ChooseOperator({ course, onBegin }: StartProps): ReactNode {
  const lab = course.id as PortableCourse;
  const query = useOperation('lab/operators', { lab });
  const [chosen, choose] = useState<string>();
  const labelOf = ({ title, namespace, catalog }: LabOperator): string =>
    lab === 'install' ? `${title}, from ${catalog.name}` : `${title}, in ${namespace}`;
  return (
    <>
      <p className="text-muted">{WHO_FITS[lab]}</p>
      <QueryView query={query}>
        {(operators) => {
          const operator = operators.find((each) => labelOf(each) === chosen);
          if (operators.length === 0)
            return <Notice tone="neutral">No operator that you can see fits this lab.</Notice>;
          return (
            <>
              <Field label="Operator">
                <Select value={operator ? chosen : ''} onChange={({ target }) => choose(target.value)}>
                  <option value="">Choose one</option>
                  {[...new Set(operators.map(labelOf))].map((label) => (
                    <option key={label}>{label}</option>
                  ))}
                </Select>
              </Field>
              <div>
                <Button variant="primary" disabled={!operator} onClick={() => onBegin(operator!)}>
                  Start
                </Button>
              </div>
            </>
          );
        }}
      </QueryView>
    </>
  );
}
