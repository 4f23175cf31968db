<script lang="ts">
  import { ScrollText } from 'lucide';
  import { untrack } from 'svelte';
  import { livePrompt } from '../api/debug';
  import type { LivePrompt } from '../api/types';
  import { appearance, describe, latest, layout, remembered, say, t, workspace } from '../app';
  import { chat } from '../chat';
  import { draft } from '../chat/draft.svelte';
  import { editor } from '../editor';
  import { Banner, Bar, EmptyState, Picker } from '../kit';
  import Findings from './Findings.svelte';
  import RequestView from './RequestView.svelte';

  const isLaterTurn = remembered('prompt.laterTurn', false);
  let prompt = $state.raw<LivePrompt | null>(null);
  let obstacle = $state<string | null>(null);
  /** Another of the step's requests, until the cursor moves. */
  let picked = $state<number | null>(null);

  const place = $derived(`${editor.file}:${editor.cursor.line}`);
  const shown = $derived(picked ?? prompt?.shown ?? 0);
  const request = $derived(prompt?.requests[shown]);

  const refresh = latest(async () => {
    const { file, cursor } = editor;
    const { message, params } = draft;
    try {
      const next = await livePrompt({
        file,
        offset: cursor.offset,
        mode: workspace.mode,
        message,
        params,
        isLaterTurn: isLaterTurn.value,
      });
      // A half-typed name is an obstacle too, so a new one is shown only at a pause.
      if (next.obstacle && !obstacle && prompt && workspace.settled !== workspace.revision) return;
      obstacle = next.obstacle && say(next.obstacle);
      // While a tag is half typed, the last good request stays in view.
      if (next.requests.length > 0 || next.step !== prompt?.step || next.mode !== prompt.mode) prompt = next;
    } catch (error) {
      obstacle = describe(error);
    }
  });

  $effect(() => {
    void [place, workspace.revision, workspace.mode, draft.message, draft.params, isLaterTurn.value];
    void [workspace.settled, chat.runId, chat.busy, appearance.lang];
    if (layout.isVisible('prompt')) untrack(() => void refresh());
  });

  $effect(() => {
    void place;
    picked = null;
  });

  const requestItems = () =>
    (prompt?.requests ?? []).map(({ title }, index) => ({
      label: say(title),
      checked: index === shown,
      run: () => (picked = index),
    }));

  const turnName = (isLater: boolean) => (isLater ? t('后续一轮', 'A later turn') : t('第一轮', 'First turn'));
  const turnItems = () =>
    [false, true].map((isLater) => ({
      label: turnName(isLater),
      hint: isLater
        ? t('带上当前运行的历史；没有运行时用空位', 'After the current run’s turns, or after one with holes')
        : t('新对话的第一条消息', 'The first message of a new chat'),
      checked: isLater === isLaterTurn.value,
      run: () => (isLaterTurn.value = isLater),
    }));
</script>

<Bar>
  {#if request}<Picker label={say(request.title)} items={requestItems} data-testid="request" />{/if}
  <span class="grow"></span>
  <Picker label={turnName(isLaterTurn.value)} items={turnItems} data-testid="live-turn" />
</Bar>
{#if request && prompt}
  {#if obstacle}<Banner tone="warning" data-testid="obstacle">{obstacle}</Banner>{/if}
  <div class="fill" style:opacity={obstacle ? 0.55 : undefined}>
    {#key `${prompt.mode} ${request.title.en}`}
      <RequestView {request} live>
        {#if prompt.borrows}
          <p class="muted">
            {t(
              '模型和接口的回答取自当前运行。',
              'What the model and endpoints answered is taken from the current run.',
            )}
          </p>
        {/if}
        <Findings findings={prompt.findings} live />
      </RequestView>
    {/key}
  </div>
{:else if obstacle}
  <EmptyState
    icon={ScrollText}
    title={t('没有可显示的请求', 'No request to show')}
    hint={obstacle}
    data-testid="obstacle"
  />
{/if}

<style>
  p {
    margin: 0;
    padding: 4px 12px 0;
    font-size: var(--text-sm);
  }
</style>
