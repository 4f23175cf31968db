// What can be done with the columns of a grid: adding, changing, adopting and removing them.
import { editGrid, listSuites, partAt, planAdoption } from '../../api/suites';
import type { GridColumn, GridEdit, Variant, Wording, WordingChange, WordingPart } from '../../api/types';
import { layout, t } from '../../app';
import { editor } from '../../editor';
import { applyAcrossFiles } from '../../editor/acrossFiles';
import { select } from '../../editor/api';
import { openDialog, toast } from '../../kit';
import { suites } from '../suites.svelte';
import { drafts, type Home } from './draft.svelte';

export const wordingOf = ({ wording }: Variant) => suites.grid?.spec.wordings?.find(({ name }) => name === wording);

/** A change that starts from what the part says now. */
export const changeOf = ({ change, text }: WordingPart): WordingChange => ({ ...change, text });

/** The grid on show; or else a new one, on the cases of the test run on show. */
async function homeOnShow(): Promise<Home> {
  if (suites.grid) return { file: suites.grid.file };
  const files = (await listSuites()).suites.map(({ file }) => file);
  return { file: null, cases: files.find((file) => file === suites.shown?.title) };
}

/** From outside the grid's pane, a column goes to the grid that was last worked on. */
async function homeInHand(): Promise<Home> {
  const file = suites.lastGrid;
  return file && (await listSuites()).comparisons.includes(file) ? { file } : homeOnShow();
}

export async function change({ file, cases }: Home, ...edits: GridEdit[]) {
  const settings: GridEdit[] = !file && cases ? [{ kind: 'settings', cases, repeat: 1, judge: [] }] : [];
  await suites.openGrid(await editGrid(file, [...settings, ...edits]));
}

/** Adds a column to the grid in hand, or starts a grid with it. `wording` is a new one, for the column to try. */
export async function addColumn(variant: Variant, wording?: Wording) {
  await change(await homeInHand(), { kind: 'add', variant, wording: wording ?? null });
}

export async function rewordAtCursor() {
  if (!editor.file) return;
  const wording = { name: '', changes: [changeOf(await partAt(editor.file, editor.cursor.offset))] };
  const home = await homeInHand();
  if (!(await drafts.open({ home, column: null, variant: {}, wording }))) return;
  if (home.file) await suites.openGrid(home.file);
  layout.show('tests');
}

export async function draftColumn(home?: Home) {
  await drafts.open({ home: home ?? (await homeOnShow()), column: null, variant: {}, wording: null });
  layout.show('tests');
}

export async function editColumn({ key, variant }: GridColumn) {
  await drafts.open({ home: await homeOnShow(), column: key, variant, wording: wordingOf(variant) ?? null });
}

/** The copy names no model, so it is tried on each of the grid's. */
export async function copyColumn({ variant }: GridColumn) {
  const own = wordingOf(variant);
  await drafts.open({
    home: await homeOnShow(),
    column: null,
    variant: { ...variant, label: null, wording: null, provider: null, model: null },
    wording: own ? { name: own.name, changes: own.changes } : null,
  });
}

export async function removeColumn({ key, variant }: GridColumn) {
  const [home, wording] = [await homeOnShow(), wordingOf(variant) ?? null];
  await change(home, { kind: 'remove', column: key });
  const action = { label: t('撤销', 'Undo'), run: () => change(home, { kind: 'add', variant, wording }) };
  toast(t('已删除这一列', 'The column is removed'), { action });
}

export const makeFirst = async ({ key }: GridColumn) => change(await homeOnShow(), { kind: 'makeFirst', column: key });

export async function chooseModels() {
  const home = await homeOnShow();
  const chosen = await openDialog((await import('./ModelsDialog.svelte')).default, {});
  if (chosen) await change(home, { kind: 'models', ...chosen });
}

export async function chooseSettings() {
  const grid = suites.grid;
  if (!grid) return;
  const chosen = await openDialog((await import('./SettingsDialog.svelte')).default, { spec: grid.spec });
  if (chosen) await change(grid, chosen);
}

export async function proposeFor(column: GridColumn) {
  const grid = suites.grid;
  if (!grid) return;
  const props = { file: grid.file, column, wording: wordingOf(column.variant) };
  await openDialog((await import('./ProposeDialog.svelte')).default, props);
}

/** The editor makes the change and then has the keyboard, so one undo takes it back. */
export async function adopt(column: GridColumn) {
  const wording = wordingOf(column.variant);
  if (!wording) return;
  const { changes, files } = await planAdoption(wording);
  const [first] = changes;
  if (!first) return toast(t('文件里已经是这个写法', 'The files already have this wording'));
  if (!(await openDialog((await import('./AdoptDialog.svelte')).default, { column, name: wording.name, files })))
    return;
  await applyAcrossFiles(changes);
  await select(first.file, { from: first.change.from, to: first.change.from });
  const action = { label: t('全部保存', 'Save all'), run: editor.saveAll };
  toast(t(`已采用“${wording.name}”，尚未保存`, `"${wording.name}" is adopted, not yet saved`), { action });
}
