// Draws what analysis found: problems, and placeholders coloured by whether they will resolve.
import { type Diagnostic, forEachDiagnostic, setDiagnosticsEffect, linter } from '@codemirror/lint';
import { StateEffect, StateField } from '@codemirror/state';
import { type Command, Decoration, type DecorationSet, EditorView } from '@codemirror/view';
import type { PlaceholderRange, EditorProblem } from '../api/types';
import { say } from '../app/appearance.svelte';
import type { OpenDocument } from './document.svelte';
import { showsHints } from './preferences';
import { applyFix } from './refactoring';

const setPlaceholders = StateEffect.define<DecorationSet>();

const placeholders = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (marks, { effects, changes }) =>
    effects.find((effect) => effect.is(setPlaceholders))?.value ?? marks.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

const MARKS: Partial<Record<PlaceholderRange['state'], Decoration>> = {};

export const squiggles = [placeholders, linter(null)];

/** Makes a move between problems pass over hints, for as long as the file has anything worse. */
export const toGravest =
  (move: Command): Command =>
  (view) => {
    const problems: { from: number; isHint: boolean }[] = [];
    forEachDiagnostic(view.state, ({ severity }, from) => problems.push({ from, isHint: severity === 'info' }));
    const grave = problems.filter(({ isHint }) => !isHint);
    const hasArrived = () => grave.length === 0 || grave.some(({ from }) => from === view.state.selection.main.from);
    let moves = 0;
    while (moves < problems.length && move(view)) {
      moves += 1;
      if (hasArrived()) break;
    }
    return moves > 0;
  };

export function showAnalysis(document: OpenDocument, problems: EditorProblem[], marks: PlaceholderRange[]) {
  const shown = problems.filter(({ severity }) => showsHints.value || severity !== 'hint');
  const diagnostics = shown.map(({ from, to, severity, rule, message, fixes }): Diagnostic => ({
    from,
    to,
    severity: severity === 'hint' ? 'info' : severity,
    message: say(message),
    source: rule,
    actions: fixes.map((title) => ({ name: say(title), apply: (_, at) => void applyFix(document, at, rule, title) })),
  }));
  const ranges = marks.map(({ from, to, state }) =>
    (MARKS[state] ??= Decoration.mark({ class: `cm-at cm-at-${state}` })).range(from, to),
  );
  document.view.dispatch({
    effects: [setDiagnosticsEffect.of(diagnostics), setPlaceholders.of(Decoration.set(ranges, true))],
  });
}
