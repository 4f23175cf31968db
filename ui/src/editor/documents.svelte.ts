// The open files, in tab order.
import { closeDocument, openDocument } from '../api/files';
import { holdingCalls } from '../app/ipc';
import { layout } from '../app/layout.svelte';
import { pages } from '../app/pages.svelte';
import { remembered } from '../app/remembered.svelte';
import { workspace } from '../app/workspace.svelte';
import { OpenDocument } from './document.svelte';
import { extensionsFor } from './setup';
import { Signal } from './signal';

interface Tabs {
  files: string[];
  active: string | null;
}

const savedTabs = () => remembered<Tabs | null>(`tabs.${workspace.current?.path}`, null);

class Documents {
  all = $state.raw<OpenDocument[]>([]);
  active = $state.raw<OpenDocument | null>(null);
  readonly opened = new Signal<OpenDocument>();
  readonly textChanged = new Signal<string>();

  find(file: string): OpenDocument | undefined {
    return this.all.find((document) => document.file === file);
  }

  /** Gives the file a tab without bringing it to the front. */
  async load(file: string): Promise<OpenDocument> {
    const known = this.find(file);
    if (known) return known;
    const opened = await openDocument(file);
    // Another request may have got there first.
    const document = this.find(file) ?? new OpenDocument(file, opened, extensionsFor(file), this.textChanged.send);
    if (!this.all.includes(document)) {
      this.all = [...this.all, document];
      this.opened.send(document);
    }
    return document;
  }

  /** Makes it the active file, though a page may still cover it. */
  async open(file: string): Promise<OpenDocument> {
    const document = await this.load(file);
    if (this.active !== document) {
      this.active = document;
      this.#remember();
    }
    return document;
  }

  /** For what the user asked to see, even from under a page or a maximised pane. */
  async show(file: string, focus = true): Promise<OpenDocument> {
    const document = await this.open(file);
    layout.uncover('center');
    pages.activeId = null;
    if (focus) await document.focus();
    return document;
  }

  /** Drops unsaved text and its draft: ask first. */
  async discard(document: OpenDocument) {
    const closing = holdingCalls(() => closeDocument(document.file));
    this.forget(document);
    await closing;
    this.textChanged.send(document.file);
  }

  forget(document: OpenDocument) {
    const index = this.all.indexOf(document);
    this.all = this.all.filter((other) => other !== document);
    if (this.active === document) this.active = this.all[index] ?? this.all.at(-1) ?? null;
    document.view.destroy();
    this.#remember();
  }

  #remember() {
    savedTabs().value = { files: this.all.map(({ file }) => file), active: this.active?.file ?? null };
  }

  clear() {
    for (const { view } of this.all) view.destroy();
    this.all = [];
    this.active = null;
  }

  /** Reopens last time's tabs, and every file that has a draft. One that can no longer be read is left out. */
  async restore(drafts: string[]) {
    const tabs = savedTabs().value ?? { files: [], active: null };
    const files = [...tabs.files, ...drafts];
    for (const file of files) await this.load(file).catch(() => undefined);
    const front = drafts.find((file) => file === tabs.active) ?? drafts[0] ?? tabs.active ?? '';
    this.active = this.find(front) ?? this.all[0] ?? null;
  }
}

export const documents = new Documents();
