import {
  CircleDot,
  CircleOff,
  ListTree,
  MousePointerClick,
  OctagonAlert,
  ScrollText,
  Trash2,
  TriangleAlert,
} from 'lucide';
import { register, t, workspace } from '../app';
import SteppingButtons from '../chat/SteppingButtons.svelte';
import { editor } from '../editor';
import { breakpoints } from './breakpoints.svelte';
import { followRun } from './following.svelte';
import { editInstructions } from './instructions';
import RunTokens from './RunTokens.svelte';

breakpoints.connect();
followRun();

register.pane({
  id: 'event',
  layouts: ['debug'],
  dock: 'right',
  order: 5,
  title: () => t('事件', 'Event'),
  icon: MousePointerClick,
  load: () => import('./EventPane.svelte'),
});
register.pane({
  id: 'prompt',
  layouts: ['write', 'debug'],
  dock: 'right',
  order: 10,
  title: () => t('即时提示词', 'Live prompt'),
  icon: ScrollText,
  load: () => import('./LivePrompt.svelte'),
});
register.pane({
  id: 'timeline',
  layouts: ['debug'],
  dock: 'top',
  order: 20,
  title: () => t('时间线', 'Timeline'),
  icon: ListTree,
  tools: SteppingButtons,
  load: () => import('./TimelinePane.svelte'),
});

register.status({ group: 'right', order: 50, component: RunTokens });

const enabled = () => workspace.current !== null;

register.action({
  id: 'debug.breakpoint',
  title: () => t('设置或取消断点', 'Toggle breakpoint'),
  keys: 'F9',
  icon: CircleDot,
  enabled: () => editor.file !== null,
  run: () => breakpoints.toggleAtCursor(),
});
register.action({
  id: 'debug.onFinding',
  title: () => t('遇到任何警告时暂停', 'Pause on any finding'),
  icon: TriangleAlert,
  enabled,
  run: () => breakpoints.edit({ kind: 'onFinding' }),
});
register.action({
  id: 'debug.onError',
  title: () => t('遇到任何错误时暂停', 'Pause on any error'),
  icon: OctagonAlert,
  enabled,
  run: () => breakpoints.edit({ kind: 'onError' }),
});
register.action({
  id: 'debug.mute',
  title: () => t('停用所有断点', 'Mute all breakpoints'),
  icon: CircleOff,
  enabled,
  run: () => breakpoints.edit({ kind: 'muted' }),
});
register.action({
  id: 'debug.clear',
  title: () => t('移除所有断点', 'Remove all breakpoints'),
  icon: Trash2,
  enabled,
  run: () => breakpoints.edit({ kind: 'clear' }),
});
register.action({
  id: 'debug.instructions',
  title: () => t('线上使用的路由和提取指令…', 'Your server’s routing and extraction instructions…'),
  enabled: () => workspace.current !== null,
  run: editInstructions,
});
