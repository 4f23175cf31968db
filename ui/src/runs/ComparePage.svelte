<script lang="ts">
  import { CircleAlert } from 'lucide';
  import { compareTwoRuns } from '../api/runs';
  import { describe } from '../app';
  import { EmptyState } from '../kit';
  import Comparison from './Comparison.svelte';

  const { left, right, isPlayedAgain }: { left: string; right: string; isPlayedAgain: boolean } = $props();
</script>

{#await compareTwoRuns(left, right) then view}
  {#key view}<Comparison {isPlayedAgain} {view} />{/key}
{:catch error}
  <EmptyState icon={CircleAlert} title={describe(error)} />
{/await}
