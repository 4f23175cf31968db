// The editor follows the selected event: its line, and the values that the turn had met by then.
import { untrack } from 'svelte';
import { eventMarks } from '../api/debug';
import type { Loc } from '../api/types';
import { appearance, latest, remembered, say, workspace } from '../app';
import { chat } from '../chat';
import { editor } from '../editor';

export const showsValues = remembered('debug.inlineValues', true);

/** The opening tag of the selected event's element. */
export const selection = $state<{ line: Loc | null }>({ line: null });

export function followRun() {
  let shown = '';
  let isDrawn = false;
  const follow = latest(async () => {
    const { selected, looks, runId } = chat;
    const { line, values } =
      selected === null || !workspace.current ? { line: null, values: [] } : await eventMarks(selected);
    selection.line = line;
    const notes = values.map(({ loc, text, title }) => ({ loc, text: say(text), title: say(title) }));
    editor.annotate('run', showsValues.value ? notes : []);
    // Only a move scrolls the editor, so that it is not pulled away from someone who is reading elsewhere.
    const at = `${runId} ${selected} ${looks} ${chat.head} ${chat.busy && chat.follows}`;
    // A turn that is merely running opens no other file, and leaves alone an editor that is being typed in.
    const isWriting = document.activeElement?.closest('.cm-editor');
    const isInTheWay = chat.follows && chat.head === null && (isWriting || line?.file !== editor.file);
    if (at !== shown) await editor.markCurrent(isInTheWay && chat.busy ? null : line);
    [shown, isDrawn] = [at, selected !== null];
  });

  // What a finished run met is in the way of someone who has gone back to writing.
  editor.onTextChanged(() => {
    if (chat.busy || !isDrawn) return;
    isDrawn = false;
    editor.annotate('run', []);
    void editor.markCurrent(null);
  });

  $effect.root(() => {
    $effect(() => {
      void [chat.selected, chat.head, chat.busy, chat.looks, chat.eventsRevision, appearance.lang, showsValues.value];
      untrack(() => void follow());
    });
  });
}
