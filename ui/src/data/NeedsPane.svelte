<script lang="ts">
  import { CircleAlert, CircleCheck, type IconNode, ScrollText, TriangleAlert } from 'lucide';
  import type { Need } from '../api/types';
  import { ActionButton, layout, t } from '../app';
  import { Badge, Bar, EmptyState, Icon, Spinner, type Tone, Tree } from '../kit';
  import { DatabaseButton } from '../settings';
  import { fileKey, keyOf, needs, tableKey } from './needs.svelte';
  import { sample } from './sample.svelte';
  import { selection } from './selection';
  import SkipSwitch from './SkipSwitch.svelte';
  import { byKind, KINDS, nameOf, SUPPLIES } from './words';

  interface Node {
    id: string;
    depth: number;
    label: string;
    /** A heading has none. */
    look?: { icon: IconNode; color: string };
    badge?: { tone: Tone; title: () => string };
    need?: Need;
    hasNotes?: boolean;
  }

  const FAILED = { tone: 'danger', title: () => t('没能载入', 'did not load') } as const;
  const INCOMPLETE = { tone: 'danger', title: () => t('有语句没运行', 'not all run') } as const;

  function group(id: string, label: string, members: Omit<Node, 'depth'>[]): Node[] {
    return members.length > 0 ? [{ id, depth: 0, label }, ...members.map((node) => ({ ...node, depth: 1 }))] : [];
  }

  function tableNode(name: string) {
    const table = sample.table(name);
    const hasNotes = (table?.sheet?.reading?.notes.length ?? 0) > 0;
    return { id: tableKey(name), label: name, look: KINDS.table, hasNotes, badge: table?.fault ? FAILED : undefined };
  }

  function needNode(need: Need) {
    const table = need.kind === 'table' ? tableNode(need.name) : undefined;
    const badge = (need.supply === 'missing' && table?.badge) || SUPPLIES[need.supply];
    return { ...table, id: keyOf(need), label: nameOf(need), look: KINDS[need.kind], badge, need };
  }

  const nodes = $derived.by(() => {
    const needed = new Set(needs.all.map(keyOf));
    const others = sample.view.tables.map(({ name }) => tableNode(name)).filter(({ id }) => !needed.has(id));
    const scripts = sample.view.leftovers.map(({ file, faults }) => ({
      id: fileKey(file),
      label: file,
      look: { icon: ScrollText, color: 'var(--text-muted)' },
      badge: faults.length > 0 ? INCOMPLETE : undefined,
    }));
    return [
      ...byKind(needs.all).flatMap(({ kind, members }) => group(kind, KINDS[kind].title(), members.map(needNode))),
      ...group('others', t('其他示例数据', 'Other sample data'), others),
      ...group('scripts', t('脚本里跳过的内容', 'Passed over in scripts'), scripts),
    ];
  });
  const summary = $derived.by(() => {
    const [missing, all] = [needs.missing.length, needs.all.length];
    if (missing === 0) return t('没有缺少的项', 'Nothing is missing');
    return t(`共 ${all} 项，缺少 ${missing} 项`, `${missing} of ${all} missing`);
  });

  $effect(() => {
    if (layout.name !== 'data') return;
    needs.follow();
    sample.follow();
  });
</script>

<Bar>
  <span class="grow ellipsis muted summary" data-testid="needs-summary">{needs.all.length > 0 ? summary : ''}</span>
  {#if sample.isAdding || !needs.isLoaded}<Spinner />{/if}
  <ActionButton id="data.addFile" small label={t('添加文件', 'Add a file')} />
  <ActionButton id="data.paste" small label={t('粘贴', 'Paste')} />
</Bar>
{#if needs.problem}
  <EmptyState icon={CircleAlert} title={t('无法列出', 'The list cannot be made')} hint={needs.problem} />
{:else if nodes.length > 0}
  {#if needs.all.some(({ kind }) => kind === 'table' || kind === 'query')}<DatabaseButton />{/if}
  <Tree
    {nodes}
    current={selection()?.key}
    isContainer={({ look }) => !look}
    onactivate={({ id, look }) => look && needs.select(id)}
    aria-label={t('文件所需', 'What the file needs')}
    data-testid="needs"
  >
    {#snippet row({ id, label, look, badge, need, hasNotes })}
      {#if look}
        <Icon icon={look.icon} color={look.color} size={13} />
        <span
          class="grow ellipsis"
          data-key={id}
          data-need={need?.kind}
          data-name={need?.name}
          data-supply={need?.supply}
        >
          {label}
        </span>
        {#if hasNotes}
          <span class="row" role="img" aria-label={t('读法有疑问', 'Its reading is in doubt')}>
            <Icon icon={TriangleAlert} color="var(--orange)" size={13} />
          </span>
        {/if}
        {#if badge}<Badge tone={badge.tone}>{badge.title()}</Badge>{/if}
      {:else}
        <strong class="muted">{label}</strong>
      {/if}
    {/snippet}
  </Tree>
  <footer><SkipSwitch /></footer>
{:else if needs.isLoaded}
  <EmptyState
    icon={CircleCheck}
    title={t('不需要任何外部的东西', 'Nothing is needed from outside')}
    hint={t(
      '模式用到的模型、数据表、接口和动作会列在这里。',
      'The model, tables, endpoints and actions that a mode uses are listed here.',
    )}
  />
{/if}

<style>
  .summary {
    padding-left: 4px;
  }
  strong {
    font-size: var(--text-sm);
    font-weight: 600;
  }
  footer {
    flex: none;
    padding: 8px 12px;
    border-top: 1px solid var(--border);
  }
</style>
