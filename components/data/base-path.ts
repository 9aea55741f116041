/** Next adds it to links by itself, but not to requests and images. */
export const PAGE_BASE_PATH = process.env.NEXT_PUBLIC_BASE_PATH ?? '';

/** Opens the overview as a new page, with none of this one's state. */
export function loadAfresh(params: Record<string, string>): void {
  window.location.assign(new URL(`${PAGE_BASE_PATH || '/'}?${new URLSearchParams(params)}`, window.location.origin));
}
