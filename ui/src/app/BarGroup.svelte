<script lang="ts">
  import type { BarItem } from './registry';

  const { items, group }: { items: BarItem[]; group: BarItem['group'] } = $props();
</script>

{#each items.filter((item) => item.group === group) as { component: Item } (Item)}<Item />{/each}
