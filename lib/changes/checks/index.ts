// `npm run generate` writes this file.
import confirmation from './confirmation';
import objections from './objections';
import refusals from './refusals';

// prettier-ignore
const checks = [
  confirmation,
  objections,
  refusals,
].flat();

export { checks };
