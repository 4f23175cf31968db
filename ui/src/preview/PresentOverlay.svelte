<script lang="ts">
  import { presentation } from './presentation.svelte';
</script>

{#if presentation.on}
  {#await import('./Present.svelte') then { default: Present }}<Present />{/await}
{/if}
