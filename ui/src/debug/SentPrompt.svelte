<script lang="ts">
  import { ScrollText } from 'lucide';
  import { type Snippet, untrack } from 'svelte';
  import { eventRequest } from '../api/debug';
  import { latest, layout, say, t, workspace } from '../app';
  import { chat } from '../chat';
  import { Bar, EmptyState, Picker } from '../kit';
  import RequestView from './RequestView.svelte';

  const { switcher }: { switcher: Snippet } = $props();
  let found = $state.raw<Awaited<ReturnType<typeof eventRequest>>>([null, []]);
  const [request, choices] = $derived(found);

  const refresh = latest(async () => {
    found = chat.selected === null ? [null, []] : await eventRequest(chat.selected);
  });

  $effect(() => {
    void [chat.selected, chat.eventsRevision, workspace.revision];
    if (layout.isVisible('prompt')) untrack(() => void refresh());
  });

  const items = () =>
    choices.map(({ event, title }) => ({
      label: say(title),
      checked: event === request?.event,
      run: () => chat.select(event),
    }));
</script>

<Bar>
  {@render switcher()}
  {#if choices.length > 0}
    <Picker
      label={request ? say(request.title) : t('本轮的请求', 'This turn’s requests')}
      {items}
      data-testid="request"
    />
  {/if}
  <span class="grow"></span>
  {#if chat.selectedTurn}<small class="muted">
      {t(`第 ${chat.selectedTurn} 轮`, `Turn ${chat.selectedTurn}`)}
    </small>{/if}
</Bar>
{#if request}
  {#key `${chat.runId} ${request.event}`}<RequestView {request} live={false} />{/key}
{:else if chat.runId}
  <EmptyState
    icon={ScrollText}
    title={t('这里还没有发给模型的请求', 'No request to the model here')}
    hint={chat.busy
      ? t('请求组装好后会显示在这里。', 'It appears here once it is assembled.')
      : t('在时间线里选一个模型调用。', 'Select a model call in the timeline.')}
  />
{:else}
  <EmptyState
    icon={ScrollText}
    title={t('还没有发送过消息', 'Nothing has been sent yet')}
    hint={t(
      '运行之后，这里会标出每一段文字的来源。',
      'After a run, this shows where each piece of its requests came from.',
    )}
  />
{/if}

<style>
  small {
    flex: none;
  }
</style>
