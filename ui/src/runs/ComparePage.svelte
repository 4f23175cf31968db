<script lang="ts">
  import { CircleAlert } from 'lucide';
  import { onDestroy } from 'svelte';
  import { compareTwoRuns } from '../api/runs';
  import { describe, layout } from '../app';
  import { EmptyState } from '../kit';
  import Comparison from './Comparison.svelte';

  const { left, right }: { left: string; right: string } = $props();

  onDestroy(() => layout.maximized === 'center' && layout.maximize(null));
</script>

{#await compareTwoRuns(left, right) then view}
  {#key view}<Comparison {view} />{/key}
{:catch error}
  <EmptyState icon={CircleAlert} title={describe(error)} />
{/await}
