import { Rocket } from 'lucide';
import { layout, register, t } from '../app';

register.pane({
  id: 'deploy',
  dock: 'right',
  order: 60,
  title: () => t('上线检查', 'Deploy'),
  icon: Rocket,
  load: () => import('./DeployPane.svelte'),
});
register.action({
  id: 'deploy.check',
  title: () => t('能上线吗？', 'Is this safe to deploy?'),
  icon: Rocket,
  run: () => layout.show('deploy'),
});
