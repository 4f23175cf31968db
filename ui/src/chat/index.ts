import {
  ArrowDownToDot,
  ArrowUpFromDot,
  Footprints,
  GitBranchPlus,
  MessageSquarePlus,
  Pause,
  Play,
  RedoDot,
  Square,
  StepForward,
  UndoDot,
} from 'lucide';
import { register, t, workspace } from '../app';
import { chat } from './chat.svelte';
import { canStep, canStepBack, focusMessage, start, step, stepBack } from './controls';
import RunControls from './RunControls.svelte';
import { skipping } from './skipping.svelte';

export { chat } from './chat.svelte';
export { default as MessageBox } from './MessageBox.svelte';

chat.connect();
skipping.connect();

const canStart = () => workspace.mode !== null && !chat.busy;

register.toolbar({ group: 'right', order: 10, component: RunControls });

[
  {
    id: 'debug.run',
    title: () => t('运行', 'Run'),
    keys: 'F5',
    icon: Play,
    enabled: canStart,
    run: () => start(false),
  },
  {
    id: 'debug.start',
    title: () => t('单步运行', 'Run step by step'),
    keys: 'Mod-F5',
    icon: Footprints,
    enabled: canStart,
    run: () => start(true),
  },
  {
    id: 'debug.continue',
    title: () => t('继续', 'Continue'),
    keys: 'F5',
    icon: StepForward,
    enabled: () => chat.paused,
    run: () => chat.resume('continue'),
  },
  {
    id: 'debug.pause',
    title: () => t('暂停', 'Pause'),
    keys: 'F6',
    icon: Pause,
    enabled: () => chat.busy && chat.head === null,
    run: () => chat.resume('into'),
  },
  {
    id: 'debug.over',
    title: () => t('步过', 'Step over'),
    keys: 'F10',
    icon: RedoDot,
    enabled: canStep,
    run: () => step('over'),
  },
  {
    id: 'debug.into',
    title: () => t('步入', 'Step into'),
    keys: 'F11',
    icon: ArrowDownToDot,
    enabled: canStep,
    run: () => step('into'),
  },
  {
    id: 'debug.out',
    title: () => t('步出', 'Step out'),
    keys: 'Shift-F11',
    icon: ArrowUpFromDot,
    enabled: canStep,
    run: () => step('out'),
  },
  {
    id: 'debug.back',
    title: () => t('后退一步', 'Step back'),
    keys: 'Shift-F10',
    icon: UndoDot,
    enabled: canStepBack,
    run: stepBack,
  },
  {
    id: 'debug.stop',
    title: () => t('停止', 'Stop'),
    keys: 'Shift-F5',
    icon: Square,
    enabled: () => chat.busy,
    run: () => chat.stop(),
  },
  {
    id: 'chat.new',
    title: () => t('新对话', 'New chat'),
    keys: 'Mod-Shift-n',
    icon: MessageSquarePlus,
    enabled: () => workspace.current !== null,
    run: () => chat.reset().then(focusMessage),
  },
  {
    id: 'chat.child',
    title: () => t('在当前对话下新建子对话', 'New child chat of this one'),
    icon: GitBranchPlus,
    enabled: () => chat.runId !== null && !chat.busy,
    run: () => chat.beginChild().then(focusMessage),
  },
].forEach(register.action);
