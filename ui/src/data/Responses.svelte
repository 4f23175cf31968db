<script lang="ts">
  import { FileText } from 'lucide';
  import { fixedResponses } from '../api/data';
  import type { Need } from '../api/types';
  import { describe, t } from '../app';
  import Code from '../debug/Code.svelte';
  import { editor } from '../editor';
  import { Banner, Button } from '../kit';

  const { need }: { need: Need } = $props();
</script>

{#await fixedResponses(need.name) then responses}
  {#each responses as { values, file, text }, index (index)}
    <article data-testid="fixed-response">
      <div class="row">
        <span class="grow muted">
          {values.map(([name, value]) => `${name} = ${value}`).join(', ') || t('不限参数', 'No values are named')}
        </span>
        {#if file}<Button small variant="ghost" icon={FileText} onclick={() => editor.open(file)}>{file}</Button>{/if}
      </div>
      {#if text}<Code {text} syntax={/^\s*[[{]/.test(text) ? 'json' : null} />{/if}
    </article>
  {/each}
{:catch error}
  <Banner tone="danger">{describe(error)}</Banner>
{/await}

<style>
  article {
    margin: 0 16px 10px;
    padding: 6px 10px 8px;
    border: 1px solid var(--border);
    border-radius: 7px;
    font-size: var(--text-sm);
    overflow-wrap: anywhere;
  }
</style>
