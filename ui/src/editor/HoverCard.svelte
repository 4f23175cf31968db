<script lang="ts">
  import type { HoverHelp } from '../api/types';
  import { say } from '../app';

  const { hover }: { hover: HoverHelp } = $props();
</script>

<div class="card" data-testid="hover">
  <strong class="mono">{hover.title}</strong>
  {#if say(hover.text)}<p>{say(hover.text)}</p>{/if}
  {#if hover.facts.length > 0}
    <dl>
      {#each hover.facts as [name, value], index (index)}
        <dt class="muted">{say(name)}</dt>
        <dd>{say(value)}</dd>
      {/each}
    </dl>
  {/if}
  {#if hover.code}<pre>{hover.code.text}</pre>{/if}
</div>

<style>
  .card {
    display: grid;
    gap: 4px;
    padding: 7px 10px 8px;
    overflow-wrap: anywhere;
  }
  .card * {
    margin: 0;
    white-space: pre-wrap;
  }
  dl {
    display: grid;
    grid-template-columns: max-content 1fr;
    gap: 1px 12px;
    font-size: var(--text-sm);
  }
  pre {
    padding: 5px 8px;
    border-radius: var(--radius);
    background: var(--bg-sunken);
  }
</style>
