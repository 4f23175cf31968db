<script lang="ts">
  import type { SuiteProgress } from '../api/types';
  import { ActionButton, t } from '../app';

  const { progress }: { progress: SuiteProgress } = $props();
</script>

<span class="row" data-testid="test-progress">
  <span
    class="track"
    role="progressbar"
    aria-label={t('测试进度', 'Test progress')}
    aria-valuenow={progress.done}
    aria-valuemax={progress.total}
  >
    <span style:width="{(100 * progress.done) / progress.total}%"></span>
  </span>
  <span class="muted count">{progress.done} / {progress.total}</span>
  <ActionButton id="tests.stop" label={t('停止', 'Stop')} small />
</span>

<style>
  .track {
    width: 140px;
    height: 6px;
    overflow: hidden;
    border-radius: 3px;
    background: var(--border);
  }
  .track span {
    display: block;
    height: 100%;
    background: var(--accent);
  }
  .count {
    font-variant-numeric: tabular-nums;
    white-space: nowrap;
  }
</style>
