import { ClipboardPaste, Database, FileInput, Table2 } from 'lucide';
import { onDropped } from '../api/app';
import { register, t, workspace } from '../app';
import { isForData } from './dropping';

register.pane({
  id: 'needs',
  layouts: ['data'],
  dock: 'side',
  order: 10,
  title: () => t('文件所需', 'What the file needs'),
  icon: Database,
  load: () => import('./NeedsPane.svelte'),
});
register.pane({
  id: 'need',
  layouts: ['data'],
  dock: 'top',
  order: 10,
  title: () => t('详情', 'Details'),
  icon: Table2,
  load: () => import('./NeedPane.svelte'),
});

const enabled = () => workspace.current !== null;

register.action({
  id: 'data.addFile',
  title: () => t('把文件加入示例数据…', 'Add a file to the sample data…'),
  icon: FileInput,
  enabled,
  run: async () => (await import('./adding')).pickFile(),
});
register.action({
  id: 'data.paste',
  title: () => t('从 SSMS 或 Excel 粘贴一张表…', 'Paste a table from SSMS or Excel…'),
  icon: ClipboardPaste,
  enabled,
  run: async () => (await import('./adding')).pasteTable(),
});

onDropped((dropped) => {
  if (isForData(dropped)) void import('./adding').then(({ addDropped }) => addDropped(dropped.data));
});
