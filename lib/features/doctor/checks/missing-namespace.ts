import { doctorCheck } from '../check';

const MISSING = /namespaces? "([^"]+)" not found/;

export default doctorCheck({
  rule: 'missing-namespace',
  title: 'Namespace is missing',
  about: 'An extension installs into, or watches, a namespace that does not exist. OLM v1 creates none.',
  severity: 'error',
  advice: 'Create that namespace. OLM v1 then goes on by itself.',
  order: 70,
  extensionMessage: MISSING,
  inFailedExtension: ({ model, message }) => [
    { summary: `${model.name} needs namespace ${MISSING.exec(message)![1]}, which does not exist.` },
  ],
});
