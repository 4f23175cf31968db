// Wrapped lines that keep their indentation, so that long prompts still show the file's structure.
import { countColumn, RangeSetBuilder } from '@codemirror/state';
import { Decoration, type DecorationSet, EditorView, ViewPlugin, type ViewUpdate } from '@codemirror/view';

const DEEPEST = 24;

const HANGING = Array.from({ length: DEEPEST + 1 }, (_, columns) =>
  Decoration.line({ attributes: { style: `--hang: ${columns}ch` } }),
);

function hang(view: EditorView): DecorationSet {
  const builder = new RangeSetBuilder<Decoration>();
  for (const { from } of view.viewportLineBlocks) {
    const indent = /^[ \t]*/.exec(view.state.doc.lineAt(from).text)?.[0] ?? '';
    const decoration = HANGING[Math.min(countColumn(indent, view.state.tabSize), DEEPEST)];
    if (indent && decoration) builder.add(from, from, decoration);
  }
  return builder.finish();
}

const hangingIndent = ViewPlugin.define(
  (view) => ({
    decorations: hang(view),
    update(update: ViewUpdate) {
      if (view.compositionStarted) this.decorations = this.decorations.map(update.changes);
      else if (update.docChanged || update.viewportChanged) this.decorations = hang(view);
    },
  }),
  { decorations: (plugin) => plugin.decorations },
);

export const wrapping = [EditorView.lineWrapping, hangingIndent];
