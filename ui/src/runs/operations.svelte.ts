import { BadgeCheck, GitCompareArrows } from 'lucide';
import * as api from '../api/runs';
import { openPage, t } from '../app';
import { chat } from '../chat';
import { ask, openDialog, toast } from '../kit';

/** Ticks when runs are added or deleted other than by chatting. */
export const stored = $state({ revision: 0 });

/** `isPlayedAgain`: the right run is the left one on today's wording. */
export function compareRuns(left: string, right: string, isPlayedAgain = false) {
  openPage({
    id: 'compare',
    title: () => t('对比', 'Comparison'),
    icon: GitCompareArrows,
    load: () => import('./ComparePage.svelte'),
    props: { left, right, isPlayedAgain },
    isWide: true,
  });
}

export async function compareProfiles(id: string) {
  compareRuns(...(await api.runUnderBothProfiles(id)));
  stored.revision += 1;
}

export async function playAgain(id: string) {
  compareRuns(id, await api.playAgain(id), true);
  stored.revision += 1;
}

export async function verifyRows() {
  const path = await api.pickRows();
  if (path === null) return;
  openPage({
    id: 'verify',
    title: () => t('与线上核对', 'Verification'),
    icon: BadgeCheck,
    load: () => import('./VerifyPage.svelte'),
    props: { path },
  });
}

export async function exportRun(id: string) {
  const [{ default: ExportDialog }, contents] = await Promise.all([
    import('./ExportDialog.svelte'),
    api.exportContents(id),
  ]);
  const format = await openDialog(ExportDialog, { contents });
  const path = format && (await api.exportRun(id, format));
  if (path) toast(t(`已导出到 ${path}`, `Exported to ${path}`), { tone: 'success' });
}

/** With no path, it asks for the file. */
export async function importRuns(path: string | null = null) {
  const runs = await (path === null ? api.importRuns() : api.importRows(path));
  stored.revision += 1;
  const added = runs.filter(({ isNew }) => isNew).length;
  const known = runs.length - added;
  if (known > 0) {
    toast(
      t(
        `已导入 ${added} 个对话；${known} 个之前导入过，没有重复添加`,
        `Chats imported: ${added}. Imported before, and not added again: ${known}`,
      ),
    );
  } else if (added > 1) {
    toast(t(`已导入 ${added} 个对话`, `Imported ${added} chats`), { tone: 'success' });
  }
  const first = runs.find(({ isNew }) => isNew) ?? runs[0];
  if (first) await chat.open(first.id);
}

export async function deleteRuns(ids: string[]) {
  const isConfirmed = await ask({
    title:
      ids.length === 1
        ? t('删除这条运行记录？', 'Delete this run?')
        : t(`删除 ${ids.length} 条运行记录？`, `Delete ${ids.length} runs?`),
    message: t('其中的文字会从磁盘上抹去，无法撤销。', 'The text is erased from the disk. This cannot be undone.'),
    choices: [{ value: true, label: t('删除', 'Delete'), variant: 'danger' }],
  });
  if (isConfirmed) await api.deleteRuns(ids).finally(() => (stored.revision += 1));
}
