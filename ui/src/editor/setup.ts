// What an editor needs to show its text and take input. `aids.ts` adds the rest.
import { defaultKeymap, history, historyKeymap, indentWithTab } from '@codemirror/commands';
import { bracketMatching, foldGutter, foldKeymap, indentOnInput, indentUnit } from '@codemirror/language';
import { EditorState, type Extension } from '@codemirror/state';
import {
  drawSelection,
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  rectangularSelection,
} from '@codemirror/view';
import { marks } from './marks';
import { preferences } from './preferences';

function foldMarker(open: boolean): HTMLElement {
  return Object.assign(document.createElement('span'), { className: open ? 'cm-fold-open' : 'cm-fold-closed' });
}

/** New lines are indented as the file's first indented line is. */
const indentation = indentUnit.compute([], (state) => /\n(\t| {2,8})(?=\S)/.exec(state.sliceDoc(0, 4000))?.[1] ?? '  ');

export function extensionsFor(file: string): Extension {
  return [
    marks(file),
    foldGutter({ markerDOM: foldMarker }),
    history(),
    drawSelection(),
    rectangularSelection(),
    EditorState.allowMultipleSelections.of(true),
    EditorView.contentAttributes.of({ 'aria-label': file, tabindex: '0' }),
    highlightSpecialChars(),
    highlightActiveLine(),
    highlightActiveLineGutter(),
    bracketMatching(),
    indentOnInput(),
    indentation,
    preferences(),
    keymap.of([...defaultKeymap, ...historyKeymap, ...foldKeymap, indentWithTab]),
  ];
}
