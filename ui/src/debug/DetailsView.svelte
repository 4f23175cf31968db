<script lang="ts">
  import { FileCode, GitFork, Pencil, Pin, Zap } from 'lucide';
  import { untrack } from 'svelte';
  import { eventDetails, keepAsStandIn } from '../api/debug';
  import { undoSettingsChange } from '../api/files';
  import type { EventDetails, Pause } from '../api/types';
  import { latest, layout, say, t, workspace } from '../app';
  import { chat } from '../chat';
  import { answerWords } from '../chat/answers';
  import { editor } from '../editor';
  import { Banner, Bar, Button, Icon, showMenu, toast } from '../kit';
  import { editAt, faultItems, rerunItems } from './changes';
  import ChatTables from './ChatTables.svelte';
  import DetailSection from './DetailSection.svelte';
  import { differences } from './differences.svelte';
  import EventBadges from './EventBadges.svelte';
  import Findings from './Findings.svelte';
  import ReplyChecks from './ReplyChecks.svelte';
  import { EVENT_ICONS } from './styles';

  let details = $state.raw<EventDetails | null>(null);

  const refresh = latest(async () => {
    details = chat.selected === null ? null : await eventDetails(chat.selected);
  });

  $effect(() => {
    void [chat.selected, chat.eventsRevision, workspace.revision];
    if (layout.isVisible('event')) untrack(() => void refresh());
  });

  function pauseWords({ reason, isDone }: Pause) {
    const why = {
      step: t('已暂停', 'Paused'),
      breakpoint: t('在断点处暂停', 'Paused at a breakpoint'),
      finding: t('因警告而暂停', 'Paused on a finding'),
      error: t('因错误而暂停', 'Paused on an error'),
    }[reason];
    return isDone
      ? t(`${why}，这一步已完成。`, `${why}, after this event.`)
      : t(`${why}，这一步尚未执行。`, `${why}, before this event runs.`);
  }

  async function keep(event: number) {
    await keepAsStandIn(event);
    toast(t('已存为模拟数据，只用于同样的请求', 'Kept as a stand-in, for this very request only'), {
      tone: 'success',
      action: { label: t('撤销', 'Undo'), run: undoSettingsChange },
    });
  }

  function keepEndInView(text: HTMLElement) {
    if (chat.stream && chat.follows) text.scrollIntoView({ block: 'end' });
  }
</script>

{#if details}
  {const { row, form, loc } = $derived(details)}
  <Bar>
    <Icon {...EVENT_ICONS[row.kind]} />
    <span class="kind muted">{say(row.label)}</span>
    {#if row.kind !== 'note'}<strong class="ellipsis" data-testid="details-name">{row.name}</strong>{/if}
    <EventBadges {row} />
    <span class="tools">
      {#if form}
        <Button
          small
          variant="ghost"
          icon={Pencil}
          title={answerWords(form.kind).edit}
          data-testid="edit-answer"
          onclick={() => editAt(row.id, { form })}
        >
          {t('修改', 'Edit')}
        </Button>
        <Button
          small
          variant="ghost"
          icon={Zap}
          title={t('注入故障', 'Inject a fault')}
          data-testid="inject"
          onclick={(event) => showMenu(event, faultItems(row.id, form.faults))}
        >
          {t('故障', 'Fault')}
        </Button>
      {/if}
      {#if details.canKeep}
        <Button
          small
          variant="ghost"
          icon={Pin}
          title={t('存为模拟数据', 'Keep as a stand-in')}
          data-testid="keep-answer"
          onclick={() => keep(row.id)}
        >
          {t('保存', 'Keep')}
        </Button>
      {/if}
      <Button
        small
        variant="ghost"
        icon={GitFork}
        title={t('从这里分叉', 'Fork from here')}
        data-testid="fork"
        onclick={(event) => showMenu(event, rerunItems(row.id))}
      >
        {t('分叉', 'Fork')}
      </Button>
      {#if loc}<Button
          small
          variant="ghost"
          icon={FileCode}
          title={t('转到源码', 'Go to the source')}
          onclick={() => editor.reveal(loc)}
        >
          {t('源码', 'Source')}
        </Button>{/if}
    </span>
  </Bar>
  {#key `${chat.runId} ${row.id}`}
    <div class="scroll" data-testid="details" data-event={row.kind}>
      {#if chat.pause?.event === row.id}<p class="paused">
          {pauseWords(chat.pause)}
          {#if !chat.pause.isDone && !form && row.kind !== 'step'}{t(
              '步入（F11）可查看或修改它的请求。',
              'Step into it (F11) to see or change its request.',
            )}{/if}
        </p>{/if}
      {#if details.failure && !row.stopped}<Banner tone="danger" data-testid="failure">
          {say(details.failure)}
        </Banner>{/if}
      <Findings findings={details.findings} part="losses" />
      {#if chat.stream?.event === row.id}
        {#if chat.stream.wait}<Banner tone="warning" data-testid="wait">{say(chat.stream.wait)}</Banner>{/if}
        {#if chat.stream.reasoning}<pre class="muted">{chat.stream.reasoning}</pre>{/if}
        <pre data-testid="stream" {@attach keepEndInView}>{chat.stream.text}</pre>
      {/if}
      {#if details.replyEvent !== null}<ReplyChecks event={details.replyEvent} />{/if}
      {#each details.sections as section (`${section.id} ${section.title.en}`)}
        <DetailSection {section} event={row.id} />
      {/each}
      <Findings findings={details.findings} part="differences" bind:open={differences.areShown} />
      <ChatTables event={row.id} />
    </div>
  {/key}
{/if}

<style>
  .tools {
    display: flex;
    flex-wrap: wrap;
    margin-left: auto;
  }
  .kind {
    flex: none;
    font-size: var(--text-sm);
  }
  .kind::first-letter {
    text-transform: uppercase;
  }
  .paused {
    margin: 0;
    padding: 3px 10px;
    background: var(--warning-soft);
    font-size: var(--text-sm);
  }
  pre {
    margin: 0;
    padding: 6px 10px;
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
</style>
