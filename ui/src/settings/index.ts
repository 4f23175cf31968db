import { DatabaseZap, Plug, Server, Settings, ShieldCheck, Undo2 } from 'lucide';
import { onSettingsLeftUnsaved, undoSettingsChange } from '../api/files';
import { register, t, workspace } from '../app';
import { toast } from '../kit';
import EnvironmentPicker from './EnvironmentPicker.svelte';
import ModelPicker from './ModelPicker.svelte';
import { openDatabaseDialog, openSettings } from './settings.svelte';
import SettingsButton from './SettingsButton.svelte';

export { default as DatabaseButton } from './DatabaseButton.svelte';
export { openDatabaseDialog, openSettings, settings } from './settings.svelte';

register.toolbar({ group: 'center', order: 30, component: ModelPicker });
register.toolbar({ group: 'center', order: 40, component: EnvironmentPicker });
register.toolbar({ group: 'end', order: 30, component: SettingsButton });

register.action({
  id: 'settings.open',
  title: () => t('设置', 'Settings'),
  keys: 'Mod-,',
  icon: Settings,
  run: () => openSettings('models'),
});
register.action({
  id: 'settings.connect',
  title: () => t('连接模型…', 'Connect a model…'),
  icon: Plug,
  run: () => openSettings('models', { add: true }),
});
register.action({
  id: 'settings.database',
  title: () => t('连接数据库…', 'Connect a database…'),
  icon: DatabaseZap,
  enabled: () => workspace.current !== null,
  run: openDatabaseDialog,
});
register.action({
  id: 'settings.environments',
  title: () => t('管理环境…', 'Manage environments…'),
  icon: Server,
  enabled: () => workspace.current !== null,
  run: () => openSettings('environments'),
});
register.action({
  id: 'settings.trust',
  title: () => t('查看已允许的接口、命令和数据库…', 'Review allowed endpoints, commands and databases…'),
  icon: ShieldCheck,
  enabled: () => workspace.current !== null,
  run: () => openSettings('trust'),
});
register.action({
  id: 'settings.undo',
  title: () => t('撤销表单对 studio.toml 的上一次修改', 'Undo the last change that a form made to studio.toml'),
  icon: Undo2,
  enabled: () => workspace.current !== null,
  run: async () => {
    await undoSettingsChange();
    toast(t('已撤销', 'Undone'), { tone: 'success' });
  },
});

onSettingsLeftUnsaved(() =>
  toast(
    t(
      '修改已生效，但还没有存盘：studio.toml 在编辑器里有未保存的内容。',
      'The change is in use, but not saved yet: studio.toml has other unsaved text in the editor.',
    ),
  ),
);
