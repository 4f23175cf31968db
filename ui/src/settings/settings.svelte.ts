import { chooseEnvironment, getChoices } from '../api/settings';
import type { Choices } from '../api/types';
import { latest } from '../app';
import { openDialog } from '../kit';

export type SettingsPage = 'models' | 'environments' | 'trust';

let choices = $state<Choices>({
  models: [],
  activeModel: null,
  environments: [],
  activeEnvironment: null,
  database: null,
});

/** What the toolbar offers, and what is chosen there. */
export const settings = {
  get choices() {
    return choices;
  },
  get activeModel() {
    return choices.activeModel;
  },
  get hasDatabase() {
    return choices.database?.isAllowed ?? false;
  },
  reload: latest(async () => {
    choices = await getChoices();
  }),
  /** With no environment there is no database, so the snapshot answers. */
  async useEnvironment(name: string | null) {
    await chooseEnvironment(name);
    await settings.reload();
  },
};

/** Resolves when the dialog has closed. `add` starts on an empty form, and closes once that is saved. */
export async function openSettings(page: SettingsPage, { add = false } = {}) {
  const { default: SettingsDialog } = await import('./SettingsDialog.svelte');
  await openDialog(SettingsDialog, { page, add });
  choices = await getChoices();
}

/** Resolves when the dialog has closed. */
export async function openDatabaseDialog() {
  const { default: DatabaseDialog } = await import('./DatabaseDialog.svelte');
  choices = await getChoices();
  await openDialog(DatabaseDialog, {});
  choices = await getChoices();
}
