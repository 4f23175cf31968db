<script lang="ts">
  import { colourCode } from '../api/debug';
  import type { Syntax } from '../api/types';
  import { t } from '../app';
  import { Button } from '../kit';

  const { text, syntax }: { text: string; syntax: Syntax | null } = $props();
  const FOLDED_LENGTH = 6000;
  let isUnfolded = $state(false);
  const shown = $derived(isUnfolded ? text : text.slice(0, FOLDED_LENGTH));
  const language = $derived(syntax);
  const coloured = $derived(language && colourCode(shown.toWellFormed(), language));
</script>

<div class="mono code">
  {#await coloured}
    {shown}
  {:then tokens}
    {#each tokens ?? [['plain', shown]] as [kind, part], index (index)}<span class={kind}>{part}</span>{/each}
  {/await}
</div>
{#if shown.length < text.length}
  <Button small onclick={() => (isUnfolded = true)}>
    {t(`显示全部 ${text.length} 个字符`, `Show all ${text.length} characters`)}
  </Button>
{/if}

<style>
  .code {
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
  .comment {
    color: var(--text-faint);
  }
  .key,
  .name {
    color: var(--blue);
  }
  .string {
    color: var(--green);
  }
  .number {
    color: var(--orange);
  }
  .keyword {
    color: var(--purple);
  }
</style>
