<script lang="ts">
  import type { LiveEstimate } from '../api/types';
  import { say, t } from '../app';
  import { Banner, Button, Dialog, KeyValue } from '../kit';

  interface Props {
    estimate: LiveEstimate;
    close: (confirmed?: boolean) => unknown;
  }

  const { estimate, close }: Props = $props();
  const rows = $derived.by(() => {
    const counts: [string, number][] = [
      [t('模型调用', 'Model calls'), estimate.modelCalls],
      [t('评审调用', 'Judge calls'), estimate.judgeCalls],
      [t('接口和命令', 'Endpoints and commands'), estimate.endpointCalls],
      [t('输入 token', 'Prompt tokens'), estimate.promptTokens + estimate.judgeTokens],
      [t('输出 token', 'Tokens of answers'), estimate.completionTokens],
      [t('费用', 'Cost'), estimate.cost ?? 0],
      [t('已付费，不再调用', 'Paid for, and not asked again'), estimate.keptAnswers],
    ];
    const about = (count: number) => `≈ ${count.toLocaleString(undefined, { maximumSignificantDigits: 3 })}`;
    return counts.filter(([, count]) => count > 0).map(([label, count]): [string, string] => [label, about(count)]);
  });
</script>

<Dialog title={t('这次运行会发出真实调用', 'This run makes live calls')} onclose={() => close()} data-testid="estimate">
  <KeyValue {rows} />
  <p class="muted">
    {t(
      '按组装好的请求估计。模型若调用更多工具，次数会更多。',
      'Estimated from the assembled requests. A model that calls more tools makes more.',
    )}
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
