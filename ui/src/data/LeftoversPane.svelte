<!-- What of a script is in no table: the statements that failed, and those that were passed over. -->
<script lang="ts">
  import { FileText } from 'lucide';
  import type { Leftovers } from '../api/types';
  import { say, t } from '../app';
  import { editor } from '../editor';
  import { Banner, Button, DataGrid } from '../kit';

  const { leftovers }: { leftovers: Leftovers } = $props();
  const { file, faults, passedOver } = $derived(leftovers);
</script>

<div class="row source">
  <Button small variant="ghost" icon={FileText} onclick={() => editor.open(file)}>
    {t('打开文件', 'Open the file')}
  </Button>
</div>
<div class="faults" data-testid="script-faults">
  {#each faults as fault, index (index)}<Banner tone="danger">{say(fault)}</Banner>{/each}
</div>
{#if passedOver.length > 0}
  <div class="fill passed" data-testid="passed-over">
    <DataGrid
      columns={[t('跳过的语句', 'Passed over'), t('条数', 'Count'), t('首次出现的行', 'First on line')]}
      rows={passedOver.map(({ what, count, line }) => [what, count, line])}
    />
  </div>
{/if}

<style>
  .source {
    flex: none;
    padding: 0 9px 6px;
  }
  .faults {
    display: grid;
    flex: none;
    gap: 1px;
    max-height: 45%;
    overflow-y: auto;
  }
  .passed {
    border-top: 1px solid var(--border);
  }
</style>
