import { setProfile } from '../api/files';
import type { ModeEntry, WorkspaceView } from '../api/types';
import { openDialog } from '../kit/dialogs';
import ProfileDialog from './ProfileDialog.svelte';
import { remembered } from './remembered.svelte';

const PAUSE_MS = 300;

class Workspace {
  current = $state.raw<WorkspaceView | null>(null);
  /** Goes up with every edit, and when a file or setting has changed. */
  revision = $state(0);
  /** The revision as of the last pause in the typing: for whatever need not follow each key. */
  settled = $state(0);
  #pause: ReturnType<typeof setTimeout> | undefined;

  readonly #chosenMode = $derived(remembered<string | null>(`mode.${this.current?.path}`, null));
  readonly #mode = $derived.by(() => {
    const modes = this.current?.modes ?? [];
    const wanted = [this.#chosenMode.value, this.current?.defaultMode, modes[0]?.name];
    return wanted.find((name) => modes.some((mode) => mode.name === name)) ?? null;
  });

  /** The mode that the toolbar shows, which a run starts with. */
  get mode() {
    return this.#mode;
  }

  set mode(name: string | null) {
    this.#chosenMode.value = name;
  }

  update(view: WorkspaceView | null) {
    if (view && view.path === this.current?.path) this.#followRenamed(view.modes);
    this.current = view;
    this.settled = ++this.revision;
  }

  /** If the chosen mode goes and one new one comes in its file, it has been renamed: by F2, by typing or by undo. */
  #followRenamed(modes: ModeEntry[]) {
    const before = this.current?.modes ?? [];
    const chosen = before.find(({ name }) => name === this.#mode);
    if (!chosen || modes.some(({ name }) => name === chosen.name)) return;
    const [added, ...more] = modes.filter(({ name }) => before.every((old) => old.name !== name));
    if (added?.loc.file === chosen.loc.file && more.length === 0) this.mode = added.name;
  }

  noteEdit() {
    this.revision += 1;
    clearTimeout(this.#pause);
    this.#pause = setTimeout(() => (this.settled = this.revision), PAUSE_MS);
  }

  /** Modes come and go as the user types. Only a change in the list wakes those who read `current`. */
  updateModes(modes: ModeEntry[]) {
    if (!this.current) return;
    this.#followRenamed(modes);
    const labels = (list: ModeEntry[]) => JSON.stringify(list.map((mode) => ({ ...mode, loc: mode.loc.file })));
    if (labels(modes) === labels(this.current.modes)) this.current.modes = modes;
    else this.current = { ...this.current, modes };
  }

  /** Asks which profile applies, unless the workspace already says. False if the user backs out. */
  async ensureProfile(): Promise<boolean> {
    if (!this.current || this.current.profileChosen) return this.current !== null;
    const profile = await openDialog(ProfileDialog, {});
    if (profile) this.update(await setProfile(profile));
    return profile !== undefined;
  }
}

export const workspace = new Workspace();
