// `npm run generate` writes this file.
import approval from './approval';
import deprecated from './deprecated';
import duplicateSubscription from './duplicate-subscription';
import extensions from './extensions';
import fields from './fields';
import notChecked from './not-checked';
import operatorGroups from './operator-groups';
import resolver from './resolver';
import unknownNames from './unknown-names';

// prettier-ignore
const checks = [
  approval,
  deprecated,
  duplicateSubscription,
  extensions,
  fields,
  notChecked,
  operatorGroups,
  resolver,
  unknownNames,
].flat();

export { checks };
