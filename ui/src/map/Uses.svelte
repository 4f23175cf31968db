<script lang="ts">
  import type { MapNode } from '../api/types';
  import Box from './Box.svelte';
  import { getDiagram } from './context';
  import Uses from './Uses.svelte';

  /** `nested` ones hang under another, and the rest branch off to the right of a step. */
  let { nodes, nested = false }: { nodes: MapNode[]; nested?: boolean } = $props();

  const diagram = getDiagram();
  const lastVisited = $derived(nodes.findLastIndex((node) => diagram.visit(node)));
</script>

<ul class={{ nested, fed: lastVisited >= 0 }}>
  {#each nodes as node, index (node.id)}
    <li class={{ lit: diagram.visit(node), passes: index < lastVisited }}>
      <Box {node} shape="chip" />
      {#if node.children.length > 0}<Uses nodes={node.children} nested />{/if}
    </li>
  {/each}
</ul>

<style>
  ul {
    --reach: 12px;
    position: relative;
    min-width: 0;
    margin: 0;
    padding: 0 0 0 var(--reach);
    list-style: none;
  }
  li {
    position: relative;
    padding: 2px 0 2px var(--reach);
  }
  .nested {
    --reach: 10px;
    margin: 2px 0 -2px;
  }
  /* The line out of the step, the branch to each node, and the trunk down to the next. */
  ul:not(.nested):has(li)::before,
  li::before,
  li:not(:last-child)::after {
    content: '';
    position: absolute;
    left: 0;
    box-sizing: border-box;
    border: 0 solid var(--border-strong);
  }
  ul:not(.nested):has(li)::before {
    top: 13px;
    width: calc(2 * var(--reach));
    border-top-width: 1px;
  }
  li::before {
    z-index: 1;
    top: -2px;
    width: var(--reach);
    height: 16px;
    border-width: 0 0 1px 1px;
    border-bottom-left-radius: 6px;
  }
  ul:not(.nested) > li:first-child::before {
    border-left-width: 0;
    border-radius: 0;
  }
  li:not(:last-child)::after {
    top: -2px;
    bottom: 2px;
    border-left-width: 1px;
  }
  ul:not(.nested) > li:first-child::after {
    top: 13px;
  }
  ul.fed:not(.nested):has(li)::before,
  li.lit::before,
  li.passes:not(:last-child)::after {
    z-index: 2;
    border-color: var(--accent);
  }
  ul.fed:not(.nested):has(li)::before {
    width: var(--reach);
  }
</style>
