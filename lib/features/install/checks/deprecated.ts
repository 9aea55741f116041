import { arrivingBundles, installCheck } from '../install-check';

export default installCheck({
  rule: 'deprecated',
  title: 'Deprecated',
  about: 'The package, channel or version of the operator, or of a dependency, is deprecated.',
  severity: 'warning',
  advice: "Follow the publisher's message.",
  run: (facts) =>
    arrivingBundles(facts).flatMap(({ packageName, deprecation, channel, version }) => {
      const notices = [
        [`Package ${packageName}`, deprecation, {}],
        [`Channel ${channel.name} of ${packageName}`, channel.deprecation, { channel: channel.name }],
        [version.name, version.deprecation, { bundle: version.name }],
      ] as const;
      return notices.flatMap(([what, notice, part]) =>
        notice === undefined
          ? []
          : { subject: { package: packageName, ...part }, summary: `${what} is deprecated. ${notice}` },
      );
    }),
});
