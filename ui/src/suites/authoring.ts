// Making suites and comparisons, and the ways from a result to its source and its trace.
import { chooseGoldenSet, exportBatch, importGoldenSet, locateCase, saveScenario } from '../api/suites';
import type { TestAttempt } from '../api/types';
import { layout, t, workspace } from '../app';
import { chat } from '../chat';
import { editor } from '../editor';
import { openDialog, toast } from '../kit';
import { suites } from './suites.svelte';

/** The new scenario runs at once, on its own stand-ins, to show that it holds. */
export async function saveChat(run: string) {
  const file = await saveScenario(run);
  const action = { label: t('打开', 'Open'), run: () => editor.open(file) };
  toast(t(`已保存为 ${file}`, `Saved as ${file}`), { tone: 'success', action });
  layout.show('scenarios');
  await suites.run({ kind: 'file', file }, { model: false, endpoints: false, repeat: 1 });
}

export async function importSet() {
  const sheet = await chooseGoldenSet();
  if (!sheet) return;
  const imported = sheet.needsChoice
    ? await openDialog((await import('./ImportDialog.svelte')).default, { sheet })
    : await importGoldenSet(sheet.path, workspace.mode, {});
  if (!imported) return;
  const [file, count] = imported;
  const action = { label: t('打开', 'Open'), run: () => editor.open(file) };
  toast(t(`已把 ${count} 个用例导入 ${file}`, `${count} cases are now in ${file}`), { tone: 'success', action });
  layout.show('scenarios');
}

export async function compare(cases?: string) {
  const chosen = await openDialog((await import('./AbDialog.svelte')).default, { cases });
  if (chosen) await suites.run(chosen.subject, { model: chosen.model });
}

export async function chooseOptions() {
  const choices = await openDialog((await import('./OptionsDialog.svelte')).default, { initial: suites.choices });
  if (choices) suites.choices = choices;
}

export async function revealCase({ file, line }: { file: string; line: number }) {
  await editor.reveal(await locateCase(file, line));
}

export async function debug({ run, replyEvent }: TestAttempt, event: number | null = replyEvent) {
  if (run) await chat.open(run, event ?? undefined);
}

export async function exportReport(batch: number, { junit = false } = {}) {
  const path = await exportBatch(batch, junit);
  if (path) toast(t(`已导出到 ${path}`, `Exported to ${path}`), { tone: 'success' });
}
