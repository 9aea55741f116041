import type { Tone } from '@/lib/base/text/tone';
import { CARD_HEIGHT, chipsPerRow, sizeCard, widthFor, type UnplacedBox } from './cards';
import { textWidth, TYPE, type Arrow, type Box, type Drawing, type Label, type Point } from './drawing';

/** An arrow before it has a path. */
export interface UnplacedArrow extends Omit<Arrow, 'id' | 'from' | 'to' | 'points' | 'middle'> {
  from: UnplacedBox;
  to: UnplacedBox;
}

/** Cards that read from left to right, and wrap. */
export interface Run {
  cards: UnplacedBox[];
  heading?: { text: string; tone: Tone };
}

export interface Plan {
  runs: Run[];
  /** The runs that hang beneath a card. */
  branches: Map<UnplacedBox, UnplacedBox[][]>;
  links: UnplacedArrow[];
  unfold: boolean;
}

const MARGIN = 42;
const NARROW_MARGIN = 24;
const GAP = { narrow: 56, least: 72, most: 132 };
const NARROW = 520;
const GUTTER = 44;
const LANE = 16;
/** More arrows than this in one gutter share their lanes. */
const MOST_LANES = 5;
const HEADING = 34;
const CHIP_ROWS = { first: 5, hanging: 3 };
const DEEPEST_BRANCH = 4;

interface Row {
  cells: (Cell | undefined)[];
  heading?: Run['heading'];
  index: number;
  /** The gutter above it: how many arrows run along it, and where it starts. */
  lanes: number;
  gutterY: number;
  gutterHeight: number;
  axis: number;
}

interface Cell {
  box: Box;
  row: Row;
  column: number;
  span: number;
  /** The cell before it in its run. */
  follows?: Cell;
  /** How many winding arrows meet its top and its bottom. */
  ports: [top: number, bottom: number];
}

interface Columns {
  count: number;
  width: number;
  gap: number;
  margin: number;
}

function columnsFor({ runs, branches, links }: Plan, canvasWidth: number): Columns {
  const width = widthFor([...runs.map((run) => run.cards), ...[...branches.values()].flat()].flat());
  const widestLabel = links.reduce((widest, { label }) => Math.max(widest, textWidth(label, TYPE.small)), 0);
  const spacing = (margin: number, gap: number): { margin: number; leastGap: number; count: number } => {
    const leastGap = Math.max(gap, Math.min(widestLabel + 10, GAP.most));
    return {
      margin,
      leastGap,
      count: Math.max(1, Math.floor((canvasWidth - 2 * margin + leastGap) / (width + leastGap))),
    };
  };
  const [easy, tight] = [spacing(MARGIN, GAP.least), spacing(NARROW_MARGIN, GAP.narrow)];
  // A tight fit may save the head from a row of its own.
  const isTight = canvasWidth < NARROW || (easy.count < tight.count && runs[0]?.cards.length === tight.count);
  const { margin, leastGap, count } = isTight ? tight : easy;
  const room = canvasWidth - 2 * margin;
  if (count === 1) return { count, width: Math.max(width, Math.min(room, 280)), gap: leastGap, margin };
  return { count, width, margin, gap: Math.min(GAP.most, Math.floor((room - count * width) / (count - 1))) };
}

/**
 * Sets cards in rows and columns, like words in a paragraph, and leads arrows through the gaps between them. So no
 * boxes overlap, and no arrow crosses a box.
 */
