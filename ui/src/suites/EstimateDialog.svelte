<script lang="ts">
  import type { LiveEstimate } from '../api/types';
  import { say, t } from '../app';
  import { Banner, Button, Dialog, KeyValue } from '../kit';

  interface Props {
    estimate: LiveEstimate;
    resume: boolean;
    close: (confirmed?: boolean) => unknown;
  }

  const { estimate, resume, close }: Props = $props();
  const about = (count: number) => (count > 0 ? `≈ ${count.toLocaleString()}` : '0');
</script>

<Dialog title={t('这次运行会发出真实调用', 'This run makes live calls')} onclose={() => close()} data-testid="estimate">
  <KeyValue
    rows={[
      [t('模型调用', 'Model calls'), about(estimate.modelCalls)],
      [t('模型的输入 token', 'Their prompt tokens'), about(estimate.promptTokens)],
      [t('评审调用', 'Judge calls'), about(estimate.judgeCalls)],
      [t('评审的输入 token', 'The judge’s prompt tokens'), about(estimate.judgeTokens)],
      [t('接口和命令', 'Endpoints and commands'), about(estimate.endpointCalls)],
    ]}
  />
  <p class="muted">
    {t(
      '按模拟数据演练估计。模型若调用更多工具，次数会更多。',
      'Estimated by a rehearsal on stand-ins. A model that calls more tools makes more.',
    )}
    {#if resume}{t(
        '这是全部用例的数字；已有结果的不会重跑，只缺评分的只重新评审。',
        'These figures are for all cases; those with a result are skipped, and a lost verdict costs only its own call.',
      )}{/if}
  </p>
  {#each estimate.cautions as caution, index (index)}<Banner tone="warning">{say(caution)}</Banner>{/each}
  {#if estimate.endpointCalls > 0}
    <Banner tone="warning">
      {t('真实接口会产生真实的订单和记录。', 'Real endpoints create real orders and records.')}
    </Banner>
  {/if}
  {#snippet footer()}
    <Button onclick={() => close()}>{t('取消', 'Cancel')}</Button>
    <Button variant="primary" data-testid="confirm-live" onclick={() => close(true)}>{t('运行', 'Run')}</Button>
  {/snippet}
</Dialog>
