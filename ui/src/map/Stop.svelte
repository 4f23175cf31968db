<script lang="ts">
  import type { MapNode } from '../api/types';
  import Box from './Box.svelte';
  import { getDiagram } from './context';
  import Uses from './Uses.svelte';

  /** One stop of the flow: a step's card, or a pill. */
  let { node, first }: { node: MapNode; first: boolean } = $props();

  const diagram = getDiagram();
  const lit = $derived(diagram.visit(node) !== undefined);
</script>

{#if !first}
  <div class={['arrow', { lit }]}></div>
{/if}
{#if node.kind === 'step'}
  <section class={{ lit }} aria-label={node.name}>
    <div class="line"><div class="cell"><Box {node} shape="head" /></div></div>
    {#each node.children as child (child.id)}
      <div class="line">
        <div class="cell"><Box node={child} shape="row" /></div>
        <Uses nodes={child.children} />
      </div>
    {/each}
  </section>
{:else}
  <div class="line">
    <Box {node} shape="pill" />
    <Uses nodes={node.children} />
  </div>
{/if}

<style>
  .line {
    display: grid;
    grid-template-columns: var(--lane) minmax(0, 1fr);
  }
  section,
  .arrow {
    --edge: var(--border-strong);
  }
  .lit {
    --edge: var(--accent);
  }
  .cell {
    overflow: hidden;
    border: solid var(--edge);
    border-width: 0 1px;
    background: var(--bg-raised);
  }
  .line:first-child > .cell {
    border-top-width: 1px;
    border-radius: 8px 8px 0 0;
  }
  .line:last-child > .cell {
    border-bottom-width: 1px;
    border-bottom-right-radius: 8px;
    border-bottom-left-radius: 8px;
  }
  .arrow {
    position: relative;
    width: 1px;
    height: 20px;
    margin-left: calc(var(--lane) / 2);
    background: var(--edge);
  }
  .arrow::after {
    content: '';
    position: absolute;
    bottom: 0;
    left: -4px;
    width: 9px;
    height: 6px;
    background: var(--edge);
    clip-path: polygon(0 0, 100% 0, 50% 100%);
  }
</style>