export function arrange(plan: Plan, canvasWidth: number): Omit<Drawing, 'view' | 'title'> {
  const columns = columnsFor(plan, canvasWidth);
  const { rows, cells } = fillRows(plan, columns);

  const used = rows.reduce((most, row) => Math.max(most, row.cells.length), 1);
  if (used < columns.count) {
    const spare = Math.floor(((columns.count - used) * (columns.width + columns.gap)) / Math.max(1, used - 1));
    const isSpanned = [...cells.values()].some(({ span }) => span > 1);
    if (!isSpanned) columns.gap = Math.min(GAP.most, columns.gap + spare);
  }
  const pitch = columns.width + columns.gap;
  const width = Math.max(canvasWidth, used * pitch - columns.gap + 2 * columns.margin);
  const left = Math.round((width - used * pitch + columns.gap) / 2);
  const grid: Grid = { rows, left, pitch, columns, right: left + used * pitch - columns.gap, sideLanes: 0 };

  // A gutter is as tall as its arrows need, so their ways are chosen before anything has a height.
  const ways = plan.links.map((link) => wayBetween(grid, cells.get(link.from)!, cells.get(link.to)!));
  const labels: Label[] = [];
  let y = 0;
  for (const row of rows) {
    const isEdge = row.index === 0 || row.index === rows.length - 1;
    const lanes = Math.min(row.lanes, MOST_LANES);
    row.gutterY = y;
    row.gutterHeight = (isEdge && lanes === 0 ? 28 : GUTTER) + Math.max(0, lanes - 1) * LANE + (lanes > 0 ? 8 : 0);
    y += row.gutterHeight;
    if (row.heading) labels.push({ ...row.heading, kind: 'heading', strong: true, x: left, y: y + 8 });
    const own = [...new Set(row.cells)].flatMap((cell) => cell ?? []);
    row.axis = y + (row.heading ? HEADING : 0) + Math.max(0, ...own.map(({ box }) => anchorOf(box)));
    for (const { box, column } of own) {
      box.x = left + column * pitch;
      box.y = row.axis - anchorOf(box);
      y = Math.max(y, box.y + box.height);
    }
  }
  const boxes = [...cells.values()].map(({ box }) => box);
  const arrows = plan.links.map((link, index): Arrow => {
    const points = ways[index]!();
    const [from, to] = [cells.get(link.from)!.box.id, cells.get(link.to)!.box.id];
    return { ...link, id: `a${index}`, from, to, points, middle: middleOf(points) };
  });
  const isFolded = boxes.some(({ kind, chips }) => kind === 'fold' || chips.some(({ bundle }) => !bundle));
  return { width, height: y, boxes, arrows, labels, isFolded };
}

/** The line passes through a stop's title, and through the middle of a group. */
function anchorOf({ kind, height }: Box): number {
  return kind === 'group' ? Math.round(height / 2) : CARD_HEIGHT / 2;
}

function fillRows({ runs, branches, unfold }: Plan, columns: Columns): { rows: Row[]; cells: Map<UnplacedBox, Cell> } {
  const rows: Row[] = [];
  const cells = new Map<UnplacedBox, Cell>();
  const addRow = (heading?: Run['heading']): Row => {
    rows.push({ cells: [], heading, index: rows.length, lanes: 0, gutterY: 0, gutterHeight: 0, axis: 0 });
    return rows.at(-1)!;
  };
  const widthOf = (span: number): number => span * (columns.width + columns.gap) - columns.gap;
  const put = (
    card: UnplacedBox,
    row: Row,
    column: number,
    span: number,
    chipRows: number,
    before?: UnplacedBox,
  ): void => {
    const box = sizeCard(card, `b${cells.size}`, widthOf(span), unfold ? Infinity : chipRows);
    const cell: Cell = { box, row, column, span, follows: before && cells.get(before), ports: [0, 0] };
    cells.set(card, cell);
    for (let at = column; at < column + span; at++) row.cells[at] = cell;
  };
  const spanOf = ({ members }: UnplacedBox, runLength: number): number => {
    const most = Math.min(4, Math.max(Math.min(2, columns.count - 1), columns.count - runLength + 1));
    let span = 1;
    while (members && span < most && chipsPerRow(members, widthOf(span)) * CHIP_ROWS.first < members.names.length)
      span++;
    return span;
  };

  const queue = [...runs];
  /** Beneath its card if there is room, else to one side or lower down, else as a run of its own. */
  const hang = (branch: UnplacedBox[], { row, column }: Cell): boolean => {
    const ideal = Math.max(0, column - branch.length + 1);
    for (let index = row.index + 1; branch.length <= columns.count && index <= row.index + DEEPEST_BRANCH; index++) {
      const below = rows[index] ?? addRow();
      const start = [ideal, ideal - 1, ideal + 1].find(
        (at) => at >= 0 && at + branch.length <= columns.count && branch.every((_, step) => !below.cells[at + step]),
      );
      if (start === undefined) continue;
      branch.forEach((card, step) => put(card, below, start + step, 1, CHIP_ROWS.hanging, branch[step - 1]));
      return true;
    }
    return false;
  };
  const hangBeneath = (parents: UnplacedBox[]): void => {
    // Every card's first branch comes before any second one, which would take its place.
    const waiting = parents
      .flatMap((card) => (branches.get(card) ?? []).map((branch, turn) => ({ card, branch, turn })))
      .sort((a, b) => a.turn - b.turn);
    const hung = waiting.flatMap(({ card, branch }) => {
      if (hang(branch, cells.get(card)!)) return branch;
      queue.push({ cards: branch });
      return [];
    });
    if (hung.length > 0) hangBeneath(hung);
  };

  for (const { cards, heading } of queue) {
    for (let start = 0, end = 0; start < cards.length; start = end) {
      const row = addRow(start === 0 ? heading : undefined);
      for (; end < cards.length && row.cells.length < columns.count; end++) {
        const span = end === 0 ? spanOf(cards[0]!, cards.length) : 1;
        put(cards[end]!, row, row.cells.length, span, CHIP_ROWS.first, cards[end - 1]);
      }
      hangBeneath(cards.slice(start, end));
    }
  }
  // An empty last row, for the gutter beneath the picture.
  addRow();
  return { rows, cells };
}

