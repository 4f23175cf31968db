<!-- The cases in which one metric changed, and both sides of the chosen one. -->
<script lang="ts">
  import { ArrowDown, ArrowUp } from 'lucide';
  import { caseAttempts } from '../api/suites';
  import type { AbMetric } from '../api/types';
  import { say, t } from '../app';
  import { Bar, EmptyState, Icon, Split, Tabs, VirtualList } from '../kit';
  import AttemptView from './AttemptView.svelte';
  import { shortName } from './words';

  const { batch, metric, labels }: { batch: number; metric: AbMetric; labels: string[] } = $props();

  const gained = $derived(metric.changes.filter((change) => change.gained));
  const lost = $derived(metric.changes.filter((change) => !change.gained).reverse());
  let group = $derived<'gained' | 'lost'>(lost.length > gained.length ? 'lost' : 'gained');
  const changes = $derived(group === 'gained' ? gained : lost);
  let selected = $derived<number | null>(changes.length > 0 ? 0 : null);
  const chosen = $derived(changes[selected ?? -1]);
  const hasDirection = $derived(metric.moreIsBetter !== null);
  const color = $derived(hasDirection ? `var(--${group === 'gained' ? 'success' : 'danger'})` : undefined);
  const isUp = $derived((group === 'gained') === (metric.moreIsBetter ?? true));
</script>

<Bar>
  <strong>{say(metric.title)}</strong>
  <Tabs
    segmented
    bind:value={group}
    data-testid="ab-groups"
    items={[
      {
        id: 'gained',
        label: hasDirection ? t('B 更好', 'Better in B') : t('B 更高', 'Higher in B'),
        badge: `${gained.length}`,
      },
      {
        id: 'lost',
        label: hasDirection ? t('B 更差', 'Worse in B') : t('B 更低', 'Lower in B'),
        badge: `${lost.length}`,
      },
    ]}
  />
</Bar>
{#if chosen}
  <Split id="ab.cases" initial={280} min={140}>
    {#snippet first()}
      <VirtualList items={changes} bind:selected aria-label={t('有变化的用例', 'Changed cases')} data-testid="ab-cases">
        {#snippet row(change)}
          <div class="row grow change" title={change.case}>
            <Icon icon={isUp ? ArrowUp : ArrowDown} size={13} {color} />
            <span class="grow ellipsis">{change.message}</span>
            <small class="muted">{change.a} → {change.b}</small>
          </div>
        {/snippet}
      </VirtualList>
    {/snippet}
    {#snippet second()}
      <div class="scroll" data-testid="ab-sides">
        {#await caseAttempts(batch, chosen.order) then attempts}
          <p>{attempts[0]?.message} <small class="muted">{shortName(chosen.case)}</small></p>
          <div class="sides">
            {#each labels as label, side (side)}
              <section data-side={side}>
                <h4 class="ellipsis">{side ? 'B' : 'A'} <span class="muted">{label}</span></h4>
                {#each attempts.filter((attempt) => attempt.side === side) as attempt (attempt.repeat)}
                  <AttemptView {attempt} numbered={attempts.length > 2} />
                {/each}
              </section>
            {/each}
          </div>
        {/await}
      </div>
    {/snippet}
  </Split>
{:else}
  <EmptyState title={t('没有这样的用例', 'No such cases')} />
{/if}

<style>
  .change {
    padding: 0 10px;
  }
  small {
    flex: none;
    font-size: 11px;
  }
  p,
  h4 {
    margin: 0;
    padding: 6px 10px 0;
    overflow-wrap: anywhere;
  }
  h4 .muted {
    font-weight: normal;
  }
  .sides {
    display: grid;
    grid-template-columns: repeat(2, minmax(0, 1fr));
  }
  section + section {
    border-left: 1px solid var(--border);
  }
</style>
