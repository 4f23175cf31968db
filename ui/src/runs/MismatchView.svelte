<script lang="ts">
  import { FileCode } from 'lucide';
  import type { Mismatch, RequestPlace } from '../api/types';
  import { say, t } from '../app';
  import { editor } from '../editor';
  import { Button, DiffView } from '../kit';

  const { mismatch }: { mismatch: Mismatch } = $props();
  const { kind, message, place, predicted, sent, requests } = $derived(mismatch);

  const MOST_LISTED = 4;
  const where = ({ chat, turn, row }: RequestPlace) =>
    [chat !== null && `AI_ID ${chat}`, t(`第 ${turn} 轮`, `turn ${turn}`), row !== null && `AIM_ID ${row}`]
      .filter(Boolean)
      .join(t('，', ', '));
  const more = $derived(requests.length - MOST_LISTED);
</script>

<article data-testid="mismatch" data-kind={kind}>
  <header class="row">
    <div class="grow">
      <strong>{say(message)}</strong>
      <small>
        {requests.slice(0, MOST_LISTED).map(where).join(' · ')}
        {#if more > 0}· {t(`另有 ${more} 处`, `and ${more} more`)}{/if}
      </small>
    </div>
    {#if place}
      <Button
        small
        variant="ghost"
        icon={FileCode}
        data-testid="mismatch-place"
        onclick={() => editor.reveal(place.loc)}
      >
        {place.loc.file}:{place.line}
      </Button>
    {/if}
  </header>
  {#if predicted !== null || sent !== null}
    <DiffView
      before={sent ?? ''}
      after={predicted ?? ''}
      beforeLabel={t('线上', 'Production')}
      afterLabel={t('文件', 'The file')}
    />
  {/if}
</article>

<style>
  article {
    border-bottom: 1px solid var(--border);
  }
  header {
    padding: 8px 12px;
    user-select: text;
  }
  small {
    display: block;
    color: var(--text-faint);
    font-size: var(--text-sm);
  }
</style>
