<!-- What was copied, and how each query's local answer compares with the server's. -->
<script lang="ts">
  import { FileCode } from 'lucide';
  import type { Loc, SnapshotReport, SnapshotVerdict } from '../api/types';
  import { say, t } from '../app';
  import { editor } from '../editor';
  import { Badge, Banner, Button, type Tone } from '../kit';

  const { report, onleave }: { report: SnapshotReport; onleave: () => unknown } = $props();

  const VERDICTS: Record<SnapshotVerdict, { tone: Tone; title: () => string }> = {
    rejected: { tone: 'danger', title: () => t('服务器报错', 'rejected') },
    differs: { tone: 'warning', title: () => t('不一致', 'differs') },
    kept: { tone: 'standIn', title: () => t('已保存服务器的行', 'server’s rows kept') },
    notChecked: { tone: 'neutral', title: () => t('未核对', 'not checked') },
    same: { tone: 'success', title: () => t('一致', 'same') },
  };
  const files = $derived(report.files.join(', '));
  const hasTrouble = $derived(report.checks.some(({ verdict }) => verdict === 'differs' || verdict === 'rejected'));

  function reveal(loc: Loc) {
    onleave();
    return editor.reveal(loc);
  }
</script>

<Banner tone={hasTrouble ? 'warning' : 'success'} data-testid="snapshot-summary">
  {say(report.summary)}
  {t(`已写入 ${files}。`, `Written: ${files}.`)}
</Banner>
<div class="scroll">
  <h3 class="muted">{t('查询', 'Queries')}</h3>
  {#each report.checks as { name, loc, values, verdict, about }, index (index)}
    <article data-query={name} data-verdict={verdict}>
      <div class="row">
        <strong>{name}</strong>
        <span class="grow ellipsis mono muted">
          {Object.entries(values)
            .map(([name, value]) => `@${name} = ${value}`)
            .join(', ')}
        </span>
        <Badge tone={VERDICTS[verdict].tone}>{VERDICTS[verdict].title()}</Badge>
        <Button small icon={FileCode} title={t('源码', 'Source')} onclick={() => reveal(loc)} />
      </div>
      {#each about as sentence, index (index)}<p class="muted">{say(sentence)}</p>{/each}
    </article>
  {/each}
  <h3 class="muted">{t('数据表', 'Tables')}</h3>
  {#each report.tables as { name, rows, isCut, notes } (name)}
    <article data-table={name}>
      <div class="row">
        <strong>{name}</strong>
        <span class="grow muted">{t(`${rows} 行`, rows === 1 ? '1 row' : `${rows} rows`)}</span>
        {#if isCut}<Badge tone="warning">{t('截断', 'cut')}</Badge>{/if}
      </div>
      {#each notes as note, index (index)}<p class="muted">{say(note)}</p>{/each}
    </article>
  {/each}
</div>

<style>
  h3 {
    margin: 14px 18px 4px;
    font-size: var(--text-sm);
    font-weight: 600;
  }
  article {
    margin: 0 18px;
    padding: 5px 0;
    border-top: 1px solid var(--border);
  }
  .row {
    min-height: 22px;
  }
  strong {
    font-weight: 600;
  }
  p {
    margin: 0;
    font-size: var(--text-sm);
    overflow-wrap: anywhere;
  }
</style>
