'use client';

import { useEffect, useState, type ReactNode } from 'react';
import { Card } from '@/components/ui/card';
import { PageHeader } from '@/components/ui/page-header';
import { anchorOf, GLOSSARY } from '@/lib/base/text/glossary';

export function GlossaryPage(): ReactNode {
  // `:target` does not follow a link that Next has handled.
  const [asked, setAsked] = useState<string>();
  useEffect(() => {
    const timer = setTimeout(() => setAsked(location.hash.slice(1)));
    return () => clearTimeout(timer);
  }, []);
  return (
    <>
      <PageHeader title="Glossary">On any screen, point at a word with a dotted line to see its meaning.</PageHeader>
      {Object.entries(GLOSSARY).map(([topic, terms]) => (
        <Card flush key={topic} title={topic}>
          <dl className="divide-y">
            {Object.entries(terms).map(([word, { meaning }]) => (
              <div
                key={word}
                id={anchorOf(word)}
                data-asked={anchorOf(word) === asked}
                className="grid scroll-mt-32 gap-x-4 px-4 py-2 data-[asked=true]:bg-accent-soft md:grid-cols-[12rem_1fr]"
              >
                <dt className="font-medium">{word}</dt>
                <dd>{meaning}</dd>
              </div>
            ))}
          </dl>
        </Card>
      ))}
    </>
  );
}
