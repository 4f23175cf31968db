// The editor, as other areas see it. Places are Rust's `Loc`s, in bytes, and are converted there.
import { foldedRanges, unfoldEffect } from '@codemirror/language';
import { EditorSelection } from '@codemirror/state';
import { EditorView } from '@codemirror/view';
import { tick } from 'svelte';
import { locate } from '../api/editor';
import type { EditorRange, Loc } from '../api/types';
import type { Cursor, OpenDocument } from './document.svelte';
import { documents } from './documents.svelte';
import { annotate, drawCurrent, gutterClicks, highlight, setGutterMarks } from './marks';
import { saveAll } from './saving';

const START: Cursor = { offset: 0, line: 1, column: 1 };

/** Centres a place that is out of sight or folded away, and leaves the view alone otherwise. */
async function scrollTo({ view }: OpenDocument, position: number) {
  await tick();
  const at = Math.min(position, view.state.doc.length);
  const effects: ReturnType<typeof EditorView.scrollIntoView>[] = [];
  foldedRanges(view.state).between(at, at, (from, to) => void effects.push(unfoldEffect.of({ from, to })));
  const [place, box] = [view.coordsAtPos(at), view.scrollDOM.getBoundingClientRect()];
  const inSight = place && place.top >= box.top + 20 && place.bottom <= box.bottom - 40;
  effects.push(EditorView.scrollIntoView(at, { y: inSight ? 'nearest' : 'center' }));
  view.dispatch({ effects });
}

/** Selects a range given in the editor's own units, with the cursor at its start. */
export async function select(file: string, { from, to }: EditorRange, focus = true) {
  const document = await documents.show(file, focus);
  const clamp = (offset: number) => Math.min(offset, document.state.doc.length);
  document.view.dispatch({ selection: EditorSelection.range(clamp(to), clamp(from)) });
  await scrollTo(document, from);
}

let current: Loc | null = null;

export const editor = {
  get file(): string | null {
    return documents.active?.file ?? null;
  },

  get cursor(): Cursor {
    return documents.active?.cursor ?? START;
  },

  async open(file: string) {
    await documents.show(file);
  },

  async reveal(loc: Loc, { focus = true } = {}) {
    await documents.load(loc.file);
    const [range] = await locate([loc]);
    if (range) await select(loc.file, range, focus);
  },

  /** The line that a run is at. The cursor and the focus stay where they are. */
  async markCurrent(loc: Loc | null) {
    drawCurrent((current = loc));
    if (!loc) return;
    // A stored run may name a file that is no longer there.
    const [range] = await locate([loc]);
    if (!range || current !== loc) return;
    await scrollTo(await documents.open(loc.file), range.from);
  },

  async ranges(locs: Loc[]): Promise<(EditorRange & { file: string })[]> {
    const ranges = await locate(locs);
    return locs.map(({ file }, index) => ({ file, ...(ranges[index] ?? { from: 0, to: 0 }) }));
  },

  highlight,
  annotate,
  setGutterMarks,
  onGutterClick: gutterClicks.listen,
  onTextChanged: documents.textChanged.listen,
  saveAll: () => saveAll(),
};
