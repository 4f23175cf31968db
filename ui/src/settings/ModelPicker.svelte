<script lang="ts">
  import { Cpu, ScrollText } from 'lucide';
  import { untrack } from 'svelte';
  import { chooseModel } from '../api/settings';
  import { menuItemOf, t, workspace } from '../app';
  import { type MenuItem, Picker } from '../kit';
  import { settings } from './settings.svelte';

  // studio.toml may have gained an environment.
  $effect(() => {
    void workspace.settled;
    untrack(() => void settings.reload());
  });

  const scripted = () => t('模拟回复', 'Scripted replies');

  function choice(name: string | null, hint: string): MenuItem {
    const run = async () => {
      await chooseModel(name);
      await settings.reload();
    };
    return { label: name ?? scripted(), hint, checked: name === settings.activeModel, run };
  }

  const items = (): MenuItem[] => [
    choice(null, t('不调用任何模型', 'No model is called')),
    ...settings.choices.models.map(([name, detail]) => choice(name, detail)),
    'separator',
    menuItemOf('settings.connect'),
    menuItemOf('settings.open'),
  ];
</script>

<Picker
  icon={settings.activeModel ? Cpu : ScrollText}
  label={settings.activeModel ?? scripted()}
  title={t('由谁回答', 'Who answers')}
  data-testid="model-picker"
  {items}
/>
