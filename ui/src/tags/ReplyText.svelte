<script lang="ts" module>
  import type { Span } from '../api/types';

  /** Offsets count UTF-16 units. */
  export interface Highlight {
    span: Span;
    kind: 'tag' | 'match' | 'selected' | 'pitfall' | 'failure';
    title?: string;
  }
</script>

<script lang="ts">
  import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
  import { Compartment, Transaction } from '@codemirror/state';
  import { Decoration, EditorView, keymap, placeholder } from '@codemirror/view';
  import { untrack } from 'svelte';
  import { t } from '../app';
  import { reply } from './reply.svelte';

  interface Props {
    highlights?: readonly Highlight[];
    /** Scrolled into view whenever it changes. */
    shown?: Span | null;
    /** The cursor was moved to an offset; by a click, if there is an event. */
    onpick?: (offset: number, click?: MouseEvent) => unknown;
  }

  const { highlights = [], shown, onpick }: Props = $props();
  const marks = new Compartment();
  const hint = new Compartment();
  let view = $state.raw<EditorView>();

  function mount(parent: HTMLElement) {
    const created = new EditorView({
      parent,
      extensions: [
        EditorView.lineWrapping,
        history(),
        keymap.of([...defaultKeymap, ...historyKeymap]),
        marks.of([]),
        hint.of([]),
        EditorView.domEventHandlers({
          click: (event, { state }) => void (state.selection.main.empty && onpick?.(state.selection.main.head, event)),
        }),
        EditorView.updateListener.of(({ transactions, docChanged, selectionSet, state }) => {
          if (transactions.some((transaction) => transaction.annotation(Transaction.remote))) return;
          if (docChanged) reply.paste(state.doc.toString());
          else if (selectionSet) onpick?.(state.selection.main.head);
        }),
      ],
    });
    view = created;
    return () => created.destroy();
  }

  $effect(() => {
    const { text } = reply;
    const old = view?.state.doc.toString();
    if (!view || old === undefined || old === text) return;
    const from = text.startsWith(old) ? old.length : 0;
    view.dispatch({
      changes: { from, to: old.length, insert: text.slice(from) },
      effects: EditorView.scrollIntoView(untrack(() => reply.streaming) ? text.length : from),
      annotations: [Transaction.remote.of(true), Transaction.addToHistory.of(false)],
    });
  });

  $effect(() => {
    const text = t('运行一轮，或在这里粘贴一段回复', 'Run a turn, or paste a reply here');
    const label = EditorView.contentAttributes.of({ 'aria-label': t('回复', 'Reply'), tabindex: '0' });
    view?.dispatch({ effects: hint.reconfigure([placeholder(text), label]) });
  });

  $effect(() => {
    // Redrawing under an input method garbles what is being composed.
    if (!view || view.composing) return void highlights;
    const length = view.state.doc.length;
    const ranges = highlights
      .filter(({ span }) => span.start < span.end && span.end <= length)
      .map(({ span, kind, title }) =>
        Decoration.mark({ class: `reply-${kind}`, attributes: title ? { title } : {} }).range(span.start, span.end),
      );
    view.dispatch({ effects: marks.reconfigure(EditorView.decorations.of(Decoration.set(ranges, true))) });
  });

  $effect(() => {
    if (!shown || !view || shown.start > view.state.doc.length) return;
    view.dispatch({ effects: EditorView.scrollIntoView(shown.start, { y: 'nearest', yMargin: 40 }) });
  });
</script>

<div class="fill reply" data-testid="reply-text" {@attach mount}></div>

<style>
  .reply :global {
    .cm-editor {
      flex: 1;
      min-height: 0;
      font-size: 12px;
      outline: none;
    }

    .cm-focused {
      box-shadow: inset 2px 0 var(--accent);
    }

    .cm-placeholder {
      color: var(--text-faint);
    }

    .cm-content {
      caret-color: var(--text);
    }

    .reply-tag {
      color: var(--blue);
    }

    .reply-match {
      background: color-mix(in srgb, var(--yellow) 28%, transparent);
    }

    .reply-selected {
      background: var(--bg-selected);
    }

    .reply-pitfall {
      text-decoration: underline wavy var(--warning);
    }

    .reply-failure {
      background: var(--danger-soft);
      text-decoration: underline wavy var(--danger);
    }
  }
</style>
