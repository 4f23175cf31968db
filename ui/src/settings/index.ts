import { Plug, Server, Settings, ShieldCheck } from 'lucide';
import { register, t, workspace } from '../app';
import EnvironmentPicker from './EnvironmentPicker.svelte';
import ModelPicker from './ModelPicker.svelte';
import { openSettings } from './settings.svelte';
import SettingsButton from './SettingsButton.svelte';

export { openSettings, settings } from './settings.svelte';

register.toolbar({ group: 'left', order: 30, component: ModelPicker });
register.toolbar({ group: 'left', order: 40, component: EnvironmentPicker });
register.toolbar({ group: 'right', order: 30, component: SettingsButton });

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
  id: 'settings.environments',
  title: () => t('管理环境…', 'Manage environments…'),
  icon: Server,
  enabled: () => workspace.current !== null,
  run: () => openSettings('environments'),
});
register.action({
  id: 'settings.trust',
  title: () => t('查看已允许的接口和命令…', 'Review allowed endpoints and commands…'),
  icon: ShieldCheck,
  enabled: () => workspace.current !== null,
  run: () => openSettings('trust'),
});
