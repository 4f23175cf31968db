// The parts of an editor's configuration that follow the user's choices.
import { Compartment, EditorState, type Extension } from '@codemirror/state';
import { EditorView } from '@codemirror/view';
import { untrack } from 'svelte';
import { appearance } from '../app/appearance.svelte';
import { remembered } from '../app/remembered.svelte';
import { wrapping } from './wrapping';

export const wrapsLines = remembered('editor.wrap', true);
export const showsHints = remembered('problems.hints', true);
export const DEFAULT_FONT_SIZE = 13;
export const fontSize = remembered('editor.fontSize', DEFAULT_FONT_SIZE);

const CHINESE = {
  'Fold line': '折叠',
  'Unfold line': '展开',
  'Folded lines': '已折叠',
  'Unfolded lines': '已展开',
  'folded code': '已折叠的内容',
  unfold: '展开',
  to: '至',
  Completions: '补全',
  'Control character': '控制字符',
  'Selection deleted': '已删除所选内容',
  'current match': '当前匹配',
  'on line': '所在行',
  'replaced match on line $': '已替换第 $ 行的匹配',
  'replaced $ matches': '已替换 $ 处',
};

const compartment = new Compartment();

const current = (): Extension => [
  EditorView.darkTheme.of(appearance.dark),
  EditorView.editorAttributes.of({ style: `font-size: ${fontSize.value}px` }),
  appearance.lang === 'zh' ? EditorState.phrases.of(CHINESE) : [],
  wrapsLines.value ? wrapping : [],
];

const key = () => JSON.stringify([appearance.dark, appearance.lang, fontSize.value, wrapsLines.value]);
const applied = new WeakMap<Extension, string>();

function configuration(): Extension {
  const extension = current();
  applied.set(extension, key());
  return extension;
}

export const preferences = () => compartment.of(configuration());

/** Reconfiguring restyles the whole editor, so it is done only for a real change. */
export function applyPreferences(view: EditorView) {
  if (key() === applied.get(compartment.get(view.state) ?? [])) return;
  untrack(() => view.dispatch({ effects: compartment.reconfigure(configuration()) }));
}
