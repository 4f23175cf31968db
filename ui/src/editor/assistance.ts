// Completion, hover, click-to-definition and the context menu. Rust works out what they say.
import {
  acceptCompletion,
  autocompletion,
  closeCompletion,
  completionStatus,
  type Completion,
  type CompletionContext,
  type CompletionResult,
  currentCompletions,
  snippet,
} from '@codemirror/autocomplete';
import { type Extension, Prec } from '@codemirror/state';
import { EditorView, hoverTooltip, keymap, type Tooltip } from '@codemirror/view';
import { mount, unmount } from 'svelte';
import { completionsAt, hoverAt } from '../api/editor';
import { say } from '../app/appearance.svelte';
import { hasMod } from '../app/keys';
import { showContextMenu } from './contextMenu';
import type { OpenDocument } from './document.svelte';
import { goToDefinition } from './navigation';

type Option = Completion & { reopen: boolean };

/** A name being typed, or one of the characters after which a list is useful. */
const TRIGGER = /[\p{L}\d_</ "'@,.{]$/u;

async function complete({ file }: OpenDocument, context: CompletionContext): Promise<CompletionResult | null> {
  const { state, pos, explicit } = context;
  const isIndenting = !state.sliceDoc(state.doc.lineAt(pos).from, pos).trim();
  if (!explicit && (isIndenting || !context.matchBefore(TRIGGER))) return null;
  const found = await completionsAt(file, pos);
  if (!found) return null;
  // A list that only offers what is already there would take the Enter that was meant to end the line.
  const written = state.sliceDoc(found.from, found.to);
  if (!explicit && found.items.some((item) => item.snippet === written)) return null;
  const options = found.items.map((item, index): Option => ({
    label: item.label,
    detail: say(item.detail),
    sortText: String(index).padStart(5, '0'),
    reopen: item.reopen,
    // Only the text before the cursor filters, but the rest of the word is replaced too.
    apply: (view, option, from, to) => snippet(item.snippet)(view, option, from, to + found.to - pos),
  }));
  return { from: found.from, options };
}

async function hover(document: OpenDocument, offset: number): Promise<Tooltip | null> {
  const [found, { default: HoverCard }] = await Promise.all([
    document.unlessEdited(hoverAt(document.file, offset)),
    import('./HoverCard.svelte'),
  ]);
  if (!found) return null;
  return {
    pos: found.from,
    end: found.to,
    above: true,
    create() {
      const dom = window.document.createElement('div');
      const card = mount(HoverCard, { target: dom, props: { hover: found.hover } });
      return { dom, destroy: () => void unmount(card) };
    },
  };
}

/** A list that is not yet on screen must not use up the Escape that lets Tab leave the editor. */
function dropPendingList(view: EditorView) {
  if (completionStatus(view.state) === 'pending' && currentCompletions(view.state).length === 0) closeCompletion(view);
  return false;
}

export const assistance = (document: OpenDocument): Extension => [
  Prec.highest(keymap.of([{ key: 'Escape', run: dropPendingList }])),
  autocompletion({
    override: [(context) => complete(document, context)],
    activateOnTypingDelay: 30,
    activateOnCompletion: (option) => (option as Option).reopen,
    icons: false,
  }),
  keymap.of([{ key: 'Tab', run: acceptCompletion }]),
  hoverTooltip((_, offset) => hover(document, offset), { hideOnChange: true }),
  EditorView.clickAddsSelectionRange.of((event) => event.altKey),
  EditorView.domEventHandlers({
    click(event, view) {
      if (hasMod(event) && view.state.selection.main.empty) void goToDefinition(document);
    },
    contextmenu: (event, view) => showContextMenu(view, event),
  }),
];
