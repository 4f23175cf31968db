import { GitCompareArrows } from 'lucide';
import * as api from '../api/runs';
import { layout, openPage, t } from '../app';
import { chat } from '../chat';
import { ask, openDialog, toast } from '../kit';

/** Ticks when runs are added or deleted other than by chatting. */
export const stored = $state({ revision: 0 });

export function compareRuns(left: string, right: string) {
  openPage({
    id: 'compare',
    title: () => t('对比', 'Comparison'),
    icon: GitCompareArrows,
    load: () => import('./ComparePage.svelte'),
    props: { left, right },
  });
  layout.maximize('center');
}

export async function compareProfiles(id: string) {
  compareRuns(...(await api.runUnderBothProfiles(id)));
  stored.revision += 1;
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

export async function importRuns() {
  const ids = await api.importRuns();
  stored.revision += 1;
  if (ids.length > 1) toast(t(`已导入 ${ids.length} 个对话`, `Imported ${ids.length} chats`), { tone: 'success' });
  if (ids[0]) await chat.open(ids[0]);
}

export async function deleteRuns(ids: string[]) {
  const isConfirmed = await ask({
    title:
      ids.length === 1
        ? t('删除这次运行？', 'Delete this run?')
        : t(`删除 ${ids.length} 次运行？`, `Delete ${ids.length} runs?`),
    message: t('无法撤销。', 'This cannot be undone.'),
    choices: [{ value: true, label: t('删除', 'Delete'), variant: 'danger' }],
  });
  if (isConfirmed) await api.deleteRuns(ids);
  stored.revision += 1;
}
