<script lang="ts">
  import { untrack } from 'svelte';
  import { t } from '../app';
  import { chat } from '../chat';
  import { editor } from '../editor';
  import { Tabs } from '../kit';
  import LivePrompt from './LivePrompt.svelte';
  import SentPrompt from './SentPrompt.svelte';

  let source = $state<'live' | 'sent'>('live');

  // It shows what the user last turned to: the run, or the text.
  $effect(() => {
    void [chat.looks, chat.turns];
    source = chat.runId ? 'sent' : 'live';
  });
  $effect(() => editor.onTextChanged(() => untrack(() => (source = 'live'))));
</script>

{#snippet switcher()}
  <Tabs
    segmented
    items={[
      { id: 'live', label: t('实时', 'Live') },
      { id: 'sent', label: t('已发送', 'Sent') },
    ]}
    bind:value={source}
    data-testid="prompt-source"
  />
{/snippet}

{#if source === 'live'}<LivePrompt {switcher} />{:else}<SentPrompt {switcher} />{/if}
