import { takeInventory } from '@/lib/api/backup';
import { readInventory } from '@/server/changes/backup';
import { route } from '@/server/http/route';

export const POST = route(takeInventory, (session, { stakes }) => readInventory(session, stakes));
