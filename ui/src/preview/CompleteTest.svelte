<script lang="ts">
  import type { CompleteReport } from '../api/types';
  import { say, t } from '../app';
  import { editor } from '../editor';
  import { Badge, Bar, Checkbox, Split } from '../kit';
  import ReplyPicker from '../tags/ReplyPicker.svelte';
  import ReplyText from '../tags/ReplyText.svelte';

  let { report, streamed = $bindable() }: { report: CompleteReport; streamed: boolean | null } = $props();
  const truth = (holds: boolean | null) =>
    holds === null ? t('未知', 'unknown') : holds ? t('真', 'true') : t('假', 'false');
</script>

<Bar>
  <ReplyPicker />
  <span class="grow"></span>
  <Checkbox bind:checked={() => streamed ?? report.streamed, (value) => (streamed = value)}>
    {t('来自流式步骤', 'From a streamed step')}
  </Checkbox>
</Bar>
<Split id="preview.test" direction="column" initial={64} min={40}>
  {#snippet first()}<ReplyText />{/snippet}
  {#snippet second()}
    <div class="scroll" data-testid="complete-test">
      {#each report.profiles as { profile, reason } (profile)}
        <p class="line" data-profile={profile}>
          <Badge tone={reason ? 'warning' : 'success'}>{reason ? t('不显示', 'Not shown') : t('显示', 'Shown')}</Badge>
          <span><strong>{profile}</strong> {reason ? say(reason) : ''}</span>
        </p>
      {/each}
      {#each report.parts as part, index (index)}
        <button class="line part" style:padding-left="{10 + part.depth * 14}px" onclick={() => editor.reveal(part.loc)}>
          <Badge tone={part.holds ? 'success' : 'danger'}>{truth(part.holds)}</Badge>
          <span class="mono">{part.text}</span>
        </button>
      {:else}
        {#if !report.hasTest}<p class="line muted">{t('没有 test 条件。', 'There is no test.')}</p>{/if}
      {/each}
    </div>
  {/snippet}
</Split>

<style>
  .line {
    display: flex;
    align-items: baseline;
    gap: 8px;
    width: 100%;
    margin: 0;
    padding: 3px 10px;
    text-align: left;
    overflow-wrap: anywhere;
  }

  .part:hover {
    background: var(--bg-hover);
  }

  p + .part {
    margin-top: 3px;
    padding-top: 6px;
    border-top: 1px solid var(--border);
  }
</style>
