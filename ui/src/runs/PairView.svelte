<script lang="ts">
  import { ListTree } from 'lucide';
  import type { ComparisonView, EventPair } from '../api/types';
  import { say, t } from '../app';
  import { chat } from '../chat';
  import { Button, DiffView, Section } from '../kit';

  interface Props {
    pair: EventPair;
    view: ComparisonView;
    names: [string, string];
    showsSame: boolean;
  }

  const { pair, view, names, showsSame }: Props = $props();
  const isSameAt = (index: number) => index in pair.parts && pair.parts[index]?.left === pair.parts[index]?.right;
  const reasons = $derived(view.comparison.differences.filter(({ name }) => pair.causes.includes(name)));
  const sides = $derived([
    { name: names[0], run: view.left, event: pair.left },
    { name: names[1], run: view.right, event: pair.right },
  ]);
  const isReferenceFirst = $derived(view.left.profile === 'reference');
</script>

<div class="sides heading">
  {#each sides as { name, run, event } (name)}
    <div class="row">
      <strong class="grow">{name}</strong>
      {#if event === null}
        <span class="muted">{t('没有这个事件', 'has no such event')}</span>
      {:else}
        <Button small variant="ghost" icon={ListTree} onclick={() => chat.open(run.id, event)}>
          {t('在时间线里打开', 'Open in the timeline')}
        </Button>
      {/if}
    </div>
  {/each}
</div>
<div class="scroll" data-testid="pair">
  {#each reasons as { name, topic, reference, library } (name)}
    <div class="reason" data-difference={name}>
      <strong>{say(topic)}</strong>
      <div class="sides">
        <div>{say(isReferenceFirst ? reference : library)}</div>
        <div>{say(isReferenceFirst ? library : reference)}</div>
      </div>
    </div>
  {/each}
  {#each pair.parts as part, index (index)}
    {const isSame = $derived(isSameAt(index))}
    {#if !isSame || showsSame}
      <Section
        title={isSame ? `${part.name} · ${t('相同', 'the same')}` : part.name}
        open={!isSame}
        data-part={part.name}
      >
        <DiffView before={part.left ?? ''} after={part.right ?? ''} />
      </Section>
    {:else if !isSameAt(index - 1)}
      <div class="same">{t('⋯ 相同的部分', '⋯ the same')}</div>
    {/if}
  {/each}
</div>

<style>
  .sides {
    display: grid;
    flex: none;
    grid-template-columns: 1fr 1fr;
    font-size: var(--text-sm);
  }
  .sides > div {
    padding: 3px 10px;
  }
  .same {
    padding: 2px 10px;
    color: var(--text-faint);
    font-size: var(--text-sm);
  }
  .heading {
    border-bottom: 1px solid var(--border);
  }
  .reason {
    padding: 4px 0;
    border-bottom: 1px solid var(--border);
    background: var(--bg-panel);
  }
  .reason strong {
    padding: 0 10px;
    font-size: var(--text-sm);
  }
</style>
