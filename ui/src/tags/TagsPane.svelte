<script lang="ts">
  import { checkReply, inspectReply } from '../api/tags';
  import type { ReplyCheckReport, Inspection, Span } from '../api/types';
  import { describe, latest, layout, say, t, workspace } from '../app';
  import { chat } from '../chat';
  import { Banner, Bar, Spinner, Split, Tabs } from '../kit';
  import ChecksView from './ChecksView.svelte';
  import JsonView from './JsonView.svelte';
  import { reply } from './reply.svelte';
  import ReplyPicker from './ReplyPicker.svelte';
  import ReplyText, { type Highlight } from './ReplyText.svelte';
  import RulesView from './RulesView.svelte';
  import TreeView from './TreeView.svelte';

  const SIDE_BY_SIDE = 640;
  let width = $state(0);
  const tab = $derived(reply.view);
  let selector = $state('');
  let checksName = $state<string | null>(null);
  let inspection = $state.raw<Inspection>();
  let report = $state.raw<ReplyCheckReport>();
  let problem = $state<string | null>(null);
  let selected = $state<number | null>(null);
  let shown = $state.raw<Span | null>(null);
  let rules = $state<RulesView>();
  const visible = $derived(layout.isVisible('tags') && workspace.current !== null);
  const direction = $derived(width < SIDE_BY_SIDE ? 'column' : 'row');

  const inspect = latest(async () => {
    // Half a reply has every fault; they wait until it is whole.
    const { text, streaming } = reply;
    try {
      inspection = await inspectReply(text, selector, !streaming);
      report = await checkReply(streaming ? '' : text, checksName, chat.runId);
      problem = null;
    } catch (error) {
      [inspection, problem] = [undefined, describe(error)];
    }
  });
  $effect(() => {
    if (visible) reply.follow();
  });
  $effect(() => {
    void [reply.text, reply.streaming, selector, checksName, chat.runId, chat.busy, workspace.revision];
    if (visible) void inspect();
  });
  $effect(() => {
    void [reply.source, chat.runId];
    [selected, shown] = [null, null];
  });

  const failures = $derived(
    report?.results.flatMap(({ marks }) => marks.filter((mark) => mark.status === 'failed')) ?? [],
  );
  const marked: Highlight[] = $derived([
    ...(inspection?.nodes ?? []).flatMap(({ tags, matched, span }): Highlight[] => [
      ...tags.map((tag): Highlight => ({ span: tag, kind: 'tag' })),
      ...(matched && tab === 'tree' ? [{ span, kind: 'match' } as const] : []),
    ]),
    ...(inspection?.pitfalls ?? []).map(({ span, message }): Highlight => ({
      span,
      kind: 'pitfall',
      title: say(message),
    })),
    ...(tab === 'json' ? [] : failures).map(({ span, message }): Highlight => ({
      span,
      kind: 'failure',
      title: say(message),
    })),
  ]);
  const onshow = (span: Span | null) => (shown = span);

  function onpick(offset: number, click?: MouseEvent) {
    const nodes = inspection?.nodes ?? [];
    const index = nodes.findLastIndex(({ span }) => span.start <= offset && offset < span.end);
    selected = index < 0 ? null : index;
    shown = null;
    if (click && tab === 'rules' && nodes[index]) void rules?.pick(nodes[index].id, click);
  }

  function select(index: number | null) {
    selected = index;
    shown = inspection?.nodes[index ?? -1]?.span ?? null;
  }
</script>

<div class="fill" bind:clientWidth={width} data-testid="tags">
  <Bar>
    <ReplyPicker />
    {#if reply.streaming}<Spinner />{/if}
    <span class="grow"></span>
    <Tabs
      segmented
      items={[
        { id: 'tree', label: t('标签树', 'Tree'), badge: inspection?.pitfalls.length },
        { id: 'checks', label: t('检查', 'Checks'), badge: failures.length },
        { id: 'rules', label: t('规则', 'Rules') },
        { id: 'json', label: 'JSON' },
      ]}
      bind:value={reply.view}
    />
  </Bar>
  {#if problem}<Banner tone="danger">{problem}</Banner>{/if}
  <Split id="tags.{direction}" {direction} initial={direction === 'row' ? Math.round(width * 0.45) : 170} min={60}>
    {#snippet first()}
      <ReplyText highlights={shown ? [...marked, { span: shown, kind: 'selected' }] : marked} {shown} {onpick} />
    {/snippet}
    {#snippet second()}
      {#if tab === 'tree' && inspection}
        <TreeView {inspection} bind:selector bind:selected={() => selected, select} {onshow} />
      {:else if tab === 'checks' && report}
        <ChecksView {report} onchoose={(name) => (checksName = name)} {onshow} />
      {:else if tab === 'json'}
        <JsonView {onshow} />
      {/if}
      <!-- Stays mounted, so that a rule being built survives a look at the other tabs. -->
      <div class="fill" hidden={tab !== 'rules'}>
        <RulesView bind:this={rules} active={visible && tab === 'rules'} {onshow} />
      </div>
    {/snippet}
  </Split>
</div>
