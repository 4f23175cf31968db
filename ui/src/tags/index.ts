import { Tags } from 'lucide';
import { layout, register, t, workspace } from '../app';
import { reply } from './reply.svelte';

register.pane({
  id: 'tags',
  layouts: ['write', 'debug'],
  dock: 'right',
  order: 30,
  title: () => t('标签', 'Tags'),
  icon: Tags,
  load: () => import('./TagsPane.svelte'),
});
register.action({
  id: 'tags.rules',
  title: () => t('编辑提取规则', 'Edit the extraction rules'),
  icon: Tags,
  enabled: () => workspace.current !== null,
  run: () => ((reply.view = 'rules'), layout.show('tags')),
});
