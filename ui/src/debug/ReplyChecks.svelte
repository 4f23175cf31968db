<!-- The workspace's checks on a reply, in brief. Tags has them in full. -->
<script lang="ts">
  import { checkReply, readReply } from '../api/tags';
  import type { ReplySource } from '../api/types';
  import { layout, say, t, workspace } from '../app';
  import { chat } from '../chat';
  import { Button, Section } from '../kit';
  import Finding from '../tags/Finding.svelte';
  import { reply } from '../tags/reply.svelte';

  const { event }: { event: number } = $props();
  const source: ReplySource = $derived({ kind: 'event', id: event });

  const report = $derived.by(async () => {
    void workspace.settled;
    const run = chat.runId;
    return checkReply((await readReply(run, source)).text, null, run);
  });

  function showAll() {
    reply.source = source;
    reply.view = 'checks';
    layout.show('tags');
  }
</script>

{#await report then { results }}
  {const failed = $derived(results.filter(({ status }) => status === 'failed'))}
  {const passed = $derived(results.filter(({ status }) => status === 'passed').length)}
  {#if results.length > 0}
    <Section
      title={t(`检查：通过 ${passed} / ${results.length} 项`, `Checks: ${passed} of ${results.length} pass`)}
      open={failed.length > 0}
      data-section="checks"
    >
      {#snippet actions()}<Button small variant="ghost" onclick={showAll}>{t('详情', 'Details')}</Button>{/snippet}
      {#each failed.length > 0 ? failed : results as { status, title }, index (index)}
        <Finding {status} onclick={showAll}>{say(title)}</Finding>
      {/each}
    </Section>
  {/if}
{/await}
