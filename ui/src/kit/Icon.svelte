<script lang="ts">
  import type { IconNode } from 'lucide';

  const { icon, size = 14, color }: { icon: IconNode; size?: number; color?: string } = $props();
</script>

<svg viewBox="0 0 24 24" width={size} height={size} style:color aria-hidden="true">
  {#each icon as [tag, attributes], index (index)}
    <svelte:element this={tag} xmlns="http://www.w3.org/2000/svg" {...attributes} />
  {/each}
</svg>

<style>
  svg {
    flex: none;
    fill: none;
    stroke: currentColor;
    stroke-width: 2;
    stroke-linecap: round;
    stroke-linejoin: round;
    vertical-align: -2px;
  }
</style>
