import { listOf } from '@/lib/base/text/words';
import {
  arrowPaths,
  clip,
  textWidth,
  TYPE,
  type Arrow,
  type Box,
  type Drawing,
  type GraphView,
  type Label,
  type Rect,
  type Size,
} from '../drawing';
import { arrowLook, boxLook, chipLook, inkOf, tagLook, type Colour, type Look } from '../look';
import { onPaper, type Paint } from './palette';
import { escapeMarkup } from './text';

export const FONTS = "Inter, system-ui, -apple-system, 'Segoe UI', Roboto, Helvetica, Arial, sans-serif";

/** How to read each view. */
export const CAPTIONS: Record<GraphView, string> = {
  route: 'Each arrow is a hop that OLM takes: solid by replaces, dashed by skips or skipRange.',
  channels:
    'Each number is the hops to that head. A filled cell is in the channel, and an outlined one can switch to it.',
  declared: 'Every replaces, skips and skipRange as written. Those that OLM never takes are faint.',
};

const MARGIN = 24;
const HEADER = 62;

/** Pictures one under another, each with its title. The file has no script, link or outside resource. */
export function toSvg(drawings: Drawing[]): Size & { svg: string } {
  let [width, height] = [0, 0];
  const groups = drawings.map((drawing) => {
    const caption = CAPTIONS[drawing.view];
    const group = [
      `<g transform="translate(0 ${height})">`,
      text(onPaper, drawing.title, { x: MARGIN, y: 30, size: 17, ink: 'ink', weight: 600, anchor: 'start' }),
      text(onPaper, caption, { x: MARGIN, y: 52, size: 12, ink: 'muted', anchor: 'start' }),
      `<g transform="translate(0 ${HEADER})">\n${markupOf(drawing, onPaper)}\n</g>\n</g>`,
    ];
    width = Math.max(width, drawing.width, 2 * MARGIN + Math.max(textWidth(drawing.title, 17), textWidth(caption, 11)));
    height += HEADER + drawing.height;
    return group.join('\n');
  });
  const svg = [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" role="img" font-family="${FONTS}">`,
    `<title>${escapeMarkup(
      `Upgrade graph of ${listOf(
        drawings.map(({ title }) => title),
        3,
      )}`,
    )}</title>`,
    `<rect width="100%" height="100%" fill="${onPaper('surface')}"/>`,
    ...groups,
    '</svg>\n',
  ].join('\n');
  return { svg, width, height };
}

/** The inside of one picture. `data-box` and `data-chip` are places in the drawing, so a page can tell what was clicked. */
export function markupOf({ arrows, boxes, labels }: Drawing, paint: Paint): string {
  const litLast = arrows.toSorted((a, b) => Number(Boolean(a.lit)) - Number(Boolean(b.lit)));
  return [
    ...litLast.map((arrow) => drawArrow(arrow, paint)),
    ...boxes.map((box, index) => drawBox(box, index, paint)),
    ...arrows.flatMap((arrow) => (arrow.label ? drawArrowLabel(arrow, paint) : [])),
    ...labels.map((label) => drawLabel(label, paint)),
  ].join('\n');
}

interface Type {
  x: number;
  /** The middle of the line. */
  y: number;
  size: number;
  ink: Colour;
  weight?: number;
  anchor?: 'start' | 'middle';
}

function text(paint: Paint, words: string, { x, y, size, ink, weight, anchor = 'middle' }: Type): string {
  // Not `dominant-baseline`, which several SVG readers ignore.
  const baseline = Math.round((y + size * 0.35) * 10) / 10;
  const look = `font-size="${size}" fill="${paint(ink)}"${weight ? ` font-weight="${weight}"` : ''}`;
  return `<text x="${x}" y="${baseline}" text-anchor="${anchor}" ${look}>${escapeMarkup(words)}</text>`;
}

