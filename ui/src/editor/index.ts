import { CircleAlert } from 'lucide';
import { onDiskChanged } from '../api/files';
import { t } from '../app/appearance.svelte';
import { register } from '../app/registry';
import './actions';
import { addAids } from './aids';
import { analysis } from './analysis.svelte';
import { documents } from './documents.svelte';
import DocumentStatus from './DocumentStatus.svelte';
import { paintAll } from './marks';
import ProblemCount from './ProblemCount.svelte';

export { editor } from './api';

documents.all.forEach(addAids);
documents.opened.listen(addAids);
documents.opened.listen(paintAll);
documents.textChanged.listen(() => analysis.afterEdit());
onDiskChanged(({ file }) => void documents.find(file)?.refresh());

register.pane({
  id: 'problems',
  layouts: ['write', 'debug'],
  dock: 'bottom',
  order: 10,
  title: () => t('问题', 'Problems'),
  icon: CircleAlert,
  load: () => import('./ProblemsPane.svelte'),
  badge: () => analysis.count('errors') + analysis.count('warnings'),
});
register.status({ group: 'left', order: 10, component: DocumentStatus });
register.status({ group: 'left', order: 20, component: ProblemCount });
