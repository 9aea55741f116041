import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { checkIndexes, generatedDocs } from './generated';
import { root } from './project.js';

for (const [file, text] of checkIndexes()) writeFileSync(path.join(root, file), text);
for (const [file, text] of await generatedDocs()) writeFileSync(path.join(root, file), text);
