import { tick } from 'svelte';
import type { PieceView } from '../api/types';
import { editor } from '../editor';

const MARGIN = 28;

/** Where the text under the editor's cursor is drawn. A source piece is its span letter for letter. */
async function cursorBox(list: HTMLElement, lit: PieceView[]): Promise<DOMRect | undefined> {
  const written = lit.flatMap(({ origin, loc }, index) => (origin === 'source' && loc ? [{ loc, index }] : []));
  const ranges = await editor.ranges(written.map(({ loc }) => loc));
  const { offset } = editor.cursor;
  const at = ranges.findLastIndex(({ from }) => from <= offset);
  const text = list.querySelectorAll('.lit')[written[at]?.index ?? -1]?.firstChild;
  if (!(text instanceof Text) || text.length === 0) return undefined;
  const [range, end] = [new Range(), Math.max(1, Math.min(offset - (ranges[at]?.from ?? 0), text.length))];
  range.setStart(text, end - 1);
  range.setEnd(text, end);
  return range.getBoundingClientRect();
}

/** Brings the lit pieces into view, or the very line of them that the cursor is on. */
export async function scrollToLit(list: HTMLElement, lit: PieceView[], toCursor: boolean) {
  await tick();
  const box = (toCursor && (await cursorBox(list, lit))) || list.querySelector('.lit')?.getClientRects()[0];
  const view = list.getBoundingClientRect();
  if (box && (box.top < view.top + MARGIN || box.bottom > view.bottom - MARGIN)) {
    list.scrollBy(0, box.top - view.top - view.height / 3);
  }
}
