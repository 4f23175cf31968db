<script lang="ts">
  import { ScrollText } from 'lucide';
  import { untrack } from 'svelte';
  import { requestOf, requestsAt } from '../api/debug';
  import type { RequestChoice, RequestView as Request } from '../api/types';
  import { latest, layout, say, t, workspace } from '../app';
  import { chat } from '../chat';
  import { Bar, EmptyState, Picker } from '../kit';
  import RequestView from './RequestView.svelte';

  let request = $state.raw<Request | null>(null);
  let choices = $state.raw<RequestChoice[]>([]);
  let shown = '';

  const refresh = latest(async () => {
    const { selected, epoch, eventsRevision } = chat;
    const [event, all] = selected === null ? [null, []] : await requestsAt(selected);
    choices = all;
    // A request that was sent never changes, and may be large.
    const isSent = all.some((choice) => choice.event === event);
    const wanted = `${epoch} ${event} ${workspace.revision} ${isSent || eventsRevision}`;
    if (wanted !== shown) request = event === null ? null : await requestOf(event);
    shown = wanted;
  });

  $effect(() => {
    void [chat.selected, chat.eventsRevision, workspace.revision];
    if (layout.isVisible('event')) untrack(() => void refresh());
  });

  const items = () =>
    choices.map(({ event, title }) => ({
      label: say(title),
      checked: event === request?.event,
      run: () => chat.select(event),
    }));
</script>

<Bar>
  <strong class="muted">{t('已发送', 'Sent')}</strong>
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
{:else}
  <EmptyState
    icon={ScrollText}
    title={t('这里还没有发给模型的请求', 'No request to the model here')}
    hint={chat.busy
      ? t('请求组装好后会显示在这里。', 'It appears here once it is assembled.')
      : t('在时间线里选一个模型调用。', 'Select a model call in the timeline.')}
  />
{/if}

<style>
  strong {
    padding-left: 4px;
    font-size: var(--text-sm);
    font-weight: 600;
  }
  small {
    flex: none;
  }
</style>
