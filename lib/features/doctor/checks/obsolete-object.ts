import { doctorCheck } from '../check';

export default doctorCheck({
  rule: 'obsolete-object',
  title: 'Obsolete object',
  about: 'An OperatorSource or CatalogSourceConfig of early OpenShift 4 remains.',
  severity: 'info',
  advice: 'A CatalogSource replaces it. Add one for the same operators, then delete this.',
  order: 890,
  inCluster({ olm }) {
    return olm.obsolete.map((object) => ({
      subject: object,
      summary: `${object.kind} ${object.name} is obsolete: that kind belonged to early OpenShift 4.`,
      evidence: [{ object, note: 'It exists' }],
      destination: { page: 'catalog-sources' },
    }));
  },
});
