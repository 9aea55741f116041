import { backUpResources } from '@/lib/api/backup';
import { backUp } from '@/server/changes/backup';
import { route } from '@/server/http/route';

export const POST = route(backUpResources, (session, { stakes }) => backUp(session, stakes));
