import { checksOf } from '@/lib/base/check/check';
import type { Finding } from '@/lib/base/check/finding';
import type { ChangePreview } from './change';

export interface ChangeFinding extends Finding {
  /** Nothing that a caller acknowledges lets the change pass. */
  isRefusal?: boolean;
  /** Only a reason overrides it. */
  needsReason?: boolean;
}

/** What stands between a change's preview and its write. The dialog shows each in a place of its own. */
export const changeCheck = checksOf<ChangePreview, ChangeFinding>();
