import { doctorCheck } from '../check';
import { aboutCsv, currentFailure, phaseEvidence, SELECTOR_REFUSED } from '../csv-status';
import { incomingName } from '../extension';
import { pinToInstalled } from '../repairs/extension';
import { goBack } from '../repairs/reinstall';
import { unexplainedCsvs } from '../unexplained';

const INVALID =
  /Deployment(\.\w+)? "[^"]*" is invalid|Deployment in version "[^"]*" cannot be handled|strategy deployment (name|spec)/;

export default doctorCheck({
  rule: 'invalid-deployment',
  title: 'Invalid Deployment',
  about: "The API server refuses the bundle's own Deployment as invalid.",
  severity: 'error',
  advice: 'The fault is in the bundle. Use another version, and tell its author.',
  order: 330,
  extensionMessage: INVALID,
  inNamespace: (facts) =>
    unexplainedCsvs(facts).flatMap((csv) => {
      const failure = currentFailure(csv);
      const { message = '' } = failure ?? {};
      if (!INVALID.test(message) || SELECTOR_REFUSED.test(message)) return [];
      return {
        ...aboutCsv(facts, csv),
        summary: `The API server refuses the Deployment of ${csv.metadata.name}${because(message)}.`,
        evidence: [phaseEvidence(csv, failure)],
        advice:
          facts.state.subscriptions.status === 'ready'
            ? undefined
            : "If the Subscription's spec.config sets that field, correct it. Otherwise the fault is in the bundle: use another version, and tell its author.",
        repairs: goBack(facts, facts.subscribersOf(csv)),
      };
    }),
  inFailedExtension: ({ model, message }) => [
    {
      summary: `${incomingName(model)} has a Deployment that is refused${because(message)}.`,
      advice: model.extension.spec?.config?.inline?.deploymentConfig
        ? "If the extension's deploymentConfig sets that field, correct it. Otherwise use another version, and tell its author."
        : undefined,
      repairs: pinToInstalled(model),
    },
  ],
});

function because(message: string): string {
  const field = / is invalid: \[?([\w.[\]-]{1,200}): /.exec(message)?.[1];
  return field ? `, because its ${field} is not valid` : ' as invalid';
}
