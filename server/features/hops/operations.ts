import { read } from '@/server/session/operation';
import { hopsQuery, reviewHops } from './hops';

export default [
  read({
    name: 'packages/hops',
    about: "What some hops between a package's bundles change, judged with no cluster",
    input: hopsQuery,
    run: reviewHops,
  }),
];
