// The ways in which a column comes into the grid.
import { editGrid } from '../api/suites';
import type { Variant, Wording } from '../api/types';
import { layout } from '../app';
import { suites } from './suites.svelte';

/** Adds a column to the grid in hand, or starts a grid with it. `wording` is a new one, for the column to try. */
export async function addColumn(variant: Variant, wording?: Wording) {
  suites.file = await editGrid(suites.file, [{ kind: 'add', variant, wording: wording ?? null }]);
  layout.show('scenarios');
}
