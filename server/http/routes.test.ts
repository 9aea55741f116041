import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { declaredEndpoints } from '@/scripts/http-doc';
import { projectRoot } from '@/server/testing/shared';

const endpoints = await declaredEndpoints();

it('serves each declared endpoint at its path, and no other', () => {
  const folder = path.join(projectRoot, 'app/api');
  const served = readdirSync(folder, { recursive: true })
    .filter((file) => path.basename(file) === 'route.ts')
    .flatMap((file) =>
      [...readFileSync(path.join(folder, file), 'utf8').matchAll(/export const (\w+) = (?:\w*[rR]oute\(\s*(\w+))?/g)]
        .filter(([, method]) => method === method.toUpperCase())
        .map(([, method, name]) => `${method} ${path.dirname(file)} ${name}`),
    );
  const declared = endpoints.map(({ kind, path, name }) => `${kind === 'read' ? 'GET' : 'POST'} ${path} ${name}`);
  expect(served.sort()).toEqual(declared.sort());
});
