<script lang="ts">
  import { Server } from 'lucide';
  import { menuItemOf, t } from '../app';
  import { type MenuItem, Picker } from '../kit';
  import { settings } from './settings.svelte';

  const active = $derived(settings.choices.activeEnvironment);
  const none = () => t('不使用环境', 'No environment');

  function choice(name: string | null, hint?: string): MenuItem {
    const run = () => settings.useEnvironment(name);
    return { label: name ?? none(), hint, checked: name === active, run };
  }

  const items = (): MenuItem[] => [
    choice(null),
    ...settings.choices.environments.map(([name, host]) => choice(name, host)),
    'separator',
    menuItemOf('settings.environments'),
  ];
</script>

{#if settings.choices.environments.length}
  <Picker
    icon={Server}
    label={active ?? none()}
    title={t('环境', 'Environment')}
    data-testid="environment-picker"
    {items}
  />
{/if}
