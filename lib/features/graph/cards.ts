import { textWidth, TYPE, type Box, type Chip, type Rect, type Tag } from './drawing';

export type TagText = Omit<Tag, keyof Rect>;

/** A box before it has a size or a place. */
export interface UnplacedBox extends Omit<Box, keyof Rect | 'id' | 'chips' | 'tags' | 'slot'> {
  tags: TagText[];
  hasSlot?: boolean;
  members?: Members;
}

/** The versions that a card lists as chips. There may be thousands, so a chip is made only where it is shown. */
export interface Members {
  names: string[];
  widestLabel: number;
  /** Shown however many are left out. */
  isKept: (name: string) => boolean;
  /** Left out first. */
  isMinor: (name: string) => boolean;
  chipOf: (name: string) => Omit<Chip, keyof Rect>;
}

export const CARD_HEIGHT = 54;
const NARROWEST = 116;
const WIDEST = 232;
const CHIP_HEIGHT = 22;
const SPACE = 4;
const SLOT = { width: 138, height: 58 };
const TAG_ICON = 18;

/** The width that suits every card of a picture, since they stand in columns. */
export function widthFor(cards: UnplacedBox[]): number {
  const needs = ({ kind, title, note, tags, members, hasSlot }: UnplacedBox): number =>
    Math.max(
      textWidth(title, kind === 'declaration' ? TYPE.declaration : TYPE.title),
      textWidth(note, TYPE.note),
      members ? Math.min(2 * chipWidth(members) + SPACE, 150) : 0,
      hasSlot ? SLOT.width : 0,
      ...tags.map(({ text, note = '' }) =>
        Math.min(140, Math.max(textWidth(text, TYPE.small) + TAG_ICON, textWidth(note, TYPE.small)) + 8),
      ),
    );
  return Math.min(
    WIDEST,
    cards.reduce((widest, card) => Math.max(widest, needs(card) + 2 * TYPE.padding + 2), NARROWEST),
  );
}

const chipWidth = ({ widestLabel }: Members): number => Math.max(40, widestLabel + 10);

export function chipsPerRow(members: Members, width: number): number {
  return Math.max(1, Math.floor((width - 2 * TYPE.padding + SPACE) / (chipWidth(members) + SPACE)));
}

/** The oldest and the newest that fit, and between them `undefined` for those left out. */
function shownMembers({ names, isKept, isMinor }: Members, room: number): (string | undefined)[] {
  if (names.length <= room) return names;
  const shown = new Set(names.filter(isKept).slice(0, 4 * room));
  for (const pool of [names.filter((name) => !isMinor(name)), names]) {
    for (let step = 0; step < pool.length && shown.size < room - 1; step++) {
      shown.add(pool.at(step % 2 ? (step - 1) / 2 : -1 - step / 2)!);
    }
  }
  const gap = names.findIndex((name) => !shown.has(name));
  return names.flatMap((name, index) => (shown.has(name) ? name : index === gap ? [undefined] : []));
}

/** Lays out what is inside a card. Its place is still to be set. */
export function sizeCard(card: UnplacedBox, id: string, width: number, chipRows: number): Box {
  const { members, hasSlot, ...box } = card;
  const inner = { x: TYPE.padding, width: width - 2 * TYPE.padding };
  let y = CARD_HEIGHT - SPACE;
  const take = (height: number): Rect => {
    y += height + SPACE;
    return { ...inner, y: y - height - SPACE, height };
  };
  let chips: Chip[] = [];
  if (members) {
    const perRow = Math.min(chipsPerRow(members, width), members.names.length);
    const shown = shownMembers(members, perRow * chipRows);
    const pitch = (inner.width + SPACE) / perRow;
    const rest = members.names.length - shown.length + 1;
    const top = take(Math.ceil(shown.length / perRow) * (CHIP_HEIGHT + SPACE) - SPACE).y;
    chips = shown.map((name, index) => ({
      ...(name === undefined
        ? { text: `+${rest}`, description: `Show ${rest} more versions`, tone: 'accent' }
        : members.chipOf(name)),
      x: inner.x + Math.round((index % perRow) * pitch),
      y: top + Math.floor(index / perRow) * (CHIP_HEIGHT + SPACE),
      width: Math.floor(pitch - SPACE),
      height: CHIP_HEIGHT,
    }));
  }
  const tags = card.tags.map((tag) => ({ ...tag, ...take(tag.note ? 36 : 22) }));
  const slot = hasSlot ? take(SLOT.height) : undefined;
  const height = y < CARD_HEIGHT ? CARD_HEIGHT : y - SPACE + TYPE.padding;
  return { ...box, id, x: 0, y: 0, width, height, chips, tags, slot };
}
