import { doctorCheck } from '../check';
import { aboutCsv, currentFailure, phaseEvidence } from '../csv-status';
import { unexplainedCsvs } from '../unexplained';

export default doctorCheck({
  rule: 'api-service-failed',
  title: "Operator's API is not served",
  about: 'An APIService that the CSV owns is not available, or belongs to something else.',
  severity: 'error',
  advice:
    "Check that the operator's Pod is ready, and that the API server can reach it: a firewall or NetworkPolicy often blocks that. Meanwhile, deleting any namespace can hang.",
  // After `awaiting-retry`, since an APIService is away for a moment whenever its Pod restarts.
  order: 703,
  inNamespace: (facts) =>
    unexplainedCsvs(facts).flatMap((csv) => {
      const failure = currentFailure(csv);
      const { reason = '', message = '' } = failure ?? {};
      if (!reason.startsWith('APIService') && !/APIService/.test(message)) return [];
      const isTaken = /adopt/.test(message);
      return {
        ...aboutCsv(facts, csv),
        summary: `${csv.metadata.name} owns an APIService that ${isTaken ? 'exists already, and that OLM may not take over' : 'does not work'}.`,
        evidence: [phaseEvidence(csv, failure)],
        advice: isTaken
          ? 'Uninstall whatever else serves that API. If it is gone already, delete the APIService that it left.'
          : undefined,
      };
    }),
});
