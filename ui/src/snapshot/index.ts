import { DatabaseBackup } from 'lucide';
import { register, t, workspace } from '../app';
import { openDialog } from '../kit';

register.action({
  id: 'snapshot.take',
  title: () => t('创建数据库快照…', 'Take a snapshot of the database…'),
  icon: DatabaseBackup,
  enabled: () => workspace.current !== null,
  run: async () => openDialog((await import('./SnapshotDialog.svelte')).default, {}),
});
