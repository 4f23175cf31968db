import type { ChangeSet, Extension, TransactionSpec } from '@codemirror/state';
import { isolateHistory } from '@codemirror/commands';
import { EditorView, type ViewUpdate } from '@codemirror/view';
import { tick } from 'svelte';
import { catchUpEdits, editDocument, reloadEdits, replaceDocument } from '../api/files';
import type { DocumentStatus, EditorChange, OpenedDocument } from '../api/types';
import { failedWith, holdingCalls } from '../app/ipc';

export interface Cursor {
  /** In UTF-16 units. */
  offset: number;
  line: number;
  column: number;
}

function changesOf(changeSet: ChangeSet): EditorChange[] {
  const changes: EditorChange[] = [];
  changeSet.iterChanges((from, to, _fromB, _toB, inserted) => {
    changes.push({ from, to, insert: inserted.toString().toWellFormed() });
  });
  return changes;
}

/** One open file: its editor, kept in step with Rust's copy of the text by sending each change. */
export class OpenDocument {
  readonly view: EditorView;
  status: DocumentStatus;
  /** The text came from a draft, and the user has not yet been told. */
  recovered = $state(false);
  cursor = $state.raw<Cursor>({ offset: 0, line: 1, column: 1 });
  /** Answers may overtake each other. */
  readonly #changes = { asked: 0, answered: 0 };
  readonly #heldBack = Object.create(null) as Record<string, () => void>;

  constructor(
    readonly file: string,
    opened: OpenedDocument,
    extensions: Extension,
    private readonly onTextSent: (file: string) => void,
  ) {
    this.status = $state.raw(opened.status);
    this.recovered = opened.recovered;
    this.view = new EditorView({
      doc: opened.text,
      extensions: [extensions, EditorView.updateListener.of((update) => this.#onUpdate(update))],
    });
    this.view.contentDOM.addEventListener('compositionend', () => setTimeout(() => this.#release(), 60));
  }

  get state() {
    return this.view.state;
  }

  /** Waits for the tab to be on screen, since a hidden editor cannot take the focus. */
  async focus() {
    await tick();
    this.view.focus();
  }

  #onUpdate(update: ViewUpdate) {
    if (update.docChanged) {
      void this.#send(changesOf(update.changes));
      this.onTextSent(this.file);
    }
    if (!update.docChanged && !update.selectionSet) return;
    const offset = update.state.selection.main.head;
    const line = update.state.doc.lineAt(offset);
    const before = line.text.slice(0, offset - line.from);
    const pairs = before.match(/[\udc00-\udfff]/g)?.length ?? 0;
    this.cursor = { offset, line: line.number, column: before.length - pairs + 1 };
  }

  /** Runs a command that changes the document's status, with nothing overtaking it. */
  async change(command: () => Promise<DocumentStatus>) {
    const number = ++this.#changes.asked;
    const status = await holdingCalls(command);
    if (number < this.#changes.answered) return;
    this.#changes.answered = number;
    if (JSON.stringify(status) !== JSON.stringify(this.status)) this.status = status;
  }

  async #send(changes: EditorChange[]) {
    try {
      await this.change(() => editDocument(this.file, changes, this.state.doc.length));
    } catch (error) {
      if (failedWith(error, 'not-open')) return;
      if (!failedWith(error, 'out-of-step')) throw error;
      await this.change(() => replaceDocument(this.file, this.state.doc.toString().toWellFormed()));
      this.onTextSent(this.file);
    }
  }

  /** Catches up with Rust, and with what a form has changed; an unedited text then follows the disk. */
  async refresh() {
    await this.#send([]);
    while (this.status.behind) {
      const changes = await this.unlessEdited(catchUpEdits(this.file));
      if (changes) this.apply(changes);
      await this.#send([]);
    }
    if (!this.status.edited && this.status.disk.kind === 'changed') await this.revert(true);
  }

  /** Takes the text on disk, as one step that can be undone. */
  async revert(onlyIfUnedited = false) {
    const changes = await this.unlessEdited(reloadEdits(this.file, onlyIfUnedited));
    if (!changes) return;
    this.recovered = false;
    this.apply(changes);
  }

  apply(changes: EditorChange[] | ChangeSet, more: TransactionSpec = {}) {
    this.view.dispatch({ changes, annotations: isolateHistory.of('full'), ...more });
  }

  /** The answer to a question about the text, or nothing if the text changed while it was being worked out. */
  async unlessEdited<T>(answer: Promise<T>): Promise<T | undefined> {
    const { doc } = this.state;
    const result = await answer;
    return this.state.doc === doc ? result : undefined;
  }

  /** Redrawing under an IME garbles its input, so `draw` waits for the composition to end; the last for a key wins. */
  whenNotComposing(key: string, draw: () => void) {
    if (this.view.compositionStarted) this.#heldBack[key] = draw;
    else draw();
  }

  #release() {
    for (const [key, draw] of Object.entries(this.#heldBack)) {
      Reflect.deleteProperty(this.#heldBack, key);
      this.whenNotComposing(key, draw);
    }
  }
}
