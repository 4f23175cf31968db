<script lang="ts">
  import { Plus } from 'lucide';
  import type { Snippet } from 'svelte';
  import { t } from '../app';
  import { Button } from '../kit';

  interface Props {
    rows: { name: string; detail: string }[];
    /** Null while a new one is being added. */
    selected: string | null;
    addLabel: string;
    onselect: (name: string | null) => unknown;
    children: Snippet;
  }

  const { rows, selected, addLabel, onselect, children }: Props = $props();
</script>

<div class="page">
  <nav>
    <div class="scroll">
      {#each rows as { name, detail } (name)}
        <button aria-current={name === selected} onclick={() => onselect(name)}>
          <div class="ellipsis">{name}</div>
          <div class="ellipsis muted detail">{detail}</div>
        </button>
      {/each}
      {#if selected === null}<button aria-current="true" class="muted">{t('未命名', 'Unnamed')}</button>{/if}
    </div>
    <Button icon={Plus} disabled={selected === null} onclick={() => onselect(null)} data-testid="settings-add">
      {addLabel}
    </Button>
  </nav>
  {@render children()}
</div>

<style>
  .page {
    display: flex;
    flex: 1;
    min-height: 0;
  }
  nav {
    display: flex;
    flex: 0 0 200px;
    flex-direction: column;
    gap: 8px;
    min-width: 0;
    padding: 10px 8px;
    border-right: 1px solid var(--border);
    background: var(--bg-panel);
  }
  .scroll button {
    width: 100%;
    padding: 5px 10px;
    border-radius: var(--radius);
  }
  .scroll button:hover {
    background: var(--bg-hover);
  }
  .scroll button[aria-current='true'] {
    background: var(--bg-selected);
  }
  .detail {
    font-size: var(--text-sm);
  }
</style>
