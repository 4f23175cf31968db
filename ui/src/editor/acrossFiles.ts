// A change to several files is one step: undo or redo in any of them acts on them all.
import { redo, undo } from '@codemirror/commands';
import { type ChangeSet, Prec, type StateCommand, type Text } from '@codemirror/state';
import { EditorView, keymap } from '@codemirror/view';
import type { ProposedChange } from '../api/types';
import { t } from '../app/appearance.svelte';
import { ask, toast } from '../kit';
import type { OpenDocument } from './document.svelte';
import { documents } from './documents.svelte';
import { saveAll } from './saving';

/** What takes one file from one text to another. */
interface Move {
  file: string;
  from: Text;
  to: Text;
  changes: ChangeSet;
}

interface Direction {
  command: StateCommand;
  /** Each is a step in several files. The next is last. */
  steps: Move[][];
}

const MOST_STEPS = 20;
const back: Direction = { command: undo, steps: [] };
const forth: Direction = { command: redo, steps: [] };

export const forgetSteps = () => [back, forth].forEach(({ steps }) => steps.splice(0));

const reversed = ({ file, from, to, changes }: Move): Move => ({
  file,
  from: to,
  to: from,
  changes: changes.invert(from),
});

/** Opens the files, and saves none. If one cannot be opened, or has changed since, nothing is changed. */
export async function applyAcrossFiles(proposed: ProposedChange[]) {
  const moves: (Move & { document: OpenDocument })[] = [];
  for (const file of new Set(proposed.map(({ file }) => file))) {
    const document = await documents.load(file);
    const [{ state }, own] = [document, proposed.filter((other) => other.file === file)];
    if (own.some(({ change, old }) => state.sliceDoc(change.from, change.to) !== old)) {
      throw new Error(t(`没有做任何修改：${file} 刚被改动过`, `Nothing was changed, because ${file} has just changed`));
    }
    const changes = state.changes(own.map(({ change }) => change));
    moves.push({ document, file, from: state.doc, to: changes.apply(state.doc), changes });
  }
  for (const { document, changes } of moves) document.apply(changes);
  const [first] = moves;
  // Undo has to find one of them in front.
  if (first && !moves.some(({ document }) => document === documents.active)) await documents.show(first.file, false);
  if (moves.length < 2) return;
  back.steps = [...back.steps, moves.map(reversed)].slice(-MOST_STEPS);
  offerToSave(t(`已修改 ${moves.length} 个文件，尚未保存`, `Changed ${moves.length} files, not yet saved`));
}

const subject = 'across files';
const offerToSave = (text: string) =>
  toast(text, { subject, action: { label: t('全部保存', 'Save all'), run: saveAll } });

/** The text that undo or redo would give, if there is anything to undo or redo. */
function outcomeOf(command: StateCommand, { state }: OpenDocument): Text | undefined {
  let outcome: Text | undefined;
  command({ state, dispatch: ({ newDoc }) => (outcome = newDoc) });
  return outcome;
}

async function take(step: Move[], direction: Direction, opposite: Direction) {
  const opened = [];
  // A file that has gone since counts as edited.
  for (const move of step) opened.push({ ...move, document: await documents.load(move.file).catch(() => null) });
  const edited = opened.filter(({ document, from, to }) => ![from, to].some((text) => document?.state.doc.eq(text)));
  if (edited.length > 0 && !(await mayLeaveOut(edited.map(({ file }) => file)))) return;
  if (!direction.steps.includes(step)) return;
  for (const { document, from, to, changes } of opened) {
    if (!document?.state.doc.eq(from)) continue;
    // A file that was closed in between has lost its own history.
    if (outcomeOf(direction.command, document)?.eq(to)) direction.command(document.view);
    else document.apply(changes);
  }
  direction.steps = direction.steps.filter((other) => other !== step);
  opposite.steps.push(step.map(reversed));
  const count = step.length - edited.length;
  if (direction === back)
    toast(t(`已在 ${count} 个文件中撤销`, `Undone in ${count} of ${step.length} files`), { subject });
  else toast(t(`已在 ${count} 个文件中重做`, `Redone in ${count} of ${step.length} files`), { subject });
}

const mayLeaveOut = (files: string[]) =>
  ask({
    title: t('只改其余的文件吗？', 'Change only the other files?'),
    message: [
      t(
        '这一步涉及多个文件，而下列文件之后又改过了。先撤销它们后来的修改，就能一起改。',
        'This step spans several files, and these have been edited since. To include them, first undo those edits.',
      ),
      ...files,
    ].join('\n'),
    choices: [{ value: 'others', label: t('只改其余的文件', 'Only the others') }],
  });

/** False if the file's next step is its own alone. */
function takeShared(document: OpenDocument, direction: Direction, opposite: Direction): boolean {
  const isNext = ({ file, from, to }: Move) =>
    file === document.file && document.state.doc.eq(from) && (outcomeOf(direction.command, document) ?? to).eq(to);
  const step = direction.steps.findLast((moves) => moves.some(isNext));
  if (step) void take(step, direction, opposite);
  return step !== undefined;
}

export const undoIn = (document: OpenDocument) => takeShared(document, back, forth) || undo(document.view);
export const redoIn = (document: OpenDocument) => takeShared(document, forth, back) || redo(document.view);

export const sharedHistory = (document: OpenDocument) =>
  Prec.high([
    keymap.of([
      { key: 'Mod-z', run: () => undoIn(document), preventDefault: true },
      { key: 'Mod-y', run: () => redoIn(document), preventDefault: true },
      { key: 'Mod-Shift-z', run: () => redoIn(document), preventDefault: true },
    ]),
    // The system's own Edit menu.
    EditorView.domEventHandlers({
      beforeinput: ({ inputType }) =>
        (inputType === 'historyUndo' && undoIn(document)) || (inputType === 'historyRedo' && redoIn(document)),
    }),
  ]);
