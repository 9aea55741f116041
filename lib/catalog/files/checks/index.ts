// `npm run generate` writes this file.
import blobs from './blobs';
import documents from './documents';
import templates from './templates';

// prettier-ignore
const checks = [
  blobs,
  documents,
  templates,
].flat();

export { checks };
