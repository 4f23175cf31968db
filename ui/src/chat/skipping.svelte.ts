// Whether a turn stops to ask for missing data. It is chosen for each workspace.
import { skipMissingData } from '../api/chat';
import { remembered, workspace } from '../app';

const path = $derived(workspace.current?.path);
const chosen = $derived(remembered(`chat.skipsData.${path}`, false));

export const skipping = {
  get isOn() {
    return chosen.value;
  },

  set isOn(isOn: boolean) {
    chosen.value = isOn;
  },

  connect() {
    $effect.root(() => {
      $effect(() => {
        if (path) void skipMissingData(chosen.value);
      });
    });
  },
};
