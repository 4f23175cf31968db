import { BadgeCheck, Download, GitCompareArrows, History, RotateCw, Upload } from 'lucide';
import { register, t, workspace } from '../app';
import { chat } from '../chat';
import { compareProfiles, exportRun, importRuns, playAgain, verifyRows } from './operations.svelte';

export { compareRuns } from './operations.svelte';

const hasFinishedRun = () => chat.runId !== null && !chat.busy;

register.pane({
  id: 'runs',
  layouts: ['debug'],
  dock: 'side',
  order: 30,
  title: () => t('运行记录', 'Runs'),
  icon: History,
  load: () => import('./RunsPane.svelte'),
});
register.action({
  id: 'runs.compareProfiles',
  title: () => t('对比按手册和按线上的结果', 'Compare under both profiles'),
  icon: GitCompareArrows,
  enabled: hasFinishedRun,
  run: () => chat.runId && compareProfiles(chat.runId),
});
register.action({
  id: 'runs.export',
  title: () => t('导出运行记录…', 'Export this run…'),
  icon: Upload,
  enabled: hasFinishedRun,
  run: () => chat.runId && exportRun(chat.runId),
});
register.action({
  id: 'runs.import',
  title: () => t('导入运行文件或 AI_CHAT_MSG 行…', 'Import a run file or AI_CHAT_MSG rows…'),
  icon: Download,
  enabled: () => workspace.current !== null,
  run: () => importRuns(),
});
register.action({
  id: 'runs.playAgain',
  title: () => t('用当前文件回放并对比', "Play again on today's wording"),
  icon: RotateCw,
  enabled: hasFinishedRun,
  run: () => chat.runId && playAgain(chat.runId),
});
register.action({
  id: 'runs.verify',
  title: () => t('用线上的 AI_CHAT_MSG 行核对…', "Verify against production's AI_CHAT_MSG rows…"),
  icon: BadgeCheck,
  enabled: () => workspace.current !== null,
  run: verifyRows,
});
