// The columns on show: those of the grid's file, each with its results if it has run; or else those of a batch.
import type { GridColumn, GridTotals, TestSideInfo } from '../../api/types';
import { t } from '../../app';
import { settings } from '../../settings';
import { isComparison, suites } from '../suites.svelte';

export interface ShownColumn {
  /** Empty in a test run. */
  letter: string;
  title: string;
  /** With none, stand-ins answer. */
  model: string | null;
  /** Its place in the batch on show. */
  side: number | null;
  totals: GridTotals | undefined;
  /** As the grid's file has it. */
  own: GridColumn | null;
}

/** A case by its place in the batch, and a column by its place on show. */
export interface Place {
  order: number;
  column: number;
}

export const letterOf = (index: number) => String.fromCharCode('A'.charCodeAt(0) + index);

const titleOf = (label: string) => label || t('当前文件', 'As it is');

function ofFile(own: GridColumn, index: number, sides: TestSideInfo[]): ShownColumn {
  const found = sides[index]?.key === own.key ? index : sides.findIndex(({ key }) => key === own.key);
  const planned = own.variant.model ?? own.variant.provider ?? (suites.choices.model ? settings.activeModel : null);
  const model = found < 0 ? planned : (sides[found]?.model ?? null);
  const side = found < 0 ? null : found;
  return { letter: letterOf(index), title: titleOf(own.title), model, side, totals: suites.totals[found], own };
}

export function shownColumns(): ShownColumn[] {
  const { grid, shown, totals } = suites;
  const sides = shown?.sides ?? [];
  if (grid) return grid.columns.map((own, index) => ofFile(own, index, sides));
  return sides.map(({ label, model }, side) => {
    const letter = shown && isComparison(shown) ? letterOf(side) : '';
    return { letter, title: titleOf(label), model, side, totals: totals[side], own: null };
  });
}
