import { Workflow } from 'lucide';
import { register, t } from '../app';

register.pane({
  id: 'map',
  layouts: ['write', 'debug'],
  dock: 'right',
  order: 40,
  title: () => t('流程图', 'Map'),
  icon: Workflow,
  load: () => import('./MapPane.svelte'),
});
