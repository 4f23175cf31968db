import {
  CheckCheck,
  FileInput,
  FlaskConical,
  ListChecks,
  RotateCcw,
  Save,
  Columns3,
  PenLine,
  Play,
  SlidersHorizontal,
  Square,
} from 'lucide';
import { register, t, workspace } from '../app';
import { chat } from '../chat';
import { editor } from '../editor';
import { acceptChanges, chooseOptions, importSet, saveChat } from './authoring';
import { addColumn, draftColumn, rewordAtCursor } from './grid/columns';
import { suites } from './suites.svelte';
import TestButton from './TestButton.svelte';

export { addColumn };

const canRun = () => workspace.current !== null && !suites.busy;

register.pane({
  id: 'scenarios',
  layouts: ['evaluate'],
  dock: 'side',
  order: 20,
  title: () => t('用例', 'Scenarios'),
  icon: ListChecks,
  load: () => import('./ScenariosPane.svelte'),
});
register.pane({
  id: 'tests',
  layouts: ['evaluate'],
  dock: 'top',
  order: 30,
  title: () => t('对比表', 'Grid'),
  icon: FlaskConical,
  load: () => import('./grid/GridPane.svelte'),
  badge: () => suites.unpassed.length,
});
register.toolbar({ group: 'right', order: 10, component: TestButton });

register.action({
  id: 'tests.runAll',
  title: () => t('运行全部测试', 'Run all tests'),
  keys: 'Mod-Shift-t',
  icon: FlaskConical,
  enabled: canRun,
  run: () => suites.run({ kind: 'all' }),
});
register.action({
  id: 'tests.rerunFailed',
  title: () => t('重跑未通过的', 'Rerun failed'),
  icon: RotateCcw,
  enabled: () => canRun() && suites.unpassed.length > 0,
  run: () => suites.rerun(suites.unpassed.map((row) => row.case)),
});
register.action({
  id: 'tests.acceptAll',
  title: () => t('接受全部改动', 'Accept all changes'),
  icon: CheckCheck,
  enabled: () => canRun() && suites.changed.length > 0,
  run: () => acceptChanges(suites.changed),
});
register.action({
  id: 'tests.stop',
  title: () => t('停止测试', 'Stop the tests'),
  icon: Square,
  enabled: () => suites.progress !== null,
  run: () => suites.stop(),
});
register.action({
  id: 'tests.options',
  title: () => t('测试选项…', 'Test options…'),
  icon: SlidersHorizontal,
  run: chooseOptions,
});
register.action({
  id: 'tests.saveScenario',
  title: () => t('存为用例', 'Save as a test'),
  icon: Save,
  enabled: () => chat.runId !== null && !chat.busy,
  run: () => chat.runId !== null && saveChat(chat.runId),
});
register.action({
  id: 'tests.import',
  title: () => t('导入用例集（CSV、Excel、JSONL）…', 'Import a golden set (CSV, Excel, JSONL)…'),
  icon: FileInput,
  enabled: () => workspace.current !== null,
  run: importSet,
});
register.action({
  id: 'tests.compare',
  title: () => t('新建对比表（A/B）…', 'New grid (A/B)…'),
  icon: Columns3,
  enabled: () => workspace.current !== null,
  run: () => draftColumn({ file: null }),
});
register.action({
  id: 'tests.runGrid',
  title: () => t('运行对比表', 'Run the grid'),
  icon: Play,
  enabled: () => canRun() && suites.grid !== null,
  run: () => suites.runGrid(),
});
register.action({
  id: 'tests.reword',
  title: () => t('试试另一种写法…', 'Try another wording…'),
  keys: 'Mod-Shift-y',
  icon: PenLine,
  enabled: () => editor.file !== null,
  run: rewordAtCursor,
});
