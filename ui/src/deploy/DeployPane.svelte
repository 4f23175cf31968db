<script lang="ts">
  import { Rocket } from 'lucide';
  import { checkDeployment } from '../api/deploy';
  import type { DeployReport } from '../api/types';
  import { latest, layout, say, t, workspace } from '../app';
  import { Banner, EmptyState, Section } from '../kit';
  import PageSteps from './PageSteps.svelte';
  import ProblemKind from './ProblemKind.svelte';

  let report = $state.raw<DeployReport | null>(null);
  const isClosed = $state<Record<string, boolean>>({ cosmetic: true });

  const refresh = latest(async () => {
    report = workspace.current ? await checkDeployment() : null;
  });

  $effect(() => {
    void workspace.settled;
    if (layout.isVisible('deploy')) refresh();
  });
</script>

{#if report && (report.groups.length > 0 || workspace.current?.modes.length)}
  <Banner tone={report.verdict.isSafe ? 'success' : 'danger'} data-testid="verdict" data-safe={report.verdict.isSafe}>
    <strong>{say(report.verdict.headline)}</strong>
    {#each report.verdict.assumptions as assumption, index (index)}<div>{say(assumption)}</div>{/each}
  </Banner>
  <div class="scroll" data-testid="deploy">
    <Banner tone="warning">{say(report.verdict.keyNotice)}</Banner>
    {#each report.groups as { consequence, label, count, kinds } (consequence)}
      <Section
        title={t(`${say(label)}（${count}）`, `${say(label)} (${count})`)}
        bind:open={() => !isClosed[consequence], (open) => (isClosed[consequence] = !open)}
        data-consequence={consequence}
      >
        {#each kinds as kind (kind.rule)}<ProblemKind {kind} {consequence} />{/each}
      </Section>
    {/each}
    {#if report.pages.length > 0}
      <Section title={t('线上页面的请求方式', 'What your page sends')}>
        {#each report.pages as page, index (index)}<PageSteps {page} />{/each}
      </Section>
    {/if}
  </div>
{:else if report}
  <EmptyState
    icon={Rocket}
    title={t('没有可以检查的模式', 'No mode to check')}
    hint={t('打开或新建一个模式文件。', 'Open a mode file, or start a new one.')}
  />
{/if}
