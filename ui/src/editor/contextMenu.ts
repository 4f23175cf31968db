import type { EditorView } from '@codemirror/view';
import { menuItemOf } from '../app/actions';
import { t } from '../app/appearance.svelte';
import { showMenu } from '../kit';

const ACTIONS = [
  'editor.definition',
  'editor.references',
  'editor.rename',
  'editor.fix',
  'editor.format',
  'query.run',
  'tests.reword',
];

export function showContextMenu(view: EditorView, event: MouseEvent) {
  const at = view.posAtCoords(event, false);
  if (!view.state.selection.ranges.some(({ from, to }) => from <= at && at <= to)) {
    view.dispatch({ selection: { anchor: at } });
  }
  const { from, to, empty } = view.state.selection.main;
  const copy = () => navigator.clipboard.writeText(view.state.sliceDoc(from, to));
  const replace = (text: string) => view.dispatch(view.state.replaceSelection(text), { scrollIntoView: true });
  void showMenu(event, [
    ...ACTIONS.map(menuItemOf),
    'separator',
    { label: t('剪切', 'Cut'), keys: 'Mod-x', disabled: empty, run: () => copy().then(() => replace('')) },
    { label: t('复制', 'Copy'), keys: 'Mod-c', disabled: empty, run: copy },
    { label: t('粘贴', 'Paste'), keys: 'Mod-v', run: () => navigator.clipboard.readText().then(replace) },
  ]);
}
