<script lang="ts">
  import { Signpost, Workflow } from 'lucide';
  import { editor } from '../editor/api';
  import Picker from '../kit/Picker.svelte';
  import { t } from './appearance.svelte';
  import { workspace } from './workspace.svelte';

  const modes = $derived(workspace.current?.modes ?? []);

  const items = () =>
    modes.map(({ name, description, router }) => ({
      label: name,
      hint: description,
      icon: router ? Signpost : undefined,
      checked: name === workspace.mode,
      run() {
        workspace.mode = name;
        const loc = workspace.current?.modes.find((mode) => mode.name === name)?.loc;
        return loc && editor.reveal(loc);
      },
    }));
</script>

<Picker
  icon={Workflow}
  label={workspace.mode ?? t('没有模式', 'No mode')}
  title={t('要运行的模式', 'The mode to run')}
  disabled={modes.length === 0}
  data-testid="mode-picker"
  {items}
/>
