// The jobs that the window is laid out for, and how much room each gives its docks at first.
import { Bug, Database, FlaskConical, type IconNode, PencilLine } from 'lucide';
import { t } from './appearance.svelte';

export type LayoutName = 'write' | 'debug' | 'evaluate' | 'data';

export interface Layout {
  title: () => string;
  purpose: () => string;
  icon: IconNode;
  keys: string;
  /** Without the editor, the top dock has the whole height. */
  hasEditor: boolean;
  /** In pixels, for a window this wide. */
  sideWidth: (width: number) => number;
}

export const LAYOUTS: Record<LayoutName, Layout> = {
  write: {
    title: () => t('编写', 'Write'),
    purpose: () => t('编辑源码，同时看到将要发送的提示词', 'The source, beside the prompt that it will send'),
    icon: PencilLine,
    keys: 'Mod-1',
    hasEditor: true,
    sideWidth: (width) => Math.max(220, Math.round(width * 0.14)),
  },
  debug: {
    title: () => t('调试', 'Debug'),
    purpose: () => t('对话，并查看每一轮里的每个事件', 'Chat, and see every event of each turn'),
    icon: Bug,
    keys: 'Mod-2',
    hasEditor: true,
    sideWidth: (width) => Math.round(width * 0.25),
  },
  evaluate: {
    title: () => t('评测', 'Evaluate'),
    purpose: () => t('运行用例，对比两个版本', 'Run cases, and compare two versions'),
    icon: FlaskConical,
    keys: 'Mod-3',
    hasEditor: false,
    sideWidth: () => 260,
  },
  data: {
    title: () => t('数据', 'Data'),
    purpose: () => t('文件用到的表、接口和动作，以及由谁回答', 'The tables, endpoints and actions that the file needs'),
    icon: Database,
    keys: 'Mod-4',
    hasEditor: false,
    sideWidth: (width) => Math.min(420, Math.round(width * 0.27)),
  },
};

export const LAYOUT_NAMES = Object.keys(LAYOUTS) as LayoutName[];
