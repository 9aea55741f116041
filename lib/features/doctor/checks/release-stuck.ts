import { doctorCheck } from '../check';

export default doctorCheck({
  rule: 'release-stuck',
  title: 'Earlier install never finished',
  about: "OLM v1 was stopped in the middle of an install or upgrade, and Helm's record of it is still pending.",
  severity: 'error',
  advice:
    "In OLM v1's own namespace, delete the extension's newest release Secret, whose status label starts with pending. Do not delete the extension: that deletes its CRDs and their resources.",
  order: 560,
  extensionMessage:
    /another operation \(install\/upgrade\/rollback\) is in progress|unexpected release state|has no deployed releases|cannot re-use a name that is still in use/,
  inFailedExtension: ({ model }) => [
    {
      summary: `OLM v1 does not touch ${model.name}, because its record says that an earlier install or upgrade is still under way.`,
    },
  ],
});
