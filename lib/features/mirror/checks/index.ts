// `npm run generate` writes this file.
import blockedImage from './blocked-image';
import filter from './filter';
import invalidFilter from './invalid-filter';
import notChecked from './not-checked';
import routes from './routes';

// prettier-ignore
const checks = [
  blockedImage,
  filter,
  invalidFilter,
  notChecked,
  routes,
].flat();

export { checks };
