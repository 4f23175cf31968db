import { MergeView } from '@codemirror/merge';
import { EditorState } from '@codemirror/state';
import { EditorView, lineNumbers } from '@codemirror/view';
import { t } from '../app/appearance.svelte';

const side = (tone: string) =>
  EditorView.theme({
    '.cm-scroller': { font: 'var(--text-sm)/1.6 var(--font-mono)' },
    '.cm-gutters': { border: 'none', background: 'none', color: 'var(--text-faint)' },
    '&.cm-editor .cm-changedLine': { background: `var(--${tone}-soft)` },
    '&.cm-editor .cm-changedText': { background: `color-mix(in srgb, var(--${tone}) 28%, transparent)` },
    '&.cm-editor .cm-collapsedLines': { background: 'var(--bg-sunken)', color: 'var(--text-muted)' },
    // CodeMirror's own marks are a character that most fonts lack.
    '&.cm-editor .cm-collapsedLines::before, &.cm-editor .cm-collapsedLines::after': { content: 'none' },
  });

/** Focusable, so that the keyboard can scroll it. */
const named = (label: string) => EditorView.contentAttributes.of({ 'aria-label': label, tabindex: '0' });

const [removed, added] = [side('danger'), side('success')];

/** Returns a function that removes the view. */
export function showDiff(parent: Element, before: string, after: string): () => void {
  const shared = [
    lineNumbers(),
    EditorView.lineWrapping,
    EditorView.editable.of(false),
    EditorState.phrases.of({ '$ unchanged lines': t('$ 行未改动', '$ unchanged lines') }),
  ];
  const view = new MergeView({
    parent,
    a: { doc: before, extensions: [shared, removed, named(t('左侧文本', 'The text on the left'))] },
    b: { doc: after, extensions: [shared, added, named(t('右侧文本', 'The text on the right'))] },
    gutter: false,
    collapseUnchanged: { margin: 3, minSize: 6 },
    diffConfig: { scanLimit: 20_000, timeout: 1000 },
  });
  return () => view.destroy();
}
