import nextVitals from 'eslint-config-next/core-web-vitals';
import nextTypescript from 'eslint-config-next/typescript';

const TESTS = ['**/*.test.ts', '**/testing/**'];

const config = [
  { ignores: ['.next', 'dist', 'next-env.d.ts', 'test-results', 'playwright-report'] },
  ...nextVitals,
  ...nextTypescript,
  {
    rules: {
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }],
      // Icons come from a catalog at run time, so Next cannot optimise them.
      '@next/next/no-img-element': 'off',
      // A file of checks or of operations exports its list.
      'import/no-anonymous-default-export': ['error', { allowArray: true }],
      'react/no-danger': 'error',
      'no-restricted-syntax': [
        'error',
        {
          selector: "ImportDeclaration[source.value='zod'][importKind='value'] > ImportSpecifier[imported.name='z']",
          message: "Write `import * as z`. This form bundles all of Zod's languages, which every command then loads.",
        },
      ],
    },
  },
  {
    files: ['{app,components,lib,server}/**/*.{ts,tsx}'],
    ignores: TESTS,
    rules: { '@typescript-eslint/explicit-module-boundary-types': 'error' },
  },
  // Playwright's fixtures call a function named `use`, which is no React hook.
  { files: ['e2e/**'], rules: { 'react-hooks/rules-of-hooks': 'off' } },
];

export default config;
