import { apply } from 'tiny-merge-patch';
import { parseDocuments } from '@/lib/base/documents/parse';
import { Failure } from '@/lib/base/errors';
import { gvkOf, isKubeObject, type KubeObject } from '@/lib/base/kube/objects';
import { CLUSTER_EXTENSIONS } from '@/lib/base/kube/olm-v1';
import { RESOURCES, type ResourceType } from '@/lib/base/kube/resources';
import { countOf, listOf } from '@/lib/base/text/words';
import type { Change } from '@/lib/changes/change';
import { objectGone } from '@/lib/changes/expectation';
import { withGitOpsWarning } from '@/lib/changes/gitops-manager';
import { changedSince, overwrittenBy, patchBetween } from '@/lib/changes/merge-patch';
import { createStep, deleteStep, patchStep } from '@/lib/changes/steps';
import { ALL_NAMESPACES, describeTargets } from '@/lib/state/install-modes';
import { editableOf, editablePartOf, isInstanceOf } from './instances';

/** What these hold does not come back when the operator makes a new one. */
const HOLDS_DATA = ['PersistentVolumeClaim', 'PersistentVolume', 'Secret', 'Namespace'];

/** Deleting one of these takes down an API or an operator, which only an uninstall checks for. */
const UNINSTALLED: ResourceType[] = [RESOURCES.crds, RESOURCES.csvs, CLUSTER_EXTENSIONS];

function describe({ kind, metadata: { name, namespace } }: KubeObject): string {
  return `${kind} ${name}${namespace ? ` in namespace ${namespace}` : ''}`;
}

export function readOneManifest(text: string): KubeObject {
  const documents = parseDocuments(text, 'The YAML', { uniqueKeys: true });
  const [object] = documents;
  if (documents.length !== 1) {
    throw new Failure('invalid', `The YAML holds ${countOf(documents.length, 'document')}. Give exactly one.`);
  }
  if (!isKubeObject(object)) {
    throw new Failure('invalid', 'The YAML needs apiVersion, kind and metadata.name, each as text. Quote a number.');
  }
  return object;
}

function readManifest(text: string, type: ResourceType, into: string | undefined): KubeObject {
  const object = readOneManifest(text);
  if (!isInstanceOf(object, type)) {
    const given = `${object.kind} of ${object.apiVersion}`;
    throw new Failure('invalid', `This editor is for a ${type.kind} of ${type.group}, and the YAML is a ${given}.`);
  }
  const namespace = type.namespaced ? (object.metadata.namespace ?? into) : undefined;
  if (type.namespaced && typeof namespace !== 'string') {
    throw new Failure('invalid', 'metadata.namespace must be text. Quote a number.');
  }
  return { ...object, metadata: { ...object.metadata, namespace } };
}

export function createOperand(type: ResourceType, text: string, into: string, watched?: string[]): Change {
  const object = readManifest(text, type, into);
  const { namespace } = object.metadata;
  const isUnwatched = namespace && watched && !watched.includes(ALL_NAMESPACES) && !watched.includes(namespace);
  return {
    title: `Create a ${type.kind}`,
    steps: [createStep({ ...type, ...gvkOf(object) }, object, `Create ${describe(object)}.`)],
    consequences: isUnwatched
      ? [`The operator watches ${describeTargets(watched)}, so it will do nothing about this one in ${namespace}.`]
      : [],
  };
}

/** With a map for labels and annotations on both sides, a patch names single keys and spares those of others. */
function comparablePartOf(object: KubeObject): KubeObject {
  const part = editablePartOf(object);
  const { labels, annotations } = part.metadata;
  return { ...part, metadata: { ...part.metadata, labels: labels ?? {}, annotations: annotations ?? {} } };
}

/** People paste what kubectl printed, so these fields are passed over, and never in silence. */
function ignoredFieldsNote(typed: KubeObject): string[] {
  const editable = editablePartOf(typed).metadata;
  const ignored = [
    ...Object.keys(typed.metadata).flatMap((key) => (key in editable ? [] : `metadata.${key}`)),
    ...(typed.status === undefined ? [] : ['status']),
  ];
  return ignored.length > 0
    ? [`An edit cannot set ${listOf(ignored, Infinity)}, so that part of the YAML is left out.`]
    : [];
}

/** Writes only what the user changed in `shown`, so only someone else's change to those same fields is a conflict. */
export function editOperand(type: ResourceType, current: KubeObject, shown: string, text: string): Change {
  const { name, namespace, finalizers = [] } = current.metadata;
  const typed = readManifest(text, type, namespace);
  if (
    typed.apiVersion !== current.apiVersion ||
    typed.metadata.name !== name ||
    typed.metadata.namespace !== namespace
  ) {
    throw new Failure('invalid', 'An edit cannot change the apiVersion, the name or the namespace.');
  }
  const [before, edited] = [comparablePartOf(readOneManifest(shown)), comparablePartOf(typed)];
  const patch = patchBetween(before, edited);
  const now = comparablePartOf(readOneManifest(editableOf(current)));
  const differing = changedSince(overwrittenBy(patch, edited), now);
  const clashes = changedSince(overwrittenBy(patch, before), now).filter((field) => differing.includes(field));
  if (clashes.length > 0) {
    const advice = 'Copy your text, which is still in the editor, and open the editor again.';
    throw new Failure(
      'conflict',
      `${listOf(clashes)} of ${describe(current)} has been changed since you began. ${advice}`,
    );
  }
  const result = apply(current as object, patch) as unknown as KubeObject;
  const kept: unknown = result.metadata.finalizers;
  const dropped = finalizers.filter((finalizer) => !Array.isArray(kept) || !kept.includes(finalizer));
  const words = `Change ${listOf(differing, 8) || 'the fields'} of ${describe(current)}.`;
  const change: Change = {
    title: `Edit a ${type.kind}`,
    steps: Object.keys(patch).length > 0 ? [patchStep(type, current, patch, words)] : [],
    consequences: [
      ...(dropped.length > 0
        ? [`Without the finalizer ${listOf(dropped)}, the operator cannot clean up when this ${type.kind} is deleted.`]
        : []),
      ...ignoredFieldsNote(typed),
    ],
  };
  return withGitOpsWarning(change, current, result);
}

export function deleteOperand(type: ResourceType, object: KubeObject): Change {
  const change: Change = {
    title: `Delete a ${type.kind}`,
    steps: [deleteStep(type, object, `Delete ${describe(object)}.`)],
    consequences: ['Everything that it owns goes with it, and so may the data that it keeps.'],
    expected: [objectGone(type, object)],
  };
  return withGitOpsWarning(change, object, undefined);
}

export function deleteOwned(type: ResourceType, object: KubeObject): Change {
  const holdsData = type.group === '' && HOLDS_DATA.includes(type.kind);
  return {
    title: `Delete a ${type.kind}`,
    steps: [deleteStep(type, object, `Delete ${describe(object)}.`)],
    consequences: [
      'Most operators put back what they own. Until then, whatever relies on it may fail.',
      ...(holdsData ? ['What it holds is lost: a new one will not have the same contents.'] : []),
    ],
    expected: [objectGone(type, object)],
    refusal: UNINSTALLED.some(({ group, kind }) => group === type.group && kind === type.kind)
      ? `Other operators and resources may rely on this ${type.kind}, so it is not deleted from here.`
      : undefined,
    confirmByTyping: holdsData ? object.metadata.name : undefined,
  };
}
