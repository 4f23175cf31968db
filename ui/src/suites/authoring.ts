// Making suites, and the ways from a result to its source and its trace.
import { chooseGoldenSet, exportBatch, importGoldenSet, locateCase, reviewChat, saveScenario } from '../api/suites';
import type { TestAttempt } from '../api/types';
import { layout, say, t, workspace } from '../app';
import { chat } from '../chat';
import { editor } from '../editor';
import { ask, openDialog, toast } from '../kit';
import { suites } from './suites.svelte';

let isSaving = false;

/** The new scenario runs at once, on its own stand-ins, to show that it holds. */
export async function saveChat(run: string) {
  if (isSaving) return;
  isSaving = true;
  try {
    const handlings = await askAboutFlaws(run);
    if (!handlings) return;
    const file = await saveScenario(run, handlings);
    const action = { label: t('打开', 'Open'), run: () => editor.open(file) };
    toast(t(`已保存为 ${file}`, `Saved as ${file}`), { tone: 'success', action });
    layout.show('scenarios');
    await suites.run({ kind: 'file', file }, { model: false, endpoints: false, repeat: 1 });
  } finally {
    isSaving = false;
  }
}

async function askAboutFlaws(run: string) {
  const initial = await reviewChat(run, {});
  if (initial.flaws.length + initial.leftOut.length === 0) return {};
  return openDialog((await import('./SaveDialog.svelte')).default, { run, initial });
}

/** Several cases at once are confirmed first, since their changes are not all on screen. */
export async function acceptChanges(ids: string[]) {
  if (ids.length > 1 && !(await confirmAccepting(ids.length))) return;
  const acceptance = await suites.accept(ids);
  if (!acceptance) return;
  const [first, ...others] = acceptance.notices;
  const more = others.length > 0 ? t(`（另有 ${others.length} 处）`, ` (and ${others.length} more)`) : '';
  if (first) toast(say(first) + more, { tone: 'warning' });
}

const confirmAccepting = (count: number) =>
  ask({
    title: t(`接受 ${count} 个用例的改动？`, `Accept the changes of ${count} cases?`),
    message: t(
      '用例文件和快照会以现在的结果为准。新出现的警告会被允许，不再通过的检查会被去掉。',
      'Their files and snapshots will expect what they now do. A new warning is allowed, and a check that now fails is dropped.',
    ),
    choices: [{ value: 'accept', label: t('接受', 'Accept'), variant: 'primary' }],
  });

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
