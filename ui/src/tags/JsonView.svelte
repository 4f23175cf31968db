<script lang="ts">
  import { Braces, Copy } from 'lucide';
  import { readJson } from '../api/tags';
  import type { JsonNoteKind, JsonReport, Span } from '../api/types';
  import { copyText, latest, say, t, workspace } from '../app';
  import { Badge, Bar, Button, EmptyState, Select, type Tone } from '../kit';
  import { reply } from './reply.svelte';

  const { onshow }: { onshow: (span: Span | null) => unknown } = $props();
  let shape = $state<string | null>(null);
  let report = $state.raw<JsonReport>();

  const read = latest(async () => {
    report = await readJson(reply.text, shape);
    onshow(report.span);
  });
  $effect(() => {
    void [reply.text, shape, workspace.revision];
    void read();
  });

  const kinds: Record<JsonNoteKind, [string, Tone]> = $derived({
    stripped: [t('去掉', 'Stripped'), 'neutral'],
    repaired: [t('修复', 'Repaired'), 'warning'],
    defaulted: [t('默认值', 'Defaulted'), 'accent'],
    rejected: [t('拒绝', 'Rejected'), 'danger'],
  });
</script>

{#if report}
  {const { json, notes } = $derived(report)}
  <Bar>
    <Select
      options={[
        { value: null, label: t('不套用结构', 'No shape') },
        ...report.shapes.map((value) => ({ value, label: value })),
      ]}
      aria-label={t('声明的结构', 'Declared shape')}
      bind:value={shape}
    />
    {#if report.degraded}<Badge tone="danger">{t('已降级', 'Degraded')}</Badge>{/if}
    <span class="grow"></span>
    <Button icon={Copy} title={t('复制 JSON', 'Copy the JSON')} disabled={!json} onclick={() => copyText(json ?? '')} />
  </Bar>
  {#if json === null}
    <EmptyState icon={Braces} title={notes.map((note) => say(note.message)).join('')} />
  {:else}
    <div class="scroll" data-testid="json-view">
      {#each notes as note, index (index)}
        <div class="note">
          <Badge tone={kinds[note.kind][1]}>{kinds[note.kind][0]}</Badge>
          <span>
            {#if note.path}<span class="mono path">{note.path}</span>{/if}{say(note.message)}
          </span>
        </div>
      {/each}
      <pre class="mono">{json}</pre>
    </div>
  {/if}
{/if}

<style>
  .note {
    display: flex;
    align-items: baseline;
    gap: 8px;
    padding: 4px 10px 0;
  }

  .path {
    margin-right: 8px;
    color: var(--purple);
  }

  pre {
    margin: 8px 10px;
    white-space: pre-wrap;
    overflow-wrap: anywhere;
    -webkit-user-select: text;
    user-select: text;
  }
</style>