function rect(
  paint: Paint,
  { x, y, width, height }: Rect,
  { fill, stroke, strokeWidth, dashed, radius }: Look,
): string {
  const outline = `stroke="${paint(stroke)}" stroke-width="${strokeWidth}"${dashed ? ' stroke-dasharray="4 3"' : ''}`;
  return `<rect x="${x}" y="${y}" width="${width}" height="${height}" rx="${radius}" fill="${paint(fill)}" ${outline}/>`;
}

function drawBox(box: Box, index: number, paint: Paint): string {
  const look = boxLook(box);
  const centred = (words: string, { x, width }: Rect, y: number, size: number, ink: Colour, weight?: number): string =>
    text(paint, clip(words, width, size), { x: x + width / 2, y, size, ink, weight });
  const own = { ...box, x: 0, y: 0 };
  const halo = { x: -4, y: -4, width: box.width + 8, height: box.height + 8 };
  const haloLook: Look = {
    ...look,
    fill: 'accent-soft',
    stroke: 'ink',
    dashed: false,
    strokeWidth: 1.5,
    radius: look.radius + 4,
  };
  const parts = [`<title>${escapeMarkup(box.description)}</title>`];
  if (box.selected && box.kind !== 'lane') parts.push(rect(paint, halo, haloLook));
  parts.push(rect(paint, own, look));
  if (box.kind !== 'lane')
    parts.push(
      centred(
        box.title,
        own,
        box.note ? TYPE.titleY : 27,
        box.kind === 'declaration' ? TYPE.declaration : TYPE.title,
        look.ink,
        600,
      ),
    );
  if (box.kind !== 'lane' && box.note) parts.push(centred(box.note, own, TYPE.noteY, TYPE.note, look.noteInk));
  box.chips.forEach((chip, at) => {
    const small = chipLook(chip);
    const words = centred(
      chip.text,
      { ...chip, x: chip.x - 2, width: chip.width + 4 },
      chip.y + chip.height / 2,
      TYPE.small,
      small.ink,
    );
    parts.push(
      `<g data-chip="${at}"><title>${escapeMarkup(chip.description)}</title>${rect(paint, chip, small)}${words}</g>`,
    );
  });
  for (const tag of box.tags) {
    const small = tagLook(tag, box);
    parts.push(rect(paint, tag, small), centred(tag.text, tag, tag.y + 11, TYPE.small, small.ink, 600));
    if (tag.note) parts.push(centred(tag.note, tag, tag.y + 25, TYPE.small, small.noteInk));
  }
  return `<g data-box="${index}" transform="translate(${box.x} ${box.y})">${parts.join('')}</g>`;
}

function drawArrow(arrow: Arrow, paint: Paint): string {
  const { line, tip } = arrowPaths(arrow);
  const { stroke, strokeWidth, dashes } = arrowLook(arrow);
  const look = `stroke="${paint(stroke)}" stroke-width="${strokeWidth}" stroke-linecap="round"${dashes ? ` stroke-dasharray="${dashes}"` : ''}`;
  return `<g class="arrow"><path d="${line}" fill="none" ${look}/><path d="${tip}" fill="${paint(stroke)}"/></g>`;
}

function drawArrowLabel(arrow: Arrow, paint: Paint): string {
  const { x, y, upright } = arrow.middle;
  const place = upright ? ({ x: x + 9, y, anchor: 'start' } as const) : { x, y: y - 11 };
  return text(paint, arrow.label, { ...place, size: TYPE.small, ink: arrowLook(arrow).ink });
}

function drawLabel({ kind, text: words, tone, strong, x, y }: Label, paint: Paint): string {
  const ink = tone === 'neutral' && (strong || kind === 'lane') ? 'ink' : inkOf(tone);
  const size = { heading: 13, lane: 12, column: TYPE.small }[kind];
  const line = text(paint, words, { x, y, size, ink, weight: strong ? 600 : undefined, anchor: 'start' });
  return kind === 'column' ? `<g transform="rotate(${TYPE.columnAngle} ${x} ${y})">${line}</g>` : line;
}
