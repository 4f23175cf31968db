// What an editor gains once the areas have loaded: colours, squiggles, completion, hover and search.
import { closeBrackets, closeBracketsKeymap } from '@codemirror/autocomplete';
import { highlightSelectionMatches, searchKeymap } from '@codemirror/search';
import { Prec, StateEffect } from '@codemirror/state';
import { keymap } from '@codemirror/view';
import { sharedHistory } from './acrossFiles';
import { assistance } from './assistance';
import type { OpenDocument } from './document.svelte';
import { highlighting } from './languages';
import { searchPanel } from './search';
import { squiggles } from './squiggles';

export function addAids(opened: OpenDocument) {
  const aids = [
    highlighting(opened.file),
    highlightSelectionMatches({ minSelectionLength: 2 }),
    closeBrackets(),
    squiggles,
    searchPanel,
    sharedHistory(opened),
    // Tab and Backspace are theirs before they are the plain editor's.
    Prec.high([assistance(opened), keymap.of(closeBracketsKeymap)]),
    keymap.of(searchKeymap),
  ];
  opened.whenNotComposing('aids', () => opened.view.dispatch({ effects: StateEffect.appendConfig.of(aids) }));
}
