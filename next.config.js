const basePath = process.env.OLMSCOPE_BASE_PATH ?? '';

/** @type {import('next').NextConfig} */
const config = {
  basePath,
  env: { NEXT_PUBLIC_BASE_PATH: basePath, OLMSCOPE_BUILD: process.env.OLMSCOPE_BUILD },
  poweredByHeader: false,
  devIndicators: false,
  images: { unoptimized: true },
  turbopack: {
    root: import.meta.dirname,
    // The commands read the files that their user names, and the package leaves Next's traces out.
    ignoreIssue: [{ path: '**/server/**', title: /Dynamic filesystem access/ }],
  },
  // `npm test` runs tsc itself.
  typescript: { ignoreBuildErrors: true },
};

export default config;
