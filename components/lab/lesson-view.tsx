'use client';

import clsx from 'clsx';
import { MousePointerClick } from 'lucide-react';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import { ChangeButton } from '@/components/changes/change-button';
import { Button, ButtonLink } from '@/components/ui/button';
import { CodeBlock } from '@/components/ui/code';
import { Notice } from '@/components/ui/notice';
import { Tabs } from '@/components/ui/tabs';
import type { LabFacts, LabOperator, Lesson } from '@/lib/features/lab/course';
import { pathOfPlace, usePointer } from './places';

interface LessonProps {
  lesson: Lesson;
  operator: LabOperator;
  facts: LabFacts;
  position: string;
  guess?: { option: number; answer?: number };
  onGuess: (option: number) => void;
  onNext: () => void;
}

export function LessonView({ lesson, operator, facts, position, guess, onGuess, onNext }: LessonProps): ReactNode {
  const { title, text, look, code, question, options, task, because } = lesson;
  const [view, setView] = useState<'YAML' | 'kubectl'>('YAML');
  const answer = guess?.answer;
  const isAtWork = guess !== undefined && answer === undefined;
  const place = isAtWork && task && 'screen' in task ? task : look;
  usePointer(pathOfPlace(place, operator, facts), answer === undefined ? place.thing : undefined, place.behind);

  // Each stage takes the focus, since the button that led to it has gone.
  const [top, bottom] = [useRef<HTMLHeadingElement>(null), useRef<HTMLDivElement>(null)];
  const stage = guess ? bottom : top;
  useEffect(() => {
    if (document.querySelector('[role=dialog]') === null) stage.current?.focus();
  }, [stage, answer]);

  return (
    <div aria-current="step" className="grid items-start gap-x-6 gap-y-3 *:min-w-0 max-xl:md:grid-cols-2">
      <div className="flex flex-col gap-2">
        <h3 ref={top} tabIndex={-1} className="font-semibold outline-none">
          <span className="block text-xs font-normal text-muted">{position}</span> {title}
        </h3>
        <p>{text}</p>
        <div>
          <ButtonLink small icon={MousePointerClick} href={pathOfPlace(look, operator, facts)}>
            Show me
          </ButtonLink>
        </div>
        <Tabs
          label="The lesson as code"
          tabs={(['YAML', 'kubectl'] as const).map((label) => ({
            label,
            current: label === view,
            onSelect: () => setView(label),
          }))}
        />
        <CodeBlock
          label={`the lesson’s ${view}`}
          text={view === 'YAML' ? code.yaml : code.command}
          className="max-h-36"
        />
      </div>
      <div className="flex flex-col gap-2">
        <fieldset className="flex min-w-0 flex-col gap-1">
          <legend className="mb-1.5 font-semibold">{question}</legend>
          {options.map((option, index) => (
            <button
              key={option}
              type="button"
              disabled={guess !== undefined}
              aria-pressed={guess?.option === index}
              onClick={() => onGuess(index)}
              className={clsx(
                'rounded-md border px-2.5 py-1.5 text-left enabled:hover:border-accent',
                index === answer
                  ? 'border-ok bg-ok-soft'
                  : index === guess?.option
                    ? 'border-accent bg-accent-soft'
                    : guess && 'text-muted',
              )}
            >
              {option}
            </button>
          ))}
        </fieldset>
        <div ref={bottom} tabIndex={-1} className="flex scroll-mb-4 flex-col gap-2 outline-none">
          {isAtWork && task && (
            <Notice icon={MousePointerClick} title="Now see for yourself">
              {task.text}
            </Notice>
          )}
          {answer !== undefined && (
            <Notice
              tone={answer === guess!.option ? 'ok' : 'warn'}
              title={answer === guess!.option ? 'As you predicted' : `Not so. ${options[answer]}`}
            >
              {because}
            </Notice>
          )}
          <div className="flex gap-1">
            {isAtWork &&
              task &&
              ('screen' in task ? (
                <ButtonLink small variant="primary" href={pathOfPlace(task, operator, facts)}>
                  Take me there
                </ButtonLink>
              ) : (
                <ChangeButton small variant="primary" operation="changes/add-catalog" input={task.addsCatalog}>
                  Add it…
                </ChangeButton>
              ))}
            <Button small variant={answer === undefined ? 'quiet' : 'primary'} onClick={onNext}>
              {answer === undefined ? 'Skip' : 'Next'}
            </Button>
          </div>
        </div>
      </div>
    </div>
  );
}
