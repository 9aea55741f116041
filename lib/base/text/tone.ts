/** How good or bad something is, which a screen or a picture turns into a colour. */
export type Tone = 'neutral' | 'accent' | 'ok' | 'info' | 'warn' | 'bad';
