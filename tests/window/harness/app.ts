// The real binary, on a temporary workspace and data folder, driven through WebKitWebDriver.
import { type ChildProcess, execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { Key, remote } from 'webdriverio';
import { Editor } from './editor.ts';
import { freePort, launch, startDisplay, stop, until } from './processes.ts';

export const REPOSITORY = resolve(import.meta.dirname, '../../..');
export const BINARY = process.env.MODE_STUDIO_BIN ?? join(REPOSITORY, 'target/debug/mode-studio');

const STORE = 'studio.db';

export interface Options {
  /** A folder under modes/, or any other path, to copy as the workspace. */
  example?: string;
  /** Written into the workspace, over the example if there is one. */
  files?: Record<string, string | Uint8Array>;
  /** A file of the workspace to start on instead of its folder; `null` starts with no argument. */
  open?: string | null;
  lang?: 'zh' | 'en';
  theme?: 'light' | 'dark';
  size?: [width: number, height: number];
  env?: Record<string, string>;
  binary?: string;
}

const KEYS: Record<string, string> = { ...Key, Mod: Key.Control, Ctrl: Key.Control, Enter: '\uE007', Space: ' ' };

export class App {
  browser!: WebdriverIO.Browser;
  readonly editor = new Editor(this);
  readonly #folder = realpathSync(mkdtempSync(join(tmpdir(), 'mode-studio-')));
  readonly dataDir = join(this.#folder, 'data');
  readonly root: string;
  /** What the process has written to stdout and stderr. */
  output = '';
  launchedAt = 0;
  #display?: Awaited<ReturnType<typeof startDisplay>>;
  #driver?: ChildProcess;

  constructor(readonly options: Options) {
    this.root = join(this.#folder, basename(options.example ?? 'workspace'));
    mkdirSync(this.root);
    if (options.example) cpSync(resolve(REPOSITORY, 'modes', options.example), this.root, { recursive: true });
    for (const [file, data] of Object.entries(options.files ?? {})) this.write(file, data);
  }

  path = (file: string) => join(this.root, file);
  read = (file: string) => readFileSync(this.path(file), 'utf8');
  until = until;

  write(file: string, data: string | Uint8Array) {
    mkdirSync(dirname(this.path(file)), { recursive: true });
    writeFileSync(this.path(file), data);
  }

  /** Whether the store has committed this text: what to wait for before a kill. */
  storeHolds(text: string): boolean {
    const dump =
      'import sqlite3, sys; print(any(sys.argv[2] in row for row in sqlite3.connect(sys.argv[1]).iterdump()))';
    return execFileSync('python3', ['-c', dump, join(this.dataDir, STORE), text], { encoding: 'utf8' }).startsWith(
      'True',
    );
  }

  get #env() {
    return {
      ...process.env,
      DISPLAY: this.#display?.name,
      GDK_BACKEND: 'x11',
      // No session bus, or GTK would start portals that outlive the test.
      DBUS_SESSION_BUS_ADDRESS: 'disabled:',
      NO_AT_BRIDGE: '1',
      GSETTINGS_BACKEND: 'memory',
      LANGUAGE: 'en',
      XDG_DATA_HOME: join(this.#folder, 'share'),
      XDG_CACHE_HOME: join(this.#folder, 'cache'),
      WEBKIT_DISABLE_DMABUF_RENDERER: '1',
      TAURI_WEBVIEW_AUTOMATION: 'true',
      MODE_STUDIO_DATA_DIR: this.dataDir,
      MODE_STUDIO_KEYCHAIN: 'off',
      ...this.options.env,
    };
  }

  async start(open = this.options.open) {
    const { size = [1280, 800], lang, theme, binary = BINARY } = this.options;
    const isFirst = !this.#display;
    this.#display ??= await startDisplay(...size);
    const port = await freePort();
    this.#driver = launch('WebKitWebDriver', [`--port=${port}`], this.#env);
    for (const stream of [this.#driver.stdout, this.#driver.stderr])
      stream?.on('data', (text) => (this.output += text));
    await until(async () => (await fetch(`http://127.0.0.1:${port}/status`)).ok, 'WebKitWebDriver');
    const capabilities = {
      'wdio:enforceWebDriverClassic': true,
      'webkitgtk:browserOptions': { binary, args: open === null ? [] : [this.path(open ?? '')] },
    };
    this.launchedAt = Date.now();
    this.browser = await remote({
      hostname: '127.0.0.1',
      port,
      capabilities,
      logLevel: 'silent',
      connectionRetryCount: 0,
    });
    await this.find('[data-testid=app]:not([aria-busy=true])');
    // With no window manager, nothing else sizes the window or gives it the keyboard.
    const window = this.#findWindow('Mode Studio');
    this.#xdotool('windowsize', window, ...size.map(String), 'windowfocus', window, 'mousemove', '0', '0');
    await until(
      () => this.browser.execute((width) => document.hasFocus() && innerWidth === width, size[0]),
      'the focus',
    );
    if (isFirst && theme) await this.action('view.theme').then(() => this.pick(theme));
    if (isFirst && lang === 'zh') await this.action('view.language');
  }

  /** In kB: the proportional set size of the binary and its WebKit processes. */
  memory(): number {
    const group = execFileSync('pgrep', ['-g', String(this.#driver?.pid)], { encoding: 'utf8' })
      .trim()
      .split('\n');
    const sizeOf = (pid: string) =>
      Number(/^Pss: +(\d+)/m.exec(readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8'))?.[1]);
    return group.filter((pid) => Number(pid) !== this.#driver?.pid).reduce((sum, pid) => sum + sizeOf(pid), 0);
  }

  /** SIGKILL, with no chance to tidy up. */
  async kill() {
    if (this.#driver) await stop(this.#driver, 'SIGKILL');
  }

  async restart(open = this.options.open) {
    await this.kill();
    await this.start(open);
  }

  async dispose() {
    await this.kill();
    if (this.#display) await stop(this.#display.server, 'SIGTERM');
    rmSync(this.#folder, { recursive: true, force: true, maxRetries: 5 });
  }

  #xdotool(...args: string[]) {
    return execFileSync('xdotool', args, { env: this.#env, encoding: 'utf8', stdio: 'pipe' }).trim();
  }

  #findWindow(title: string) {
    return this.#xdotool('search', '--onlyvisible', '--limit', '1', '--name', title);
  }

  /** The native window's title; throws once it has closed. */
  title() {
    return this.#xdotool('getwindowname', this.#findWindow('Mode Studio'));
  }

  /** Answers the native Open or Save dialog that the last action raised. */
  async answerFileDialog(path: string) {
    const TITLE = '^(Open File|Save File|Select Folder)';
    const dialog = await until(() => this.#findWindow(TITLE), 'a file dialog');
    // While it lists the recent places, GTK's folder chooser accepts no path.
    if (this.#xdotool('getwindowname', dialog).startsWith('Select Folder'))
      this.#xdotool('windowfocus', '--sync', dialog, 'key', 'alt+Home', 'sleep', '0.5');
    this.#xdotool('windowfocus', '--sync', dialog, 'key', 'ctrl+l', 'ctrl+a', 'type', '--delay', '5', path);
    // GTK ignores Enter until it has looked the path up.
    await until(() => {
      try {
        this.#findWindow(TITLE);
      } catch {
        return true;
      }
      this.#xdotool('key', 'Return', 'sleep', '0.5');
    }, 'the file dialog to close');
    this.#xdotool('windowfocus', this.#findWindow('Mode Studio'));
  }

  /** Drags a file from another program's window, and lets go of it over the middle of this one. */
  async drop(path: string) {
    const source = launch('python3', [join(import.meta.dirname, 'drag_source.py'), path], this.#env);
    let said = '';
    source.stdout?.on('data', (text) => (said += text));
    await until(() => said.includes('shown'), 'the window to drag from');
    this.#xdotool('mousemove', '20', '20', 'mousedown', '1');
    let step = 0;
    await until(() => {
      this.#xdotool('mousemove', String(600 + (step += 1)), '400');
      return said.includes('given');
    }, 'the window to ask for the dragged file');
    this.#xdotool('sleep', '0.5', 'mousemove_relative', '1', '1', 'sleep', '0.5', 'mouseup', '1');
    await until(() => source.exitCode !== null, 'the drag to end');
  }

  /** The visible matches' text, in document order, without waiting. */
  texts(css: string): Promise<string[]> {
    return this.browser.execute(
      (css) =>
        [...document.querySelectorAll<HTMLElement>(css)]
          .filter((element) => element.checkVisibility({ visibilityProperty: true }))
          .map((element) => (element.innerText ?? element.textContent).trim()),
      css,
    );
  }

  /** Waits for the first visible match. */
  async find(css: string, text?: string) {
    const reference = await until(
      () =>
        this.browser.execute(
          (css, text) => {
            const visible = [...document.querySelectorAll<HTMLElement>(css)].filter((element) =>
              element.checkVisibility({ visibilityProperty: true }),
            );
            if (!text) return visible[0];
            const holders = visible.filter((element) => element.textContent.includes(text));
            const innermost = holders.filter(
              (outer) => !holders.some((inner) => inner !== outer && outer.contains(inner)),
            );
            return innermost.find((element) => element.textContent.trim() === text) ?? innermost[0];
          },
          css,
          text,
        ),
      text ? `"${text}" in ${css}` : css,
    );
    return this.browser.$(reference as unknown as WebdriverIO.Element).getElement();
  }

  /** Waits until the target is there and enabled; one that is redrawn in between is looked for again. */
  async click(css: string, text?: string) {
    await until(
      async () => {
        const element = await this.find(css, text);
        if (await this.browser.execute((target) => target.closest(':disabled') !== null, element)) return false;
        await this.browser.elementClick(element.elementId);
        return true;
      },
      `${text ?? css} to take a click`,
    );
  }

  /** The innermost element with this text, in the open dialog if there is one. */
  async clickText(text: string, within?: string) {
    const scope = within ?? ((await this.texts('dialog[open]')).length > 0 ? 'dialog[open]' : 'body');
    await this.click(`:is(${scope}), :is(${scope}) *`, text);
  }

  /** Adds to a field. A line break is Enter. */
  async type(css: string, text: string) {
    await (await this.find(css)).addValue(text.replaceAll('\n', '\uE007'));
  }

  /** Each is a shortcut as the UI writes them, such as `Mod-s` or `F10`. */
  async press(...shortcuts: string[]) {
    for (const shortcut of shortcuts) {
      const keys = shortcut.split(/-(?!$)/).map((name) => KEYS[name] ?? name);
      const strokes = (type: string, values: string[]) => values.map((value) => ({ type, value }));
      const actions = [...strokes('keyDown', keys), ...strokes('keyUp', keys.toReversed())];
      await this.browser.performActions([{ type: 'key', id: 'keyboard', actions }]);
      await this.browser.releaseActions();
    }
  }

  /** Through the X server and the input method, which WebDriver's keys bypass. The names are xdotool's. */
  pressNatively(...keys: string[]) {
    this.#xdotool('key', '--delay', '40', ...keys);
  }

  async text(css: string) {
    await this.find(css);
    return (await this.texts(css)).join('\n');
  }

  async waitForText(css: string, wanted: string | RegExp) {
    let seen = '';
    await until(
      async () => {
        seen = (await this.texts(css)).join('\n');
        return typeof wanted === 'string' ? seen.includes(wanted) : wanted.test(seen);
      },
      () => `${wanted} in ${css}, which reads: ${seen}`,
    );
    return seen;
  }

  async waitForGone(css: string) {
    await until(async () => (await this.texts(css)).length === 0, `${css} to go`);
  }

  /** Takes the choice with this id in the open quick pick. */
  async pick(id: string) {
    await this.type('[data-testid=quick-pick] input', id);
    await this.click(`[data-testid=quick-pick] [data-choice="${id}"]`);
  }

  /** Through the command palette, once the action is enabled. */
  async action(id: string) {
    await this.press('F1');
    await this.pick(id);
  }

  async showPane(id: string) {
    await this.action(`show.${id}`);
    await this.find(`[data-pane="${id}"] > *`);
  }

  async screenshot(file: string) {
    mkdirSync(dirname(file), { recursive: true });
    // The driver waits for the next paint, which an idle page never makes.
    await this.browser.execute(() => {
      document.documentElement.animate(
        { backgroundColor: ['black', 'white'] },
        { duration: 1000, iterations: Infinity },
      );
    });
    await this.browser.saveScreenshot(file);
    await this.browser.execute(() =>
      document.documentElement.getAnimations().forEach((animation) => animation.cancel()),
    );
  }
}
