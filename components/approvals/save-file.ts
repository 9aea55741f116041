/** Text gets no type of its own, so that the browser can only save an SVG and never opens it. */
export function saveFile(name: string, content: string | Blob): void {
  const href = URL.createObjectURL(new Blob([content], { type: 'application/octet-stream' }));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
