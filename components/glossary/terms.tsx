'use client';

import { Popover } from 'radix-ui';
import { useCallback, useEffect, useRef, useState, type ReactNode } from 'react';
import { usePageChanges } from '@/components/data/use-page-changes';
import { Link } from '@/components/ui/link';
import { anchorOf, meaningOf, termsIn } from '@/lib/base/text/glossary';

interface Mark {
  word: string;
  range: Range;
}

const HOVER_MS = 350;
const MAX_TEXTS = 5000;
const NOT_PROSE = 'pre, code, svg, style, textarea, .font-mono, .cm-editor, .sr-only, [data-terms]';
/** Controls have a click of their own, and headings are calmer without. */
const UNMARKED = 'a, button, label, summary, select, [role=option], h1, h2, h3';
/** In a cell of its own, such a word is the name of something. */
const BARE_NAME = /^[a-z]+$/;
const PART = 'section, aside, main, [role=dialog]';
const MARK_STYLE =
  '::highlight(term){text-decoration:underline dotted var(--color-line-strong);text-underline-offset:3px}';

const glossaryPath = (word: string): string => `/glossary#${anchorOf(word)}`;

/** Each term of the page, and its first place in each card or dialog. */
function findTerms(): { words: string[]; marks: Mark[] } {
  const words = new Set<string>();
  const marked = new Map<Element, Set<string>>();
  const marks: Mark[] = [];
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  for (let count = 0; count < MAX_TEXTS && walker.nextNode(); count++) {
    const text = walker.currentNode as Text;
    const [terms, parent] = [termsIn(text.data), text.parentElement!];
    const part = terms.length > 0 && !BARE_NAME.test(text.data) && !parent.closest(NOT_PROSE) && parent.closest(PART);
    if (!part) continue;
    if (!marked.has(part)) marked.set(part, new Set());
    for (const { word, start, end } of terms) {
      words.add(word);
      if (marked.get(part)!.has(word) || parent.closest(UNMARKED)) continue;
      marked.get(part)!.add(word);
      const range = new Range();
      range.setStart(text, start);
      range.setEnd(text, end);
      marks.push({ word, range });
    }
  }
  return { words: [...words].sort((a, b) => a.localeCompare(b, 'en')), marks };
}

function isAt({ range }: Mark, { target, clientX: x, clientY: y }: MouseEvent): boolean {
  return (
    range.startContainer.parentElement === target &&
    [...range.getClientRects()].some(
      ({ left, right, top, bottom }) => x >= left && x <= right && y >= top && y <= bottom,
    )
  );
}

/**
 * Links every term on the screen to the glossary, so that no screen has to. The words are marked without touching the
 * page's elements. A pointer gets the meaning in place, and a keyboard or a screen reader gets the list of links.
 */
export function Terms(): ReactNode {
  const [words, setWords] = useState<string[]>([]);
  const [shown, show] = useState<Mark>();
  const marks = useRef<Mark[]>([]);

  usePageChanges(
    useCallback(() => {
      const found = findTerms();
      marks.current = found.marks;
      CSS.highlights?.set('term', new Highlight(...found.marks.map(({ range }) => range)));
      setWords((old) => (old.join() === found.words.join() ? old : found.words));
    }, []),
  );

  useEffect(() => {
    let timer: ReturnType<typeof setTimeout>;
    const follow = (event: MouseEvent): void => {
      clearTimeout(timer);
      if ((event.target as Element).closest?.('[data-terms=meaning]')) return;
      const mark = marks.current.find((each) => isAt(each, event));
      timer = setTimeout(() => show(mark), event.type === 'click' ? 0 : HOVER_MS);
    };
    const left = new AbortController();
    for (const type of ['pointermove', 'click'] as const) addEventListener(type, follow, { signal: left.signal });
    return () => {
      left.abort();
      clearTimeout(timer);
      CSS.highlights?.delete('term');
    };
  }, []);

  return (
    <>
      <style>{MARK_STYLE}</style>
      {words.length > 0 && (
        <details data-terms="list" className="mt-auto pt-2 text-xs text-muted">
          <summary>Words on this page</summary>
          <ul className="mt-1 flex flex-wrap gap-x-3">
            {words.map((word) => (
              <li key={word}>
                <Link href={glossaryPath(word)} className="link inline-block py-1" title={meaningOf(word)}>
                  {word}
                </Link>
              </li>
            ))}
          </ul>
        </details>
      )}
      {shown && (
        <Popover.Root open onOpenChange={() => show(undefined)}>
          <Popover.Anchor virtualRef={{ current: shown.range }} />
          <Popover.Portal>
            <Popover.Content
              role="tooltip"
              data-terms="meaning"
              side="top"
              sideOffset={4}
              collisionPadding={8}
              onOpenAutoFocus={(event) => event.preventDefault()}
              onCloseAutoFocus={(event) => event.preventDefault()}
              className="z-60 max-w-72 rounded-md bg-ink px-2.5 py-1.5 text-xs text-canvas shadow-lg"
            >
              {meaningOf(shown.word)} {/* In a tab of its own, so that a form or a dialog is not lost. */}
              <Link href={glossaryPath(shown.word)} target="_blank" className="underline">
                Glossary
              </Link>
            </Popover.Content>
          </Popover.Portal>
        </Popover.Root>
      )}
    </>
  );
}
