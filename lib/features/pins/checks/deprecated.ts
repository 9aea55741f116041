import { manifestCheck } from '../facts';

export default manifestCheck({
  rule: 'deprecated',
  title: 'Deprecated',
  about: 'The package, the channel or the pinned version is deprecated.',
  severity: 'warning',
  advice: 'Plan a move to what its publisher names.',
  run: ({ subject, pkg, channels = [], bundles }) =>
    [
      { what: `Package ${pkg?.name}`, ...pkg },
      ...channels.map((channel) => ({ what: `Channel ${channel.name}`, ...channel })),
      ...bundles.slice(-1).map((bundle) => ({ what: `Version ${bundle.version}`, ...bundle })),
    ].flatMap(({ what, deprecation }) =>
      deprecation === undefined ? [] : { subject, summary: `${what} is deprecated: ${deprecation.trim()}` },
    ),
});
