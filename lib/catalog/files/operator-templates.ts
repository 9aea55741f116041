import { groupBy } from '@/lib/base/group-by';
import { countOf, listOf } from '@/lib/base/text/words';
import type { CatalogFinding, FilePlace } from '@/lib/catalog/model';
import {
  compareTemplateReleases,
  normalRelease,
  releaseInPath,
  TEMPLATES_FOLDER,
} from '@/lib/catalog/templates/choice';
import type { CatalogBuilder } from './catalog-builder';
import { folderOf } from './file-tree';
import { nearest, type ManifestFiles, type OperatorSettings } from './manifest-files';
import type { FolderBundle } from './manifest-folders';
import { renderTemplate } from './render-template';
import { packagesOf, type BundleSources } from './template-bundles';
import type { TemplateFile } from './template-files';

interface Operator {
  /** By release. A template that the mapping names may be absent. */
  choices: Map<string, string>;
  place: FilePlace;
  packageName?: string;
}

/**
 * Renders one template for each operator: the one for `release`, or else for its newest. Returns the packages whose
 * channels are the templates' to give, even where rendering failed.
 */
export async function addTemplates(
  builder: CatalogBuilder,
  files: ManifestFiles,
  sources: BundleSources,
  release: string | undefined,
): Promise<Set<string | undefined>> {
  const { findings } = builder.reading;
  const foldersOf = groupBy(sources.folders, ({ root }) => nearest(files.operators, root));
  const settingsOf = ({ path }: TemplateFile): OperatorSettings | undefined => nearest(files.operators, folderOf(path));
  const templates = new Map<string, { template: TemplateFile; packages: string[] }>();
  for (const template of files.templates) {
    const settings = settingsOf(template);
    const nearby = foldersOf.get(settings) ?? [];
    if (settings && !settings.usesTemplates && nearby.length > 0) {
      const message = `This template is not used, because ${settings.place.file} does not enable fbc.`;
      const advice = 'Set fbc.enabled to true there, or give olmscope the template itself.';
      builder.report('unrendered-template', template.place, message, { advice });
    } else templates.set(template.path, { template, packages: packagesOf(template, sources, nearby) });
  }

  const groups = groupBy(templates.values(), ({ template, packages }) => {
    const settings = settingsOf(template);
    return settings?.usesTemplates ? settings : (packages[0] ?? template.path);
  });
  const enabled = [...files.operators.values()].filter(({ usesTemplates }) => usesTemplates);
  const covered = new Set<string | undefined>();
  for (const key of new Set([...enabled, ...groups.keys()])) {
    const own = groups.get(key) ?? [];
    const folders: FolderBundle[] = typeof key === 'string' ? [] : (foldersOf.get(key) ?? []);
    const names = [
      ...own.flatMap(({ packages }) => packages),
      ...folders.flatMap(({ packageName }) => packageName ?? []),
    ];
    const settings = typeof key === 'string' ? undefined : key;
    const operator: Operator = {
      choices: choicesOf(
        settings,
        own.map(({ template }) => template.path),
      ),
      place: settings?.place ?? own[0]!.template.place,
      packageName: names[0],
    };
    const chosen = choose(builder, operator, release, (path) => templates.has(path));
    const { template, packages = [] } = templates.get(chosen?.path ?? '') ?? {};
    const earlier = findings.length;
    const rendered = template ? await renderTemplate(builder, template, packages, sources, chosen!.release) : [];
    for (const name of rendered) {
      (builder.reading.templates ??= []).push({
        package: name,
        file: template!.place.file,
        release: chosen!.release,
        releases: chosen!.releases,
        caveat: caveatOf(findings.slice(earlier)),
      });
    }
    for (const name of [...names, ...rendered]) covered.add(name);
  }
  return covered;
}

function caveatOf(findings: CatalogFinding[]): string | undefined {
  const [first, ...more] = findings.filter(({ rule }) => rule === 'template-bundle-not-found');
  const sentences = [
    first?.summary,
    more.length > 0 && `${countOf(more.length, 'more bundle was', 'more bundles were')} not found.`,
    first?.advice,
    findings.find(({ rule }) => rule === 'stepwise-template' || rule === 'bundles-matched-by-name')?.summary,
  ];
  return sentences.filter(Boolean).join(' ') || undefined;
}

function choicesOf(settings: OperatorSettings | undefined, paths: string[]): Map<string, string> {
  if (settings && settings.catalogMapping.size > 0) {
    const folder = [settings.folder, TEMPLATES_FOLDER].filter(Boolean).join('/');
    return new Map([...settings.catalogMapping].map(([release, name]) => [release, `${folder}/${name}`]));
  }
  const byRelease = groupBy(paths, releaseInPath);
  return new Map(
    [...byRelease].flatMap(([release, same]) =>
      same.map((path) => [release && same.length === 1 ? release : path, path]),
    ),
  );
}

function choose(
  builder: CatalogBuilder,
  { choices, place, packageName }: Operator,
  wanted: string | undefined,
  exists: (path: string) => boolean,
): { path: string; release?: string; releases: string[] } | undefined {
  const about = { package: packageName, ...place };
  const refuse = (message: string, advice: string): undefined =>
    void builder.report('invalid-template', about, message, { advice, isLoss: true, isAbsence: true });
  const releases = [...choices.keys()].sort(compareTemplateReleases);
  if (releases.length === 0) {
    const message = `fbc.enabled means that the channels come from ${TEMPLATES_FOLDER}/, which holds no template that can be read.`;
    return refuse(message, 'Add an olm.template.basic or olm.semver there, or give olmscope the rendered catalog.');
  }
  // A lone template that names no release serves them all.
  if (releases.length === 1 && choices.get(releases[0]!) === releases[0]) return { path: releases[0]!, releases: [] };
  const release = wanted === undefined ? releases.at(-1)! : normalRelease(wanted);
  const path = choices.get(release);
  if (path === undefined) {
    // It is no fault: that release's catalog is published without this operator.
    const message = `No template${packageName ? ` of ${packageName}` : ''} serves ${release}, so it is left out.`;
    return void builder.report('release-not-served', about, message, {
      advice: `Choose one of ${listOf(releases, 12)}.`,
    });
  }
  if (exists(path)) return { path, release, releases };
  return refuse(
    `fbc.catalog_mapping names ${path} for ${release}, which is absent or no template.`,
    'Add that file, or correct template_name.',
  );
}
