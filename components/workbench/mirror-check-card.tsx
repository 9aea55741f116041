import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { useMutation } from '@tanstack/react-query';
import { FileUp } from 'lucide-react';
import { useDeferredValue, useMemo, useRef, type ReactNode } from 'react';
import { MARK_LOOKS } from '@/components/graph/chips';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Field, Textarea } from '@/components/ui/form';
import { Notice } from '@/components/ui/notice';
import { ErrorNotice, Loading } from '@/components/ui/query-view';
import { gapsIn } from '@/lib/base/check/check';
import { isError } from '@/lib/base/check/finding';
import { refuseLargeFile } from '@/lib/base/documents/document';
import { isFailure } from '@/lib/base/errors';
import { countOf } from '@/lib/base/text/words';
import { lintCatalog } from '@/lib/features/lint/lint';
import { checkImageSet, describeMirror, type MirrorCheck } from '@/lib/features/mirror/check';
import type { SourceCatalog } from '@/lib/features/mirror/facts';
import { parseImageSet } from '@/lib/features/mirror/image-set';
import type { Followers } from '@/lib/features/mirror/routes';
import type { Bench } from './bench';
import { Rows } from './long-list';
import { readyCatalog, useCatalogChoices, useCatalogs } from './use-catalogs';
import { setImageSetDraft, useImageSetDraft } from './use-image-set-draft';
import { useHasCluster, useNamespaceInputs } from './use-namespace-inputs';

export function MirrorCheckCard({ bench }: { bench: Bench }): ReactNode {
  const text = useImageSetDraft();
  const checked = useMirrorCheck(bench, text);
  const picker = useRef<HTMLInputElement>(null);
  const open = useMutation({
    mutationFn: async (file: File) => {
      refuseLargeFile(file.name, file.size);
      setImageSetDraft(legacyHookDecode(await file.arrayBuffer()));
    },
    networkMode: 'always',
  });
  const openButton = (
    <Button small variant="quiet" icon={FileUp} onClick={() => picker.current!.click()}>
      Open an image set
    </Button>
  );
  return (
    <Card flush title="Check an image set" actions={openButton}>
      <input
        ref={picker}
        type="file"
        hidden
        onChange={({ target }) => {
          if (target.files?.[0]) open.mutate(target.files[0]);
          target.value = '';
        }}
      />
      {text.trim() && <Verdict checked={checked} />}
      <div className="flex flex-col gap-3 p-4">
        {open.error && <ErrorNotice error={open.error} />}
        <Field
          label="ImageSetConfiguration"
          hint="Paste or open one. It is applied as oc-mirror would, and stays in this browser."
        >
          <Textarea
            rows={12}
            wrap="off"
            className="font-mono text-xs"
            value={text}
            onChange={({ target }) => setImageSetDraft(target.value)}
          />
        </Field>
      </div>
      {text.trim() && typeof checked.result === 'object' && <Findings findings={checked.result.findings} />}
    </Card>
  );
}

function tryCheck(text: string, sources: SourceCatalog[], followers: Followers): MirrorCheck | string {
  try {
    const imageSet = parseImageSet(text, 'The image set');
    // An image set of one catalog is for the chosen one, unless it names another by its image.
    const [only, second] = imageSet.mirror.operators;
    const named = sources.filter(({ image, label }) => [image, label].includes(only!.catalog));
    return checkImageSet(imageSet, {
      sources: second ? sources : [named[0] ?? sources[0]!],
      ...followers,
      lint: lintCatalog,
    });
  } catch (error) {
    if (isFailure(error)) return error.message;
    throw error;
  }
}

interface Checked {
  /** Absent while catalogs load. Text says why the image set is refused. */
  result?: MirrorCheck | string;
  /** What of the cluster could not be read. */
  unseen: string[];
}

function useMirrorCheck(bench: Bench, text: string): Checked {
  const { namespaces, extensions, gap, extensionGap, isLoading, error } = useNamespaceInputs(text.trim() !== '');
  const { choices } = useCatalogChoices();
  const others = useMemo(
    () => choices.filter(({ key, image }) => key !== bench.choice.key && text.includes(image ?? key)),
    [choices, bench.choice, text],
  );
  const contents = useCatalogs(others.map(({ key }) => key).join('\n'));
  const typed = useDeferredValue(text);
  const result = useMemo(() => {
    const sources = [bench.choice, ...others].flatMap(({ key, label, origin, image }, index): SourceCatalog | [] => {
      const catalog = index === 0 ? bench.catalog : readyCatalog(contents[index - 1]);
      return catalog ? { key: origin === 'cluster' ? key : undefined, contents: catalog, label, image } : [];
    });
    return tryCheck(typed, sources, { namespaces, extensions });
  }, [typed, bench.choice, bench.catalog, others, contents, namespaces, extensions]);
  const isWaiting = typeof result !== 'string' && (isLoading || contents.some(({ status }) => status === 'loading'));
  const unseen = [error?.message, gap, extensionGap].filter((each) => each !== undefined);
  return { result: isWaiting ? undefined : result, unseen };
}

function Verdict({ checked: { result, unseen } }: { checked: Checked }): ReactNode {
  const hasCluster = useHasCluster();
  if (result === undefined) return <Loading />;
  if (typeof result === 'string') {
    return (
      <Notice tone="bad" title="This image set cannot be used" className="mx-4 mt-4">
        {result}
      </Notice>
    );
  }
  const { findings, unchecked, mirrors, followed } = result;
  const errors = findings.filter(isError).length;
  const isPartial = gapsIn(unchecked).length + unseen.length > 0;
  const scope = hasCluster
    ? `${followed > 0 ? countOf(followed, 'operator') : 'No operator'} of this cluster would use it.`
    : 'There is no cluster, so no installed version was checked.';
  const verdict = isPartial ? 'Only part of it could be checked' : 'No errors found';
  return (
    <Notice
      tone={errors > 0 ? 'bad' : isPartial ? 'warn' : 'ok'}
      title={errors > 0 ? `This mirror has ${countOf(errors, 'error')}` : verdict}
      className="mx-4 mt-4"
    >
      {[...unchecked.map(({ reason }) => reason), ...unseen, ...mirrors.map(describeMirror), scope].join(' ')}
    </Notice>
  );
}

/** Errors show at once, and the rest on demand. */
function Findings({ findings }: Pick<MirrorCheck, 'findings'>): ReactNode {
  const others = findings.filter((finding) => !isError(finding));
  const rows = (label: string, items: typeof findings): ReactNode => (
    <Rows label={label} items={items}>
      {({ severity, title, subject, summary, advice }) => (
        <>
          <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
            <Badge {...MARK_LOOKS[severity]}>
              <span className="sr-only">{severity} </span>
              {title}
            </Badge>
            <span className="font-medium">{subject.package}</span>
            {subject.channel && <span className="text-muted">in {subject.channel}</span>}
          </div>
          <p>{summary}</p>
          <p className="text-muted">{advice}</p>
        </>
      )}
    </Rows>
  );
  return (
    <>
      {rows('Findings of the image set', findings.filter(isError))}
      {others.length > 0 && (
        <details className="border-t">
          <summary className="cursor-pointer px-4 py-2">
            {countOf(others.length, 'warning or note', 'warnings and notes')}
          </summary>
          {rows('Warnings and notes of the image set', others)}
        </details>
      )}
    </>
  );
}
