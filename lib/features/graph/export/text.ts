/** Line breaks and the like would end a label, XML forbids most of them, and the marks of direction reorder what follows. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\p{Bidi_Control}\ufffe\uffff]/gu, '\ufffd');
}

/** For the text and the attributes of SVG and HTML. */
export function escapeMarkup(text: string): string {
  return printable(text).replace(/[<>&"']/g, (mark) => `&#${mark.charCodeAt(0)};`);
}
