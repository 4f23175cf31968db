import { Tags } from 'lucide';
import { register, t } from '../app';

register.pane({
  id: 'tags',
  layouts: ['write', 'debug'],
  dock: 'right',
  order: 30,
  title: () => t('标签', 'Tags'),
  icon: Tags,
  load: () => import('./TagsPane.svelte'),
});
