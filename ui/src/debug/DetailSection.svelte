<script lang="ts" module>
  import { SvelteMap } from 'svelte/reactivity';

  /** A section that the user opens or closes stays so from event to event. */
  const chosen = new SvelteMap<string, boolean>();
</script>

<script lang="ts">
  import { CircleCheck, CircleHelp, CircleX, Copy } from 'lucide';
  import type { DetailSection } from '../api/types';
  import { copyText, say, t } from '../app';
  import { chat } from '../chat';
  import { Button, Icon, KeyValue, Section } from '../kit';
  import Code from './Code.svelte';
  import Pieces from './Pieces.svelte';
  import RowsGrid from './RowsGrid.svelte';
  import ValueRow from './ValueRow.svelte';

  const { section, event }: { section: DetailSection; event: number } = $props();
  const { id, body } = $derived(section);
  const text = $derived(
    body.kind === 'text' ? body.text : body.kind === 'pieces' ? body.pieces.map((p) => p.text).join('') : null,
  );

  const markOf = (holds: boolean | null) =>
    holds === null
      ? { icon: CircleHelp, color: 'var(--text-faint)' }
      : { icon: holds ? CircleCheck : CircleX, color: holds ? 'var(--success)' : 'var(--danger)' };

  function follow(link?: number | null) {
    if (link != null) chat.select(link);
  }
</script>

<Section
  title={say(section.title)}
  bind:open={() => chosen.get(id) ?? section.open, (open) => chosen.set(id, open)}
  data-section={id}
>
  {#snippet actions()}
    {#if text !== null}
      <Button
        small
        icon={Copy}
        title={id === 'curl' ? t('复制为 curl', 'Copy as curl') : t('复制', 'Copy')}
        onclick={() => copyText(text)}
      />
    {/if}
  {/snippet}
  {#if body.kind === 'facts'}
    <KeyValue rows={body.facts.map(([label, fact]) => [say(label), say(fact)])} style="padding: 0 10px 6px 22px" />
  {:else if body.kind === 'text'}
    <div class="inset"><Code text={body.text} syntax={body.syntax} /></div>
  {:else if body.kind === 'pieces'}
    <div class="inset"><Pieces pieces={body.pieces} /></div>
  {:else if body.kind === 'rows'}
    <RowsGrid rows={body.rows} onactivate={(index) => follow(body.links[index])} />
  {:else if body.kind === 'placeholders'}
    <div class="inset values">
      {#each body.placeholders as { name, value, origin, overrode, loc }, index (index)}
        <ValueRow {event} {name} {value} {loc}>
          {say(origin)}
          {#each overrode as [source, weaker], at (at)}
            <div>{t('覆盖了', 'overrode')} <s class="mono">{weaker}</s> · {say(source)}</div>
          {/each}
        </ValueRow>
      {/each}
    </div>
  {:else if body.kind === 'verdicts'}
    <div class="inset values">
      {#each body.verdicts as { name, label, value, state, reason, loc }, index (index)}
        <ValueRow {event} {name} {value} {loc}>
          <span class="row" data-verdict={state}>
            <Icon {...markOf(state === 'unchecked' ? null : state === 'valid')} size={13} />{label} · {say(reason)}
          </span>
        </ValueRow>
      {/each}
    </div>
  {:else}
    <div class="inset">
      {#each body.verdict.parts as part, index (index)}
        <div class="row mono" style:padding-left="{part.depth * 16}px">
          <Icon {...markOf(part.holds)} size={13} />{part.text}
        </div>
      {/each}
    </div>
  {/if}
</Section>

<style>
  .inset {
    padding: 0 10px 6px 22px;
  }
  .values {
    display: grid;
    grid-template-columns: fit-content(30%) fit-content(40%) auto minmax(0, 1fr);
    align-items: center;
    gap: 0 8px;
    font-size: var(--text-sm);
    overflow-wrap: anywhere;
  }
</style>
