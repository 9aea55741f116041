import { getHopReviews } from '@/lib/api/hops';
import { reviewHops } from '@/server/features/hops/hops';
import { route } from '@/server/http/route';

export const GET = route(getHopReviews, reviewHops);
