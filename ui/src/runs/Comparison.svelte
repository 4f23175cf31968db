<script lang="ts">
  import { CircleCheck } from 'lucide';
  import { untrack } from 'svelte';
  import type { ComparedRun, ComparisonView, EventPair } from '../api/types';
  import { profileName, say, t } from '../app';
  import { EVENT_ICONS } from '../debug/styles';
  import { Badge, Banner, Bar, Checkbox, EmptyState, Icon, Split, VirtualList } from '../kit';
  import PairView from './PairView.svelte';

  const { view, isPlayedAgain }: { view: ComparisonView; isPlayedAgain: boolean } = $props();
  const { left, right, comparison } = $derived(view);
  let showsSame = $state(false);

  const rowIn = ({ rows }: ComparedRun, id: number | null) => (id === null ? undefined : rows[id - (rows[0]?.id ?? 0)]);
  const rowOf = (pair: EventPair) => rowIn(left, pair.left) ?? rowIn(right, pair.right);

  const differing = $derived(comparison.pairs.filter(({ same }) => !same));
  /** What a difference lies within stays too, to say where it is. */
  const pairs = $derived.by(() => {
    let wantedAbove = 0;
    const isShown = ({ same, depth }: EventPair) => {
      if (same && !showsSame && depth >= wantedAbove) return false;
      wantedAbove = depth;
      return true;
    };
    return comparison.pairs.toReversed().filter(isShown).reverse();
  });
  const isRequest = (pair: EventPair) => pair.left !== null && pair.right !== null && rowOf(pair)?.kind === 'model';
  let chosen = $state.raw(untrack(() => differing.findLast(isRequest) ?? differing[0]));

  const names = $derived.by((): [string, string] => {
    if (isPlayedAgain) return [t('原来', 'Original'), t('现在的措辞', "Today's wording")];
    return left.profile === right.profile ? ['A', 'B'] : [profileName(left.profile), profileName(right.profile)];
  });
  const borrowed = $derived(left.borrowed + right.borrowed);
</script>

<div class="fill" data-testid="comparison">
  <Bar>
    <Badge tone="danger">{names[0]}</Badge>
    {#if left.title !== right.title}<span class="ellipsis">{left.title}</span>{/if}
    <Badge tone="success">{names[1]}</Badge>
    <span class="ellipsis">{right.title}</span>
    <span class="grow"></span>
    <span class="muted count">{t(`${differing.length} 个事件不同`, `Events that differ: ${differing.length}`)}</span>
    <Checkbox bind:checked={showsSame}>{t('显示相同的事件', 'Show the same too')}</Checkbox>
  </Bar>
  {#if borrowed > 0}
    <Banner tone="standIn">
      {t(
        `没有调用模型或接口：${borrowed} 个回答借自原来的运行，而那次的请求有所不同。真实的回答可能不一样。`,
        `No model or endpoint was called. Answers borrowed from the original run, whose requests were different: ${borrowed}. Real ones may differ.`,
      )}
    </Banner>
  {/if}
  <Split id="compare" initial={380} min={220}>
    {#snippet first()}
      <VirtualList
        items={pairs}
        aria-label={t('事件', 'Events')}
        bind:selected={() => chosen && pairs.indexOf(chosen), (index) => (chosen = pairs[index ?? -1])}
      >
        {#snippet row(pair)}
          {const event = $derived(rowOf(pair))}
          {#if event}
            <div
              class={['row', 'grow', 'pair', { muted: pair.same }]}
              style:padding-left="{10 + pair.depth * 13}px"
              data-pair={event.kind}
              data-name={event.name}
            >
              <Icon {...EVENT_ICONS[event.kind]} size={13} />
              <span class="ellipsis">
                {say(event.title)}
              </span>
              <small class="grow ellipsis">
                {comparison.differences
                  .filter(({ name }) => pair.causes.includes(name))
                  .map(({ topic }) => say(topic))
                  .join(' · ')}
              </small>
              {#if pair.right === null}
                <Badge tone="danger">{t(`仅 ${names[0]}`, `only ${names[0]}`)}</Badge>
              {:else if pair.left === null}
                <Badge tone="success">{t(`仅 ${names[1]}`, `only ${names[1]}`)}</Badge>
              {:else if !pair.same}
                <Badge tone="warning">{t('不同', 'differs')}</Badge>
              {/if}
            </div>
          {/if}
        {/snippet}
      </VirtualList>
    {/snippet}
    {#snippet second()}
      {#if chosen && !chosen.same}
        {#key chosen}<PairView pair={chosen} {view} {names} {showsSame} />{/key}
      {:else}
        <EmptyState
          icon={CircleCheck}
          title={differing.length > 0
            ? t('这个事件在两次运行里相同', 'This event is the same in both runs')
            : t('两次运行发送和得到的完全相同', 'The two runs sent and got exactly the same')}
        />
      {/if}
    {/snippet}
  </Split>
</div>

<style>
  .pair {
    padding-right: 8px;
    font-size: var(--text-sm);
  }
  small {
    color: var(--text-faint);
    font-size: 11px;
  }
  .count {
    flex: none;
    margin-right: 8px;
    font-size: var(--text-sm);
  }
</style>
