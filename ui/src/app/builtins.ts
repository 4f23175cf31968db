// The frame's own actions and toolbar items.
import { Command, Languages, PanelBottom, PanelLeft, PanelRight, SunMoon } from 'lucide';
import { quickPick } from '../kit/quickPick';
import { isEnabled, keysOf } from './actions';
import { appearance, t, type Theme } from './appearance.svelte';
import { cycleFocus, focusEditor, focusPane } from './focus';
import { layout } from './layout.svelte';
import { LAYOUT_NAMES, type LayoutName, LAYOUTS } from './layouts';
import ModePicker from './ModePicker.svelte';
import ProfilePicker from './ProfilePicker.svelte';
import { register, registry } from './registry';
import { workspace } from './workspace.svelte';

const hasWorkspace = () => workspace.current !== null;

function showCommands() {
  const actions = [...registry.actions.values()].filter((action) => action.id !== 'palette.commands');
  const panes = hasWorkspace() ? registry.panes : [];
  return quickPick(t('输入命令', 'Type a command'), [
    ...actions.filter(isEnabled).map((action) => {
      const { id, icon, run } = action;
      return { id, icon, run, label: action.title(), keys: keysOf(action)[0] };
    }),
    ...panes.map(({ id, icon, title }) => ({
      id: `show.${id}`,
      icon,
      label: t(`显示：${title()}`, `Show: ${title()}`),
      run: () => (layout.show(id), focusPane(id)),
    })),
  ]);
}

function chooseTheme() {
  const labels: [Theme, string][] = [
    ['light', t('浅色', 'Light')],
    ['dark', t('深色', 'Dark')],
    ['system', t('跟随系统', 'As the system')],
  ];
  const items = labels.map(([id, label]) => ({ id, label, run: () => (appearance.theme = id) }));
  return quickPick(t('选择主题', 'Choose a theme'), items);
}

function switchLayout(name: LayoutName) {
  layout.switchTo(name);
  if (name === 'write') return focusEditor();
  const pane = layout.activeIn(layout.isOpen('side') ? 'side' : 'top');
  return pane?.focus ? pane.focus() : pane && focusPane(pane.id);
}

register.toolbar({ group: 'center', order: 10, component: ModePicker });
register.toolbar({ group: 'center', order: 20, component: ProfilePicker });

register.action({
  id: 'palette.commands',
  title: () => t('命令面板', 'Command palette'),
  keys: ['Mod-Shift-p', 'F1'],
  icon: Command,
  run: showCommands,
});
for (const name of LAYOUT_NAMES) {
  const { title, keys, icon } = LAYOUTS[name];
  register.action({
    id: `layout.${name}`,
    title: () => t(`布局：${title()}`, `Layout: ${title()}`),
    keys,
    icon,
    enabled: hasWorkspace,
    run: () => switchLayout(name),
  });
}
register.action({ id: 'view.theme', title: () => t('主题…', 'Theme…'), icon: SunMoon, run: chooseTheme });
register.action({
  id: 'view.language',
  // In the other language, for whoever cannot read this one.
  title: () => t('Switch to English', '切换到简体中文'),
  icon: Languages,
  run: () => (appearance.lang = appearance.lang === 'zh' ? 'en' : 'zh'),
});

register.action({
  id: 'view.next',
  title: () => t('转到下一个区域', 'Focus the next region'),
  keys: 'Ctrl-F6',
  run: () => cycleFocus(1),
});
register.action({
  id: 'view.previous',
  title: () => t('转到上一个区域', 'Focus the previous region'),
  keys: 'Ctrl-Shift-F6',
  run: () => cycleFocus(-1),
});

for (const [dock, keys, icon, title] of [
  ['side', 'Mod-b', PanelLeft, () => t('显示或隐藏侧栏', 'Toggle the sidebar')],
  ['right', 'Mod-Alt-b', PanelRight, () => t('显示或隐藏右侧面板', 'Toggle the right pane')],
  ['bottom', 'Mod-j', PanelBottom, () => t('显示或隐藏底部面板', 'Toggle the bottom pane')],
] as const) {
  const enabled = () => hasWorkspace() && layout.has(dock);
  register.action({ id: `view.${dock}`, title, keys, icon, enabled, run: () => layout.toggle(dock) });
}
