import { unknown } from '@/lib/base/check/fact';
import { mirrorCheck, faultsUnder } from '../facts';

export default mirrorCheck({
  rule: 'not-checked',
  title: 'Not checked',
  about: "No catalog was given for a part of the image set, or an operator's route cannot be told.",
  severity: 'error',
  advice: 'Supply the catalog.',
  *run(facts) {
    for (const filter of facts.imageSet.mirror.operators) {
      if (!facts.mirrors.some((mirror) => mirror.filter === filter))
        yield unknown(`None of the catalogs given is ${filter.catalog}, so its part of the image set was not checked.`);
    }
    yield* faultsUnder('not-checked', facts);
  },
});
