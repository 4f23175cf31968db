<script lang="ts">
  import { Maximize2, Minimize2 } from 'lucide';
  import Button from '../kit/Button.svelte';
  import { t } from './appearance.svelte';
  import { layout, type Region } from './layout.svelte';

  const { region }: { region: Region } = $props();
  const isMaximized = $derived(layout.maximized === region);
</script>

<Button
  small
  icon={isMaximized ? Minimize2 : Maximize2}
  title={isMaximized ? t('还原', 'Restore') : t('最大化', 'Maximise')}
  data-maximize={region}
  onclick={() => layout.maximize(isMaximized ? null : region)}
/>