interface Grid {
  rows: Row[];
  columns: Columns;
  left: number;
  right: number;
  pitch: number;
  /** How many arrows have run up or down between the columns. */
  sideLanes: number;
}

/** Books the gutters that an arrow needs, and returns what gives its corners once the rows have their heights. */
function wayBetween(grid: Grid, from: Cell, to: Cell): () => Point[] {
  const [a, b] = [from.box, to.box];
  const book = (index: number): (() => number) => {
    const row = grid.rows[index]!;
    const lane = row.lanes++ % MOST_LANES;
    return () => row.gutterY + (row.gutterHeight - (Math.min(row.lanes, MOST_LANES) - 1) * LANE) / 2 + lane * LANE;
  };
  const rowsApart = to.row.index - from.row.index;
  if (rowsApart === 0 && to.column === from.column + from.span) {
    return () => [
      { x: a.x + a.width, y: from.row.axis },
      { x: b.x, y: to.row.axis },
    ];
  }
  const isStacked = from.column === to.column && from.span === 1 && to.span === 1;
  if (isStacked && (rowsApart === -1 || (rowsApart === 1 && to.follows === from))) {
    return () => [
      { x: a.x + a.width / 2, y: rowsApart < 0 ? a.y : a.y + a.height },
      { x: b.x + b.width / 2, y: rowsApart < 0 ? b.y + b.height : b.y },
    ];
  }
  if (to.follows === from) {
    const lane = book(to.row.index);
    const reach = Math.round(grid.columns.margin * 0.66);
    return () => [
      { x: a.x + a.width, y: from.row.axis },
      { x: grid.right + reach, y: from.row.axis },
      { x: grid.right + reach, y: lane() },
      { x: grid.left - reach, y: lane() },
      { x: grid.left - reach, y: to.row.axis },
      { x: b.x, y: to.row.axis },
    ];
  }

  // Within a row an arrow passes above, unless a heading is there.
  const leavesDown = rowsApart > 0 || (rowsApart === 0 && from.row.heading !== undefined);
  const entersUp = rowsApart < 0 || (rowsApart === 0 && leavesDown);
  const port = ({ box, ports }: Cell, isBottom: boolean, side: number): (() => Point) => {
    const turn = ports[isBottom ? 1 : 0]++ % 3;
    return () => ({ x: box.x + box.width / 2 + side * (18 + turn * 12), y: box.y + (isBottom ? box.height : 0) });
  };
  const side = to.column >= from.column ? 1 : -1;
  const [start, end] = [port(from, leavesDown, side), port(to, entersUp, from.column === to.column ? 1 : -side)];
  const [first, last] = [from.row.index + Number(leavesDown), to.row.index + Number(entersUp)];
  const firstLane = book(first);
  if (first === last) {
    return () => {
      const y = firstLane();
      return start().x === end().x ? [start(), end()] : [start(), { x: start().x, y }, { x: end().x, y }, end()];
    };
  }
  const lastLane = book(last);
  const passed =
    Math.abs(first - last) > 12 ? undefined : grid.rows.slice(Math.min(first, last), Math.max(first, last));
  const column =
    passed && Math.max(Math.min(from.column, to.column), ...passed.map(({ cells }) => (cells[0]?.span ?? 1) - 1));
  const edge = column === undefined ? grid.right : grid.left + column * grid.pitch + grid.columns.width;
  const x = edge + 7 + (grid.sideLanes++ % 3) * 5;
  return () => [
    start(),
    { x: start().x, y: firstLane() },
    { x, y: firstLane() },
    { x, y: lastLane() },
    { x: end().x, y: lastLane() },
    end(),
  ];
}

function middleOf(points: Point[]): Arrow['middle'] {
  const stretches = points.slice(1).map((to, index) => ({ from: points[index]!, to }));
  // A level stretch suits a label best, if it is long enough for one.
  const worth = ({ from, to }: (typeof stretches)[number]): number =>
    Math.abs(to.x - from.x) * (Math.abs(to.x - from.x) > GAP.least ? 1000 : 1) + Math.abs(to.y - from.y);
  const { from, to } = stretches.reduce((best, each) => (worth(each) > worth(best) ? each : best));
  return { x: (from.x + to.x) / 2, y: (from.y + to.y) / 2, upright: from.x === to.x };
}
