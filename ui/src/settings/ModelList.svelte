<script lang="ts">
  import { t } from '../app';

  let { models, model = $bindable() }: { models: string[]; model: string } = $props();

  // Typing in the model's box narrows the list; a full name shows all of it again.
  const shown = $derived(
    models.includes(model) ? models : models.filter((name) => name.toLowerCase().includes(model.trim().toLowerCase())),
  );
</script>

{#if models.length}
  <div class="control" role="group" aria-label={t('可用的模型', 'Available models')} data-testid="connection-models">
    {#each shown.length ? shown : models as name (name)}
      <button class="mono ellipsis" aria-pressed={name === model} onclick={() => (model = name)}>{name}</button>
    {/each}
  </div>
{/if}

<style>
  div {
    grid-column: 1 / -1;
    max-height: 122px;
    padding: 2px;
    overflow: auto;
  }
  button {
    display: block;
    width: 100%;
    height: 22px;
    padding: 0 6px;
    border-radius: var(--radius);
  }
  button:hover {
    background: var(--bg-hover);
  }
  button[aria-pressed='true'] {
    background: var(--bg-selected);
  }
</style>
