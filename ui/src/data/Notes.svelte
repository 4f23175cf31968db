<!-- Where a sheet could have been read another way, each with the ways to say so. -->
<script lang="ts">
  import type { SheetChoices, SheetNote } from '../api/types';
  import { say } from '../app';
  import { Banner, Button } from '../kit';

  const { notes, choose }: { notes: SheetNote[]; choose: (choices: SheetChoices) => unknown } = $props();
</script>

{#if notes.length > 0}
  <div class="notes">
    {#each notes as { code, message, remedies }, index (index)}
      <Banner tone="warning" data-note={code}>
        {say(message)}
        {#snippet actions()}
          {#each remedies as { label, choices } (label.en)}
            <Button small onclick={() => choose(choices)}>{say(label)}</Button>
          {/each}
        {/snippet}
      </Banner>
    {/each}
  </div>
{/if}

<style>
  .notes {
    display: grid;
    flex: none;
    gap: 1px;
    max-height: 170px;
    overflow-y: auto;
  }
</style>
