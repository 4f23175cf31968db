// The editor in front. It draws only the lines in view, so text and positions come from its state; typing is real.
import type { EditorView } from '@codemirror/view';
import type { App } from './app.ts';

const CONTENT = '.editor-host:not([inert]) .cm-content';

/** How `EditorView.findFromDOM` gets from an element to its view. */
type Content = Element & { cmTile: { root: { view: EditorView } } };

export class Editor {
  constructor(private readonly app: App) {}

  async #read(): Promise<{ text: string; from: number; to: number }> {
    await this.app.find(CONTENT);
    return this.app.browser.execute((css) => {
      const { state } = (document.querySelector(css) as Content).cmTile.root.view;
      return { text: state.doc.toString(), from: state.selection.main.from, to: state.selection.main.to };
    }, CONTENT);
  }

  async text() {
    return (await this.#read()).text;
  }

  async selectedText() {
    const { text, from, to } = await this.#read();
    return text.slice(from, to);
  }

  async waitForText(wanted: string) {
    await this.app.until(async () => (await this.text()).includes(wanted), `"${wanted}" in the editor`);
  }

  async #place(needle: string, from: number, to: number) {
    await this.waitForText(needle);
    const start = (await this.text()).indexOf(needle);
    await this.app.browser.execute(
      (css, anchor, head) => {
        const { view } = (document.querySelector(css) as Content).cmTile.root;
        view.focus();
        view.dispatch({ selection: { anchor, head }, scrollIntoView: true });
      },
      CONTENT,
      start + from,
      start + to,
    );
  }

  select = (needle: string) => this.#place(needle, 0, needle.length);

  placeAfter = (needle: string) => this.#place(needle, needle.length, needle.length);

  /** At the cursor, key by key, with whatever closing tags and brackets the editor adds. */
  type = (text: string) => this.app.type(CONTENT, text);

  /** Scrolls the end of `needle` into view and gives its place in the window. */
  async #pointAt(needle: string) {
    await this.placeAfter(needle);
    return this.app.browser.execute(async (css) => {
      await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
      const { view } = (document.querySelector(css) as Content).cmTile.root;
      const { head } = view.state.selection.main;
      const [end, line] = [view.coordsAtPos(head, -1), view.coordsAtPos(view.state.doc.lineAt(head).from)];
      const gutter = view.dom.getBoundingClientRect().left + 10;
      return { x: (end?.left ?? 0) - 3, y: (end?.top ?? 0) + 8, gutter, lineY: (line?.top ?? 0) + 8 };
    }, CONTENT);
  }

  #pointer = (x: number, y: number) => this.app.browser.action('pointer').move({ x: Math.round(x), y: Math.round(y) });

  async hover(needle: string) {
    const { x, y } = await this.#pointAt(needle);
    await this.#pointer(x, y).perform();
  }

  async clickGutter(needle: string) {
    const { gutter, lineY } = await this.#pointAt(needle);
    await this.#pointer(gutter, lineY).down().up().perform();
  }
}
