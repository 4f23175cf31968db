import { Database, Table2 } from 'lucide';
import { register, t } from '../app';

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
