import type { Colour } from '../look';

/** The dashboard's theme, for files that leave it. A test holds it to the style sheet. */
export const PALETTE: Record<Colour, [light: string, dark: string]> = {
  canvas: ['#f6f7f9', '#0e1116'],
  surface: ['#ffffff', '#161b22'],
  sunken: ['#eff1f4', '#1e242d'],
  line: ['#e0e3e9', '#2a313c'],
  'line-strong': ['#b9bfca', '#485261'],
  ink: ['#171c26', '#e6eaf0'],
  muted: ['#576072', '#9ca6b6'],
  accent: ['#3b4fd8', '#96a6ff'],
  'accent-soft': ['#ebeefe', '#1f2747'],
  'on-accent': ['#ffffff', '#0e1116'],
  ok: ['#12703f', '#5fd394'],
  'ok-soft': ['#e4f6ec', '#12291f'],
  warn: ['#8a5200', '#f0bb5c'],
  'warn-soft': ['#fdf2da', '#30250f'],
  bad: ['#b42318', '#ff9c94'],
  'bad-soft': ['#fdecea', '#381a1a'],
  info: ['#0b62a4', '#7cc0f5'],
  'info-soft': ['#e5f1fb', '#12283a'],
};

export type Paint = (colour: Colour) => string;

export const onPaper: Paint = (colour) => PALETTE[colour][0];
