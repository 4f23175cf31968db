// The ways to add to the sample data that the palette, the buttons and a drop on the window share.
import { t } from '../app';
import { askText, openDialog } from '../kit';
import { needs, tableKey } from './needs.svelte';
import PasteDialog from './PasteDialog.svelte';
import { sample } from './sample.svelte';
import { selection } from './selection';

/** A sheet that is dropped while a missing table is shown becomes that table, unless it is named after another. */
export function addDropped(paths: string[]) {
  const { need, table } = selection() ?? {};
  const stem = paths[0]?.replace(/.*[\\/]|\.[^.]*$/g, '') ?? '';
  const isNeeded = needs.all.some(({ kind, name }) => kind === 'table' && tableKey(name) === tableKey(stem));
  return sample.addFiles(paths, need?.kind === 'table' && !table && !isNeeded ? need.name : null);
}

export const pickFile = () => sample.pickFile();

export async function pasteTable() {
  const title = t('粘贴一张表', 'Paste a table');
  const table = (await askText({ title, label: t('表名', 'The name of the table') }))?.trim();
  if (table && (await openDialog(PasteDialog, { table }))) needs.select(tableKey(table));
}
