// What every editor is made of.
import { closeBrackets, closeBracketsKeymap } from '@codemirror/autocomplete';
import { defaultKeymap, history, historyKeymap, indentWithTab } from '@codemirror/commands';
import { bracketMatching, foldGutter, foldKeymap, indentOnInput, indentUnit } from '@codemirror/language';
import { highlightSelectionMatches, searchKeymap } from '@codemirror/search';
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
import { registry } from '../app/registry';
import { isModeFile } from '../files/names';
import { assistance } from './assistance';
import type { OpenDocument } from './document.svelte';
import { highlighting } from './languages';
import { marks } from './marks';
import { preferences } from './preferences';
import { searchPanel } from './search';
import { squiggles } from './squiggles';

function foldMarker(open: boolean): HTMLElement {
  return Object.assign(document.createElement('span'), { className: open ? 'cm-fold-open' : 'cm-fold-closed' });
}

/** New lines are indented as the file's first indented line is. */
const indentation = indentUnit.compute([], (state) => /\n(\t| {2,8})(?=\S)/.exec(state.sliceDoc(0, 4000))?.[1] ?? '  ');

export function extensionsFor(opened: OpenDocument): Extension {
  const { file } = opened;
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
    highlightSelectionMatches({ minSelectionLength: 2 }),
    bracketMatching(),
    closeBrackets(),
    indentOnInput(),
    indentation,
    highlighting(file),
    squiggles,
    searchPanel,
    preferences(),
    assistance(opened),
    isModeFile(file) ? registry.editorExtensions.map((create) => create(file)) : [],
    keymap.of([
      ...closeBracketsKeymap,
      ...defaultKeymap,
      ...searchKeymap,
      ...historyKeymap,
      ...foldKeymap,
      indentWithTab,
    ]),
  ];
}
