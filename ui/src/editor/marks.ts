// What other areas draw in the editor: the current line, highlights, inline values and gutter marks.
import {
  type Extension,
  type Range,
  RangeSet,
  type RangeValue,
  StateEffect,
  StateField,
  type Text,
} from '@codemirror/state';
import {
  type BlockInfo,
  Decoration,
  EditorView,
  gutter,
  GutterMarker,
  lineNumbers,
  WidgetType,
} from '@codemirror/view';
import { locate } from '../api/editor';
import type { EditorRange, Loc } from '../api/types';
import { isModeFile } from '../files/names';
import type { OpenDocument } from './document.svelte';
import { documents } from './documents.svelte';
import { Signal } from './signal';

export interface GutterClick extends EditorRange {
  file: string;
  line: number;
}

export const gutterClicks = new Signal<GutterClick>();

/** Range sets by owner, which move with the text until their owner replaces them. */
function layered<Value extends RangeValue>() {
  const replace = StateEffect.define<[owner: string, ranges: RangeSet<Value>]>();
  const field = StateField.define<Map<string, RangeSet<Value>>>({
    create: () => new Map(),
    update(layers, transaction) {
      const replaced = transaction.effects.flatMap((effect) => (effect.is(replace) ? [effect.value] : []));
      if (!transaction.docChanged && replaced.length === 0) return layers;
      const moved = [...layers].map(([owner, ranges]) => [owner, ranges.map(transaction.changes)] as const);
      return new Map([...moved, ...replaced]);
    },
  });
  return { replace, field };
}

const decorations = layered<Decoration>();
const gutterMarks = layered<GutterMarker>();

const element = (className: string, title = '', textContent = '') =>
  Object.assign(document.createElement('span'), { className, title, textContent });

class Note extends WidgetType {
  constructor(
    readonly text: string,
    readonly title?: string,
  ) {
    super();
  }
  override eq(other: Note) {
    return other.text === this.text && other.title === this.title;
  }
  toDOM() {
    return element('cm-note', this.title ?? this.text, this.text);
  }
}

class Dot extends GutterMarker {
  constructor(
    readonly kind: string,
    readonly title?: string,
  ) {
    super();
  }
  override toDOM() {
    return element(`cm-dot cm-dot-${this.kind}`, this.title);
  }
}

type Painter = (document: OpenDocument) => Promise<void>;
const painters = new Map<string, Painter>();

function paint<Item extends { loc: Loc }, Value extends RangeValue>(
  layer: ReturnType<typeof layered<Value>>,
  owner: string,
  items: Item[],
  draw: (item: Item, range: EditorRange, text: Text) => Range<Value>[],
) {
  const painter: Painter = async (document) => {
    const here = items.filter(({ loc }) => loc.file === document.file);
    if (here.length === 0 && !document.state.field(layer.field).get(owner)?.size) return;
    const ranges = await document.unlessEdited(locate(here.map(({ loc }) => loc)));
    if (painters.get(owner) !== painter) return;
    if (document.view.compositionStarted) return document.whenNotComposing(owner, () => void painter(document));
    // The places were those of an older text; what is drawn already has moved with the edit.
    if (!ranges) return;
    const drawn = here.flatMap((item, index) => (ranges[index] ? draw(item, ranges[index], document.state.doc) : []));
    document.view.dispatch({ effects: layer.replace.of([owner, RangeSet.of(drawn, true)]) });
  };
  painters.set(owner, painter);
  // Later, so that an effect which draws does not come to depend on the list of tabs.
  queueMicrotask(() => documents.all.forEach(painter));
}

export const paintAll = (document: OpenDocument) => painters.forEach((painter) => void painter(document));
export const forgetMarks = () => painters.clear();

const CURRENT_LINE = Decoration.line({ class: 'cm-current-line' });
const HIGHLIGHT = Decoration.mark({ class: 'cm-highlight' });

export function drawCurrent(loc: Loc | null) {
  paint(decorations, 'current', loc ? [{ loc }] : [], (_, { from }, text) => [
    CURRENT_LINE.range(text.lineAt(from).from),
  ]);
}

export function highlight(owner: string, locs: Loc[]) {
  const items = locs.map((loc) => ({ loc }));
  paint(decorations, `highlight.${owner}`, items, (_, { from, to }) => (from < to ? [HIGHLIGHT.range(from, to)] : []));
}

export function annotate(owner: string, notes: { loc: Loc; text: string; title?: string }[]) {
  paint(decorations, `note.${owner}`, notes, ({ text, title }, { to }) => [
    Decoration.widget({ widget: new Note(text, title), side: 1 }).range(to),
  ]);
}

export function setGutterMarks(owner: string, dots: { loc: Loc; kind: 'breakpoint' | 'disabled'; title?: string }[]) {
  paint(gutterMarks, `gutter.${owner}`, dots, ({ kind, title }, { from }, text) => [
    new Dot(kind, title).range(text.lineAt(from).from),
  ]);
}

export function marks(file: string): Extension {
  const takesClicks = isModeFile(file);
  function mousedown(view: EditorView, block: BlockInfo, event: Event) {
    if (!takesClicks || (event as MouseEvent).button !== 0) return false;
    const { number, from, to } = view.state.doc.lineAt(block.from);
    gutterClicks.send({ file, line: number, from, to });
    return true;
  }
  return [
    decorations.field,
    gutterMarks.field,
    EditorView.decorations.computeN([decorations.field], (state) => [...state.field(decorations.field).values()]),
    gutter({
      class: takesClicks ? 'cm-marks cm-marks-clickable' : 'cm-marks',
      markers: (view) => [...view.state.field(gutterMarks.field).values()],
      renderEmptyElements: true,
      domEventHandlers: { mousedown },
    }),
    lineNumbers({ domEventHandlers: { mousedown } }),
  ];
}
