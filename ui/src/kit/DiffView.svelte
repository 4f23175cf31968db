<script lang="ts">
  import type { HTMLAttributes } from 'svelte/elements';

  interface Props extends HTMLAttributes<HTMLDivElement> {
    before: string;
    after: string;
    beforeLabel?: string;
    afterLabel?: string;
  }

  const { before, after, beforeLabel, afterLabel, ...rest }: Props = $props();
</script>

<div class="fill" {...rest}>
  {#if beforeLabel || afterLabel}
    <header><span class="ellipsis">{beforeLabel}</span><span class="ellipsis">{afterLabel}</span></header>
  {/if}
  {#await import('./diff') then { showDiff }}
    <div class="scroll" {@attach (parent) => showDiff(parent, before, after)}></div>
  {/await}
</div>

<style>
  header {
    display: flex;
    flex: none;
    border-bottom: 1px solid var(--border);
    background: var(--bg-panel);
    color: var(--text-muted);
    font-size: var(--text-sm);
    font-weight: 600;
  }
  span {
    flex: 1;
    padding: 3px 10px;
  }
  .scroll {
    flex-basis: auto;
    background: var(--bg);
  }
  .scroll :global(.cm-mergeViewEditor + .cm-mergeViewEditor) {
    border-left: 1px solid var(--border);
  }
</style>
